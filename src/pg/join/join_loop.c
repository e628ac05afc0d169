/*
 * join_loop.c
 *	  The spatial join's algorithm: a state machine, like ExecHashJoin's.
 *
 * Build the table.  For each batch, and each pass over it, read the probe rows
 * and try each with its candidates.  After a batch's last pass, give its build
 * rows that found no partner, if the join type wants them.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "pg/join/join_loop.h"
#include "pg/join/pair.h"
#include "pg/join/parallel.h"

static void
build_table(SpatialJoin *join)
{
	JoinInput *input = &join->inputs[BUILD_SIDE];

	Assert(join->table.rows.count == 0);
	join->srids = NO_SRIDS;
	for (;;)
	{
		TupleTableSlot *row = ExecProcNode(input->child);
		JoinKey key;

		if (TupIsNull(row))
			break;
		input_read_key(input, row, &key);
		if (join->has_relation && !box_is_empty(key.box))
			srid_bounds_add(&join->srids, key.srid);
		if (!box_is_empty(key.window) ||
			join_keeps_unmatched(join, BUILD_SIDE))
			spill_add_build_row(&join->spill, row, &key);
	}
	spill_finish_build(&join->spill);
	join->is_built = true;
}

/* Evaluates what no row affects.  Returns false if no pair can match. */
static bool
evaluate_constants(SpatialJoin *join)
{
	ExprContext *context = join->scan.ss.ps.ps_ExprContext;
	bool is_null = false;

	if (!ExecQual(join->constant, context))
		return false;
	if (join->distance != NULL)
	{
		const Datum distance =
			ExecEvalExprSwitchContext(join->distance, context, &is_null);

		join->inputs[PROBE_SIDE].distance =
			is_null ? 0 : DatumGetFloat8(distance);
	}
	return !is_null;
}

static bool
index_is_cheaper(SpatialJoin *join)
{
	const double distance = join->inputs[PROBE_SIDE].distance;

	return join->index_probe != NULL && join->spill.batches == NULL &&
		   distance_is_ordinary(distance) &&
		   index_probe_start(join->index_probe, &join->table, distance,
							 join->srids,
							 join_wants_one_partner(join, BUILD_SIDE));
}

/* Returns the phase to go on with. */
static JoinPhase
start_scan(SpatialJoin *join)
{
	const bool keeps_probe = join_keeps_unmatched(join, PROBE_SIDE);
	const bool keeps_build = join_keeps_unmatched(join, BUILD_SIDE);

	if (!ExecQual(join->gate, join->scan.ss.ps.ps_ExprContext))
		return PHASE_DONE;
	join->can_match = evaluate_constants(join);
	if (!join->is_built && (join->can_match || keeps_build))
		build_table(join);
	join->can_match = join->can_match && join->table.rows.count > 0;
	join->matched_rows = 0;
	join->uses_index = false;

	if (keeps_probe)
		return PHASE_NEXT_PROBE;
	if (!join->can_match)
		return keeps_build ? PHASE_NEXT_PASS : PHASE_DONE;
	Assert(!join_wants_one_partner(join, PROBE_SIDE) ||
		   join->index_probe == NULL);
	join->uses_index = index_is_cheaper(join);
	return parallel_agree_on_index(join) ? PHASE_NEXT_PROBE : PHASE_DONE;
}

/* Whether no probe row could change the result any more. */
static inline bool
all_rows_have_a_partner(const SpatialJoin *join)
{
	return join_wants_one_partner(join, BUILD_SIDE) &&
		   join->matched_rows == join->table.index.tree.count &&
		   join->spill.batches == NULL;
}

/* NULL after the last. */
static inline TupleTableSlot *
fetch_probe_row(SpatialJoin *join, bool *matched)
{
	JoinInput *input = &join->inputs[PROBE_SIDE];

	*matched = false;
	if (all_rows_have_a_partner(join))
		return NULL;
	if (join->spill.is_reading)
		return row_file_read(&join->spill.current, input->slot, matched)
				   ? input->slot
				   : NULL;
	if (join->uses_index)
		return index_probe_next(join->index_probe, &join->counts.index_probes);
	return probe_buffer_next(&join->buffer, &join->table);
}

/*
 * The commonest probe row is a point that is all of its key.  Its box needs no
 * rounding unless it decides whether a pair raises an error, or is covered.
 */
static inline bool
read_point_key(SpatialJoin *join)
{
	const JoinInput *input = &join->inputs[PROBE_SIDE];
	OuterRow *outer = &join->outer;

	if (!join->has_relation || join->filter.covers[PROBE_SIDE] ||
		input->hashed_count > 0 || input->distance_column != NO_COLUMN)
		return false;
	slot_getallattrs(outer->slot);
	if (outer->slot->tts_isnull[input->shape_column] ||
		!datum_prepare_point(outer->slot->tts_values[input->shape_column],
							 &outer->point) ||
		srid_bounds_have_other(join->srids, outer->point.srid) ||
		!box_is_bounded(outer->point.box))
		return false;

	outer->prepared = &outer->point;
	outer->key.srid = outer->point.srid;
	outer->key.distance = input->distance;
	outer->key.box = outer->point.box;
	outer->key.window = input->distance == 0
							? outer->point.box
							: join_window(outer->point.box, input->distance,
										  outer->point.srid);
	return true;
}

/*
 * Whether a shape can cover another only if its box does.  Boxes on the sphere
 * are too loose for that, and so are windows that a distance has grown.
 */
static inline bool
can_compare_boxes(const SpatialJoin *join)
{
	return join->inputs[BUILD_SIDE].distance_column == NO_COLUMN &&
		   distance_is_ordinary(join->outer.key.distance) &&
		   !srid_is_geodetic(join->outer.key.srid);
}

/*
 * A box covers another if it meets that one turned inside out, with xmin and
 * xmax exchanged.  So the same search finds just the boxes that cover the
 * probe's, and passes over whole nodes that do not.
 */
static Box
window_for_covering(const JoinKey *key)
{
	const Box box = key->box;
	const double margin = 2 * box_cover_margin(box, key->distance);

	return box_intersection(key->window,
							(Box){box.xmax - margin, box.ymax - margin,
								  box.xmin + margin, box.ymin + margin});
}

/* Reads the probe row's key, and returns the window to search with. */
static inline Box
read_probe_key(SpatialJoin *join)
{
	OuterRow *outer = &join->outer;

	outer->prepared = NULL;
	if (!join->can_match)
	{
		slot_getallattrs(outer->slot);
		return EMPTY_BOX;
	}
	if (read_point_key(join))
		return outer->key.window;

	input_read_key(&join->inputs[PROBE_SIDE], outer->slot, &outer->key);
	if (unlikely(srid_bounds_have_other(join->srids, outer->key.srid)) &&
		!box_is_empty(outer->key.box))
	{
		pair_check_srids(join);
		outer->needs_every_batch = true;
	}
	if (join->filter.covers[BUILD_SIDE] && can_compare_boxes(join) &&
		box_is_bounded(outer->key.box) && !box_is_empty(outer->key.box))
		return window_for_covering(&outer->key);
	return outer->key.window;
}

/* A row from the index is only for the build row that searched for it. */
static inline RowRange
rows_to_try(const SpatialJoin *join)
{
	const uint32 hash = join->outer.key.hash;
	uint32 row;

	if (!join->uses_index)
		return row_index_range(&join->table.index, hash);
	row = index_probe_build_row(join->index_probe);
	return (RowRange){row, row + (join->table.rows.items[row].hash == hash)};
}

static inline bool
next_probe_row(SpatialJoin *join)
{
	OuterRow *outer = &join->outer;
	Box window;

	outer->slot = fetch_probe_row(join, &outer->matched);
	if (outer->slot == NULL)
		return false;
	if (!join->outer_memory.context->isReset)
		MemoryContextReset(join->outer_memory.context);
	outer->needs_next_pass = outer->needs_every_batch = false;

	window = read_probe_key(join);
	row_index_search(&join->table.index, window, rows_to_try(join),
					 &outer->search);
	return true;
}

/* Whether the probe's box must cover the row's, and does not. */
static inline bool
is_uncovered(const SpatialJoin *join, const BuildRow *row)
{
	const JoinKey *key = &join->outer.key;
	const Box box = widen_box(row->window);

	return join->filter.covers[PROBE_SIDE] && can_compare_boxes(join) &&
		   !box_covers_within(key->box, box,
							  box_cover_margin(box, key->distance));
}

/* Whether the row's shape is at hand in this pass, or can be made so. */
static inline bool
admit_to_pass(SpatialJoin *join, BuildRow *row)
{
	BuildTable *table = &join->table;

	if (row->is_admitted)
		return row->pass == table->pass;
	if (table_admit(table, row))
		return true;

	/* The index serves one row after another, so the earlier are done with. */
	if (join->uses_index)
	{
		spill_update_peak(&join->spill);
		table_next_pass(table);
		return table_admit(table, row);
	}
	join->outer.needs_next_pass = true;
	return false;
}

static inline bool
find_partner(SpatialJoin *join)
{
	OuterRow *outer = &join->outer;
	uint32 item;

	while (row_index_next(&outer->search, &item))
	{
		BuildRow *row = &join->table.rows.items[item];

		CHECK_FOR_INTERRUPTS();
		if (row->matched && join_wants_one_partner(join, BUILD_SIDE))
		{
			/* A list of the grid is short in any case. */
			if (outer->search.method != SEARCH_BY_GRID)
				row_index_remove(&join->table.index, item);
			continue;
		}
		if (is_uncovered(join, row) || !admit_to_pass(join, row))
			continue;
		join->counts.candidates++;
		if (pair_matches(join, row))
		{
			join->counts.matches++;
			join->matched_rows += !row->matched;
			row->matched = outer->matched = true;
			return true;
		}
	}
	return false;
}

/* Each step returns whether it has left a row in the scan tuple. */
static inline bool
step_probe(SpatialJoin *join)
{
	const OuterRow *outer = &join->outer;

	if (find_partner(join))
	{
		Assert(!box_is_empty(outer->key.window));
		if (join_wants_one_partner(join, PROBE_SIDE))
			join->phase = PHASE_NEXT_PROBE;
		return join->type != JOIN_ANTI;
	}

	join->phase = PHASE_NEXT_PROBE;
	if (spill_defer_probe_row(
			&join->spill, outer->slot,
			outer->needs_every_batch ? EVERYWHERE : outer->search.window,
			outer->key.hash, outer->matched, outer->needs_next_pass) ||
		outer->matched || !join_keeps_unmatched(join, PROBE_SIDE))
		return false;
	pair_form(join, outer->slot, NULL);
	return true;
}

static bool
step_unmatched(SpatialJoin *join)
{
	const BuildRow *row;

	if (!join_keeps_unmatched(join, BUILD_SIDE) ||
		join->next_unmatched == join->table.rows.count)
	{
		join->phase = PHASE_NEXT_BATCH;
		return false;
	}

	/* A process that saw only some probe rows could not tell. */
	Assert(!join->probe_is_partial);
	row = &join->table.rows.items[join->next_unmatched++];
	if (!row->matched)
		pair_form(join, NULL, row);
	return !row->matched;
}

static inline bool
step(SpatialJoin *join)
{
	switch (join->phase)
	{
		case PHASE_START:
			join->phase = start_scan(join);
			break;
		case PHASE_NEXT_PROBE:
			join->phase = next_probe_row(join) ? PHASE_PROBE : PHASE_NEXT_PASS;
			break;
		case PHASE_PROBE:
			return step_probe(join);
		case PHASE_NEXT_PASS:
			spill_update_peak(&join->spill);
			probe_buffer_reset(&join->buffer);
			join->next_unmatched = 0;
			join->phase = spill_next_pass(&join->spill) ? PHASE_NEXT_PROBE
														: PHASE_UNMATCHED;
			break;
		case PHASE_UNMATCHED:
			return step_unmatched(join);
		case PHASE_NEXT_BATCH:
			join->phase =
				spill_next_batch(&join->spill) ? PHASE_NEXT_PROBE : PHASE_DONE;
			break;
		case PHASE_DONE:
			break;
	}
	return false;
}

TupleTableSlot *
join_next_row(CustomScanState *node)
{
	SpatialJoin *join = (SpatialJoin *) node;
	PlanState *state = &node->ss.ps;

	while (join->phase != PHASE_DONE)
	{
		CHECK_FOR_INTERRUPTS();
		if (!step(join))
			continue;
		if (ExecQual(state->qual, state->ps_ExprContext))
			return state->ps_ProjInfo != NULL ? ExecProject(state->ps_ProjInfo)
											  : node->ss.ss_ScanTupleSlot;
		InstrCountFiltered1(node, 1);
	}
	return NULL;
}
