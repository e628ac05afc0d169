/*
 * cards.h
 *	  Chooses the faults that get a picture.
 */
#ifndef DE9IM_CARDS_H
#define DE9IM_CARDS_H

#include "saved/report/scene.h"

#define MAX_CARDS 12

/* Sets has_card for those that matter most in places that are far apart. */
extern void cards_choose(ListedFault *faults, int count);

#endif /* DE9IM_CARDS_H */
