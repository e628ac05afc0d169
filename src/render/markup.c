/*
 * markup.c
 *	  A growing piece of SVG or HTML.
 */
#include "render/markup.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Leaves room for the NUL that vsnprintf writes. */
static char *
make_room(Markup *markup, size_t length)
{
	while (markup->capacity <= markup->length + length)
		markup->text =
			host_grow(markup->host, markup->text, &markup->capacity, 1);
	return markup->text + markup->length;
}

void
markup_append(Markup *markup, const char *text, size_t length)
{
	if (length > 0)
		memcpy(make_room(markup, length), text, length);
	markup->length += length;
}

void
markup_printf(Markup *markup, const char *format, ...)
{
	size_t length = 0;
	size_t room;

	do
	{
		char *end = make_room(markup, length);
		va_list arguments;

		room = markup->capacity - markup->length;
		va_start(arguments, format);
		/* NOLINTNEXTLINE(clang-analyzer-valist.*): it overlooks va_start */
		length = (size_t) vsnprintf(end, room, format, arguments);
		va_end(arguments);
	} while (length >= room);
	markup->length += length;
}
