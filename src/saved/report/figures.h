/*
 * figures.h
 *	  The pictures in a rule's section: its map, the map's zooms, and cards.
 */
#ifndef DE9IM_FIGURES_H
#define DE9IM_FIGURES_H

#include "saved/report/crs.h"
#include "render/markup.h"

/*
 * The faults are the listed rows of de9im_faults, with a column place.  The
 * layers are read as the rule's owner, or left out if they cannot be read.
 */
extern void figures_write(const RuleCatalog *catalog, const SavedRule *rule,
						  const Crs *crs, const SPITupleTable *faults,
						  Markup *page);

#endif /* DE9IM_FIGURES_H */
