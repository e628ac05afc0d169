\ir ../../postgis/30-served.sql
