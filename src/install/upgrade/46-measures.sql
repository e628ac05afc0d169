\ir ../46-measures.sql
