/*
 * attempt.h
 *	  Runs a function in a subtransaction, and catches its error.
 */
#ifndef DE9IM_ATTEMPT_H
#define DE9IM_ATTEMPT_H

/* As a cancel or a deadlock does. */
extern bool error_concerns_transaction(const ErrorData *error);

/*
 * Returns NULL, or the error after undoing the function's work.  An error that
 * concerns the whole transaction is raised.
 */
extern ErrorData *attempt(void (*function)(void *argument), void *argument);

/* The same, but only a cancel or a shutdown is raised. */
extern ErrorData *attempt_unless_canceled(void (*function)(void *argument),
										  void *argument);

#endif /* DE9IM_ATTEMPT_H */
