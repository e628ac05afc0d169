/*
 * reload.h
 *	  Detects that a relation was reloaded after the active snapshot was taken.
 */
#ifndef DE9IM_RELOAD_H
#define DE9IM_RELOAD_H

/* Raises a serialization failure if it was.  The relation must be locked. */
extern void require_not_reloaded(Oid oid);

/* The same for all that this transaction has locked, even within functions. */
extern void require_none_reloaded(void);

#endif /* DE9IM_RELOAD_H */
