\ir ../52-repair.sql
