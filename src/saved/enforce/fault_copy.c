/*
 * fault_copy.c
 *	  Faults in plain memory, where they outlast a check and a subtransaction.
 */
#include "postgres.h"

#include "utils/float.h"
#include "utils/lsyscache.h"

#include "pg/type/datum.h"
#include "saved/catalog/box_datum.h"
#include "saved/enforce/fault_copy.h"

/* A location whose text is longer is cut down to its first vertex. */
#define MAX_WKT_BYTES 2000

List *
copy_faults(FoundFaults *found)
{
	MemoryContext caller = CurrentMemoryContext;
	List *copies = NIL;

	for (size_t i = 0; found_faults_next(found); i++)
	{
		const NullableDatum location = found_value(found, FOUND_LOCATION);
		const NullableDatum reach = found_value(found, FOUND_REACH);
		FaultCopy *copy;

		MemoryContextSwitchTo(caller);
		copy = palloc(sizeof(FaultCopy));
		*copy = (FaultCopy){
			found->identities[i],
			box_from_datum(found_value(found, FOUND_ANCHOR)),
			found_is_bad_row(found),
			location.isnull ? NULL : PG_DETOAST_DATUM_COPY(location.value),
			reach.isnull ? NAN : DatumGetFloat8(reach.value),
			found_text(found, FOUND_MESSAGE)};
		copies = lappend(copies, copy);
	}
	MemoryContextSwitchTo(caller);
	return copies;
}

static const char *
describe_location(struct varlena *location, Oid shape_type)
{
	const Shape shape = varlena_get_shape(location);
	ShapeCursor cursor = shape_walk(&shape);
	Element element;
	Oid output;
	bool is_varlena;
	const char *wkt;

	getTypeOutputInfo(shape_type, &output, &is_varlena);
	wkt = OidOutputFunctionCall(output, PointerGetDatum(location));
	while (strlen(wkt) > MAX_WKT_BYTES && shape_next(&cursor, &element))
	{
		if (element.vertex_count > 0)
			return psprintf("near POINT(%s %s)",
							float8out_internal(element.ordinates[0]),
							float8out_internal(element.ordinates[1]));
	}
	return wkt;
}

char *
describe_fault(const FaultCopy *fault, Oid shape_type)
{
	return psprintf(
		"%s.%s%s", fault->message,
		fault->location != NULL
			? psprintf(" Place: %s.",
					   describe_location(fault->location, shape_type))
			: "",
		isnan(fault->reach) ? "" : psprintf(" Reach: %g.", fault->reach));
}
