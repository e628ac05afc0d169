ALTER TABLE de9im_rules ADD filter_bindings text;

\ir ../67-renames.sql
