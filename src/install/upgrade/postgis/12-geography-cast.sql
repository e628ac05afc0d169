\ir ../../postgis/12-geography-cast.sql
