\ir ../70-report.sql
CALL de9im_supersede('de9im_report()'::regprocedure, 'de9im_report(text[], text)'::regprocedure);

