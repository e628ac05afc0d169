\ir ../42-search.sql
