/*
 * attempt.h
 *	  Runs a function in a subtransaction, and catches its error.
 */
#ifndef DE9IM_ATTEMPT_H
#define DE9IM_ATTEMPT_H

/*
 * Returns NULL, or the error after undoing the function's work.  Errors that
 * concern the whole transaction, such as a cancel or a deadlock, are raised.
 */
extern ErrorData *attempt(void (*function)(void *argument), void *argument);

#endif /* DE9IM_ATTEMPT_H */
