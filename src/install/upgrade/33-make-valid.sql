\ir ../33-make-valid.sql
