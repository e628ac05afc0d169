/*
 * shared_ends.h
 *	  Tells, with no search, most of the places where two lines end.
 */
#ifndef DE9IM_SHARED_ENDS_H
#define DE9IM_SHARED_ENDS_H

#include "check/rules/pass.h"

typedef struct SharedEnds SharedEnds;

/* NULL if the pass has a pair filter, under which an end may not count. */
extern SharedEnds *shared_ends_start(Pass *pass);

/* Before pass_next: passes over the rows whose ends are all shared. */
extern void skip_joined_rows(SharedEnds *ends);

/* False if that is not known. */
extern bool end_is_shared(SharedEnds *ends, Vertex at);

#endif /* DE9IM_SHARED_ENDS_H */
