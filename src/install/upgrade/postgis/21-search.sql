\ir ../../postgis/21-search.sql
