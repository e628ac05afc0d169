/*
 * postgis_call.h
 *	  Translates a call of one of PostGIS's predicates into de9im's.
 */
#ifndef DE9IM_POSTGIS_CALL_H
#define DE9IM_POSTGIS_CALL_H

#include "nodes/params.h"
#include "nodes/primnodes.h"

typedef struct Translator
{
	Oid schema; /* of the extension de9im */
	Oid shape_type;
	ParamListInfo parameters;
} Translator;

/* Whether it calls a predicate, ST_Relate or ST_DWithin, on geometry. */
extern bool is_postgis_predicate(const FuncExpr *call);

/* Returns false if the database lacks the extension. */
extern bool translator_start(Translator *translator, ParamListInfo parameters);

/* Returns the call itself if it is better left to PostGIS. */
extern Node *translate_postgis_call(const Translator *translator,
									FuncExpr *call);

#endif /* DE9IM_POSTGIS_CALL_H */
