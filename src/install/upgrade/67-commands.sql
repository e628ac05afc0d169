\ir ../67-commands.sql
