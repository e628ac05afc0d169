/*
 * rewrite.h
 *	  Plans a compound spatial condition as one call.
 */
#ifndef DE9IM_REWRITE_H
#define DE9IM_REWRITE_H

/* Installs the planner hook. */
extern void rewrite_register(void);

#endif /* DE9IM_REWRITE_H */
