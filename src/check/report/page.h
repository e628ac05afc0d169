/*
 * page.h
 *	  The report's HTML, in ASCII so that it survives any encoding.
 */
#ifndef DE9IM_PAGE_H
#define DE9IM_PAGE_H

#include "executor/spi.h"

#include "render/markup.h"

extern void page_open(Markup *page);
extern void page_close(Markup *page);

/* Adds anyone's text, to be shown as it is.  NULL adds nothing. */
extern void page_text(Markup *page, const char *text);

/*
 * Adds the HTML, in which each {name} stands for the text of that column of
 * the row, and each {#name} for its number, rounded.
 */
extern void page_fill(Markup *page, const char *html,
					  const SPITupleTable *result, uint64 row);

#endif /* DE9IM_PAGE_H */
