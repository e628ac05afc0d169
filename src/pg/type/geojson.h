/*
 * geojson.h
 *	  Reads GeoJSON from jsonb.
 */
#ifndef DE9IM_GEOJSON_H
#define DE9IM_GEOJSON_H

#include "utils/jsonb.h"

/* Why input was refused, for the caller to raise or to report. */
typedef struct InputError
{
	int sqlstate;
	const char *message; /* names the cause and the place */
} InputError;

/* Gives a de9im_shape in the current memory context, or returns false. */
extern bool input_geojson(Jsonb *json, Datum *shape, InputError *error);

#endif /* DE9IM_GEOJSON_H */
