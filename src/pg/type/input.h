/*
 * input.h
 *	  Reads shapes from text and bytes, and words what is wrong with them.
 */
#ifndef DE9IM_INPUT_H
#define DE9IM_INPUT_H

#include "utils/jsonb.h"

#include "pg/type/datum.h"

typedef struct InputError
{
	int sqlstate;
	const char *message; /* names the cause and the place */
	const char *hint;	 /* or NULL */
} InputError;

/*
 * These give a de9im_shape in the current memory context, or return false
 * for bad input.  Text is WKT, hexadecimal WKB or GeoJSON.
 */
extern bool input_text(const char *text, Datum *shape, InputError *error);
extern bool input_wkb(const char *bytes, size_t size, Datum *shape,
					  InputError *error);

/* In geojson.c. */
extern bool input_geojson(Jsonb *json, Datum *shape, InputError *error);

#endif /* DE9IM_INPUT_H */
