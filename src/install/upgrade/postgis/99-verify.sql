\ir ../../postgis/99-verify.sql
