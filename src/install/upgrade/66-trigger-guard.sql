\ir ../66-trigger-guard.sql
