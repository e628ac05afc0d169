\ir ../../postgis/90-faults.sql
