/*
 * postgis_call.h
 *	  Translates calls of PostGIS's functions into de9im's.
 */
#ifndef DE9IM_POSTGIS_CALL_H
#define DE9IM_POSTGIS_CALL_H

#include "nodes/params.h"
#include "nodes/primnodes.h"

typedef struct Translator
{
	Oid schema;			  /* of the extension de9im */
	Oid companion_schema; /* of de9im_postgis */
	Oid shape_type;
	ParamListInfo parameters;
	List *functions; /* the OIDs of those that may be replaced */
} Translator;

/* Whether it is a function of PostGIS that some translation replaces. */
extern bool is_served_function(Oid oid);

/* Returns false if the database lacks the extension. */
extern bool translator_start(Translator *translator, List *functions,
							 ParamListInfo parameters);

/*
 * The call that the expression's translation would absorb, as that of
 * ST_Area(ST_Intersection(a, b)) absorbs ST_Intersection; or NULL.
 */
extern FuncExpr *absorbed_call(const Translator *translator, Node *expression);

/* Returns the expression itself if it is better left to PostGIS. */
extern Node *translate_postgis(const Translator *translator, Node *expression);

#endif /* DE9IM_POSTGIS_CALL_H */
