\ir ../../postgis/15-box-casts.sql
