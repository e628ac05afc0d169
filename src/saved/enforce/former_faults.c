/*
 * former_faults.c
 *	  The faults that a rule has without this transaction's edits.
 */
#include "postgres.h"

#include "utils/datum.h"
#include "utils/hsearch.h"

#include "index/hilbert.h"
#include "graph/derive.h"
#include "pg/type/arguments.h"
#include "pg/type/datum.h"
#include "snap/condition.h"
#include "check/layer/box_set.h"
#include "saved/enforce/former_faults.h"

/*
 * Crossings in a location are rounded, so one that shrank along a slanted edge
 * may stick out of the former one by this share of its coordinates.
 */
#define ROUNDING (16 * DBL_EPSILON)

typedef struct FormerLocation
{
	Shape shape;
	Box box;
} FormerLocation;

struct FormerFaults
{
	HTAB *fingerprints;
	ARRAY(FormerLocation) locations;
	BoxTree tree; /* item i is location i */
};

static void
add_location(FormerFaults *former, ContextHost *memory, Datum location)
{
	MemoryContext caller = MemoryContextSwitchTo(memory->context);
	const Shape shape = varlena_get_shape(PG_DETOAST_DATUM_COPY(location));
	Box box;

	MemoryContextSwitchTo(caller);
	box = box_of_shape(&shape);
	if (!box_is_empty(box))
		*ARRAY_PUSH(&memory->host, former->locations) =
			(FormerLocation){shape, box};
}

static Box
location_box(const void *location)
{
	return ((const FormerLocation *) location)->box;
}

static void
index_locations(FormerFaults *former, Host *host)
{
	const size_t count =
		hilbert_sort(host, former->locations.items, former->locations.count,
					 sizeof(FormerLocation), location_box);

	boxtree_start(&former->tree, host_allocate(host, boxtree_size(count)));
	for (size_t i = 0; i < count; i++)
		boxtree_add(&former->tree, former->locations.items[i].box);
	boxtree_finish(&former->tree);
}

FormerFaults *
former_faults_create(const Check *check, FoundFaults *found,
					 MemoryContext context)
{
	const HASHCTL prints = {.keysize = sizeof(pg_uuid_t),
							.entrysize = sizeof(pg_uuid_t),
							.hcxt = context};
	ContextHost memory = context_host(context);
	FormerFaults *former =
		MemoryContextAllocZero(context, sizeof(FormerFaults));
	Fingerprinter *printer;
	const Fingerprints *taken;

	former->fingerprints = hash_create("de9im former faults", 64, &prints,
									   HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
	if (check == NULL)
		return former;

	printer = fingerprinter_start(check, found, VERSION_1_UNWANTED);
	taken = fingerprinter_take_all(printer, found);
	for (size_t i = 0; found_faults_next(found); i++)
	{
		const NullableDatum location = found_value(found, FOUND_LOCATION);

		hash_search(former->fingerprints, &taken[i].version_2, HASH_ENTER,
					NULL);
		if (!location.isnull)
			add_location(former, &memory, location.value);
	}
	fingerprinter_end(printer);
	index_locations(former, &memory.host);
	return former;
}

static bool
is_covered(Host *host, Prepared *location, const Shape *cover,
		   const Metric *metric, double snap)
{
	ShapeError fault;
	Prepared *prepared = prepare_any_shape(host, cover, &fault);

	return prepared != NULL &&
		   metric->holds(host,
						 (SpatialCondition){
							 predicate_relation(PREDICATE_COVEREDBY), snap},
						 location, prepared, BOUNDARY_MOD2);
}

static bool
is_covered_together(Host *host, Prepared *location, const List *covers,
					const Metric *metric, double snap)
{
	Builder builder = builder_start(host, location->srid);
	const size_t collection = builder_open(&builder, SHAPE_COLLECTION);
	Shape together;
	ListCell *cell;

	foreach(cell, covers)
		derive_append(&builder, lfirst(cell));
	builder_close(&builder, collection, list_length(covers));
	together = stored_shape_view(builder_finish(&builder));
	return is_covered(host, location, &together, metric, snap);
}

static bool
covers_location(const FormerFaults *former, const Shape *location,
				const Check *check)
{
	const Metric *metric = check_metric(check, shape_tagged_srid(location));
	ContextHost memory = context_host(CurrentMemoryContext);
	List *covers = NIL;
	ShapeError fault;
	Prepared *prepared = prepare_any_shape(&memory.host, location, &fault);
	const Box box = box_of_shape(location);
	BoxSearch search;
	uint32 item;
	double snap;

	/* The location of a bad row may itself be one that cannot be related. */
	if (former->locations.count == 0 || prepared == NULL || box_is_empty(box))
		return false;
	snap = greater(check->snap,
				   ROUNDING * box_magnitude(box) * metric->coordinate_length);

	boxtree_search(&former->tree, metric->expand(box, snap), &search);
	while (boxtree_next(&search, &item))
	{
		Shape *cover = &former->locations.items[item].shape;

		if (shape_tagged_srid(cover) != prepared->srid)
			continue;
		if (is_covered(&memory.host, prepared, cover, metric, snap))
			return true;
		covers = lappend(covers, cover);
	}
	return list_length(covers) > 1 &&
		   is_covered_together(&memory.host, prepared, covers, metric, snap);
}

bool
former_faults_cover(const FormerFaults *former, const pg_uuid_t *fingerprint,
					NullableDatum location, const Check *check)
{
	Shape shape;

	if (hash_search(former->fingerprints, fingerprint, HASH_FIND, NULL) !=
		NULL)
		return true;
	if (location.isnull)
		return false;
	shape = datum_get_shape(location.value);
	return covers_location(former, &shape, check);
}
