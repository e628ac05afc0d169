/*
 * found_faults.h
 *	  Holds the faults that a check finds, to be read any number of times.
 */
#ifndef DE9IM_FOUND_FAULTS_H
#define DE9IM_FOUND_FAULTS_H

#include "utils/uuid.h"

#include "geometry/shape.h"
#include "saved/catalog/rule_catalog.h"

/* The columns that check_execute fills. */
typedef enum FoundColumn
{
	FOUND_ID,
	FOUND_OTHER_ID,
	FOUND_MATRIX,
	FOUND_LOCATION,
	FOUND_REACH,
	FOUND_MESSAGE,
	FOUND_NEAREST_ID,
	FOUND_NEAREST_DISTANCE,
	FOUND_FULL_LOCATION, /* as version 1.0 gave it, where that differs */
	FOUND_ANCHOR,		 /* these two are its FaultScope */
	FOUND_EXTENT,
	FOUND_IS_BAD_ROW,
	FOUND_COLUMNS
} FoundColumn;

typedef struct FaultIdentity
{
	/* A hash of its rows' ids, and of its location or else their values. */
	pg_uuid_t fingerprint;

	/* A hash of its location alone, or else of the ids alone. */
	pg_uuid_t place;
	bool has_location;
} FaultIdentity;

typedef struct FoundFaults
{
	Tuplestorestate *store;
	TupleDesc columns;
	TupleTableSlot *slot;	   /* the current fault */
	FaultIdentity *identities; /* of each, once they are identified */
	MemoryContext context;
	MemoryContext row_context;
} FoundFaults;

extern FoundFaults *found_faults_create(const RuleCatalog *catalog);
extern void found_faults_free(FoundFaults *found);

/*
 * Steps to the next fault, and makes memory that lasts for one step the
 * current context.  At the end it restores the context, and can start again.
 */
extern bool found_faults_next(FoundFaults *found);

static inline size_t
found_faults_count(const FoundFaults *found)
{
	return (size_t) tuplestore_tuple_count(found->store);
}

static inline NullableDatum
found_value(const FoundFaults *found, FoundColumn column)
{
	return (NullableDatum){found->slot->tts_values[column],
						   found->slot->tts_isnull[column]};
}

static inline bool
found_is_bad_row(const FoundFaults *found)
{
	return DatumGetBool(found_value(found, FOUND_IS_BAD_ROW).value);
}

/* NULL for a null value. */
extern char *found_text(const FoundFaults *found, FoundColumn column);

#endif /* DE9IM_FOUND_FAULTS_H */
