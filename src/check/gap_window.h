/*
 * gap_window.h
 *	  Finds how far around an edit the gaps of a layer must be traced again.
 */
#ifndef DE9IM_GAP_WINDOW_H
#define DE9IM_GAP_WINDOW_H

#include "check/read_budget.h"

/*
 * Gives a box that covers the edited one and every gap that meets it.  Returns
 * false if the budget runs out first, and on the sphere.
 */
extern bool find_gap_window(const Check *check, int32 srid, Box edited,
							ReadBudget *budget, Box *window);

#endif /* DE9IM_GAP_WINDOW_H */
