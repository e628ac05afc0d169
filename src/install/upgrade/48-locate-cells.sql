\ir ../48-locate-cells.sql
