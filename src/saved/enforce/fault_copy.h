/*
 * fault_copy.h
 *	  Faults in plain memory, where they outlast a check and a subtransaction.
 */
#ifndef DE9IM_FAULT_COPY_H
#define DE9IM_FAULT_COPY_H

#include "saved/runs/found_faults.h"

typedef struct FaultCopy
{
	FaultIdentity identity;
	Box anchor;
	bool is_bad_row;
	struct varlena *location; /* NULL if it has none */
	double reach;			  /* NaN if it has none */
	char *message;
} FaultCopy;

/* A list of FaultCopy in the current context.  Identify the faults first. */
extern List *copy_faults(FoundFaults *found);

/* One line for an error's detail. */
extern char *describe_fault(const FaultCopy *fault, Oid shape_type);

#endif /* DE9IM_FAULT_COPY_H */
