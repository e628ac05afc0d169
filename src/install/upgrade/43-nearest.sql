\ir ../43-nearest.sql
