\ir ../25-geography.sql
