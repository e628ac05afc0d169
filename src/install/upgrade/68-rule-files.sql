\ir ../68-rule-files.sql
