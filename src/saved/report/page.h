/*
 * page.h
 *	  The report's HTML, in ASCII so that it survives any encoding.
 */
#ifndef DE9IM_PAGE_H
#define DE9IM_PAGE_H

#include "executor/spi.h"

#include "saved/report/crs.h"
#include "render/markup.h"

extern void page_open(Markup *page, const char *title);
extern void page_close(Markup *page);

/* Adds anyone's text, to be shown as it is.  NULL adds nothing. */
extern void page_text(Markup *page, const char *text);

/* Adds a length, rounded to four digits or to a whole number. */
extern void page_length(Markup *page, double length);

/* Adds the system's name and its unit. */
extern void page_crs(Markup *page, const Crs *crs);

/*
 * Adds the HTML, with fields that stand for columns of the row:
 *
 *	{name}	its text
 *	{#name}	its length, rounded
 *	{?name}	the badge "new", if it is true
 *	{*name}	the coordinates of a point on its shape
 *	{@name}	the same, as a link that zooms to the row's fault_id
 */
extern void page_fill(Markup *page, const char *html,
					  const SPITupleTable *result, uint64 row);

#endif /* DE9IM_PAGE_H */
