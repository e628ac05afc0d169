\ir ../47-distance-bounds.sql
