/*
 * markup.h
 *	  A growing piece of SVG or HTML.
 */
#ifndef DE9IM_MARKUP_H
#define DE9IM_MARKUP_H

#include "geometry/host.h"

/* Starts as {host}. The text does not end in a NUL; the caller releases it. */
typedef struct Markup
{
	Host *host;
	char *text;
	size_t length;
	size_t capacity;
} Markup;

extern void markup_append(Markup *markup, const char *text, size_t length);
extern void markup_printf(Markup *markup, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

#endif /* DE9IM_MARKUP_H */
