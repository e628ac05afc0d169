DROP PROCEDURE de9im_supersede(regprocedure, regprocedure);
