\ir ../44-srids.sql
