\ir ../../postgis/22-nearest.sql
