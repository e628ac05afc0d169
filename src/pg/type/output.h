/*
 * output.h
 *	  Prints shapes so that they read back bit for bit.
 */
#ifndef DE9IM_OUTPUT_H
#define DE9IM_OUTPUT_H

#include "geometry/shape.h"

/* Extended WKT; or hexadecimal WKB, for the rare shape that WKT would alter.
 */
extern char *output_text(const Shape *shape);
extern bytea *output_wkb(const Shape *shape);

#endif /* DE9IM_OUTPUT_H */
