\ir ../../postgis/05-requires.sql
