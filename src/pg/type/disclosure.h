/*
 * disclosure.h
 *	  Whether an error may show the values that caused it.
 */
#ifndef DE9IM_DISCLOSURE_H
#define DE9IM_DISCLOSURE_H

/* False unless the user is sure to be allowed all that the query reads. */
extern bool errors_may_show_values(void);

#endif /* DE9IM_DISCLOSURE_H */
