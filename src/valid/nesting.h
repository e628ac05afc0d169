/*
 * nesting.h
 *	  Checks how rings lie in one another, given that they at most touch.
 */
#ifndef DE9IM_NESTING_H
#define DE9IM_NESTING_H

#include "valid/validation.h"

extern void check_nesting(Validation *validation);

#endif /* DE9IM_NESTING_H */
