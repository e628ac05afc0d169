/*
 * nearest_index.c
 *	  Candidates for the nearest scan, from an ordered scan of a GiST index.
 *
 * Only the index's distance between boxes is used, never the operator's own.
 */
#include "postgres.h"

#include "access/gist.h"
#include "access/relscan.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/rel.h"

#include "pg/join/nearest_source.h"

/*
 * PostGIS's boxes are floats, and on the globe it measures a sphere's chords.
 */
#define PLANAR_KEY_SHARE (1 - 1e-6)
#define GEOCENTRIC_KEY_SHARE 0.99

void
index_source_open(IndexSource *source, ScanState *state, Oid index,
				  KeyKind keys, StrategyNumber strategy)
{
	EState *estate = state->ps.state;
	const Index table = ((const Scan *) state->ps.plan)->scanrelid;
	Oid distance;

	source->keys = keys;
	source->index =
		index_open(index, exec_rt_fetch(table, estate)->rellockmode);

	/*
	 * A session that began before the extension's update lacks the function.
	 */
	distance = index_getprocid(source->index, 1, GIST_DISTANCE_PROC);
	if (!OidIsValid(distance))
	{
		index_source_close(source);
		return;
	}
	ScanKeyEntryInitialize(&source->order, SK_ORDER_BY, 1, strategy,
						   source->index->rd_opcintype[0], InvalidOid,
						   distance, (Datum) 0);
	source->scan = index_beginscan(state->ss_currentRelation, source->index,
								   estate->es_snapshot,
#if PG_VERSION_NUM >= 180000
								   NULL,
#endif
								   0, 1);
}

void
index_source_close(IndexSource *source)
{
	if (source->scan != NULL)
		index_endscan(source->scan);
	if (source->index != NULL)
		index_close(source->index, NoLock);
	source->scan = NULL;
	source->index = NULL;
}

bool
index_source_start(IndexSource *source, const NearestTarget *target,
				   MemoryContext memory)
{
	const bool is_geocentric = source->keys == KEYS_GEOCENTRIC;

	if (source->order.sk_strategy == InvalidStrategy)
		source->order.sk_argument = target->value;
	else if (is_geocentric != srid_is_geodetic(target->header.srid))
		return false;
	else
	{
		MemoryContext caller = MemoryContextSwitchTo(memory);

		source->order.sk_argument =
			is_geocentric ? box_get_geography(target->header.box, 0)
						  : box_get_shape(target->header.box);
		MemoryContextSwitchTo(caller);
	}
	index_rescan(source->scan, NULL, 0, &source->order, 1);
	source->has_next = source->is_done = false;
	return true;
}

static double
current_bound(const IndexSource *source)
{
	const double distance = DatumGetFloat8(source->scan->xs_orderbyvals[0]);

	if (source->order.sk_strategy == InvalidStrategy)
		return distance;
	if (source->keys == KEYS_GEOCENTRIC)
		return distance * GEOCENTRIC_KEY_SHARE;
	return distance * PLANAR_KEY_SHARE -
		   (source->keys == KEYS_OMIT_BULGES ? OMITTED_BULGE : 0);
}

bool
index_source_next(IndexSource *source, double limit, TupleTableSlot *row)
{
	IndexScanDesc scan = source->scan;

	while (!source->is_done)
	{
		CHECK_FOR_INTERRUPTS();
		if (!source->has_next)
			source->is_done =
				index_getnext_tid(scan, ForwardScanDirection) == NULL;
		source->has_next = true;
		if (source->is_done ||
			(scan->xs_orderbynulls[0] ? NO_DISTANCE : current_bound(source)) >
				limit)
			break;
		source->has_next = false;
		if (index_fetch_heap(scan, row))
			return true;
	}
	return false;
}
