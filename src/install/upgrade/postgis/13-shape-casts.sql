DROP CAST (de9im_shape AS geometry);
\ir ../../postgis/13-shape-casts.sql
