\ir ../45-snap.sql
