/*
 * input.h
 *	  Reads shapes from text and bytes, with errors that can be soft.
 */
#ifndef DE9IM_INPUT_H
#define DE9IM_INPUT_H

#include "pg/type/datum.h"
#include "pg/type/geojson.h"

/*
 * These give a de9im_shape in the current memory context, or return false
 * for bad input.  Text is WKT, hexadecimal WKB or GeoJSON.  Wherever WKB is
 * read, so is a GeoPackage blob.
 */
extern bool input_text(const char *text, Datum *shape, InputError *error);
extern bool input_wkb(const char *bytes, size_t size, Datum *shape,
					  InputError *error);

#endif /* DE9IM_INPUT_H */
