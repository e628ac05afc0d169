/*
 * kept_types.h
 *	  Refuses a PL/pgSQL function whose variables another role may have typed.
 *
 * PL/pgSQL looks up the types of its variables at a session's first call, and
 * keeps them whatever becomes of the search path and of those types' names.
 * So an editor who calls a function first can leave a domain's checks in it.
 * Only the compiled function shows that, and only as it is called.
 */
#ifndef DE9IM_KEPT_TYPES_H
#define DE9IM_KEPT_TYPES_H

/* From now on, inspects each function that is called for a saved rule. */
extern void watch_kept_types(void);

#endif /* DE9IM_KEPT_TYPES_H */
