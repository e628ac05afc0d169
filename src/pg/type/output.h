/*
 * output.h
 *	  Prints shapes as extended WKT or WKB, which read back bit for bit.
 */
#ifndef DE9IM_OUTPUT_H
#define DE9IM_OUTPUT_H

#include "geometry/shape.h"

/* Extended WKT, or hexadecimal WKB where WKT would lose something. */
extern char *output_text(const Shape *shape);
extern bytea *output_wkb(const Shape *shape);

/* The start of its text, short enough for a message. */
extern char *output_excerpt(const Shape *shape);

#endif /* DE9IM_OUTPUT_H */
