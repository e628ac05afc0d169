/*
 * join_loop.c
 *	  The spatial join's algorithm: a state machine, like ExecHashJoin's.
 *
 * Build the table.  For each batch, read the probe rows and try each with its
 * candidates, at once or after a wait in the queue.  Then give the batch's
 * build rows that found no partner, if the join type wants them.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "pg/join/join_loop.h"
#include "pg/join/pair.h"
#include "pg/join/parallel.h"

/* NULL after the last. */
static TupleTableSlot *
fetch_build_row(SpatialJoin *join)
{
	JoinInput *input = &join->inputs[BUILD_SIDE];
	uint32 number;

	if (join->pool.role == POOL_READER)
		return row_file_read(&join->pool.rows, input->slot, &number)
				   ? input->slot
				   : NULL;
	return input_next_row(input);
}

/* Whether this process gives its table's rows that found no partner. */
static inline bool
gives_unmatched_rows(const SpatialJoin *join)
{
	return join_keeps_unmatched(join, BUILD_SIDE) &&
		   join->pool.role == POOL_NONE;
}

static void
build_table(SpatialJoin *join)
{
	JoinInput *input = &join->inputs[BUILD_SIDE];
	TupleTableSlot *row;
	uint32 number;

	Assert(join->table.rows.count == 0);
	if (!join->probe_is_partial)
		parallel_await_workers(join);
	join->srids = NO_SRIDS;
	for (number = 0; (row = fetch_build_row(join)) != NULL; number++)
	{
		JoinKey key;

		input_read_key(input, row, &key);
		if (join->has_relation && !box_is_empty(key.box))
			srid_bounds_add(&join->srids, key.srid);
		row = input_address_row(input, row, &key);
		if (join->pool.role == POOL_WRITER)
		{
			if (number == PG_UINT32_MAX)
				ereport(
					ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("parallel spatial join has more than %u build rows",
						   number));
			row_file_write(&join->pool.rows, join->spill.memory, row, number);
		}
		if (!box_is_empty(key.window) || gives_unmatched_rows(join))
			spill_add_build_row(&join->spill, row, number, &key);
	}
	if (join->pool.role == POOL_WRITER)
		parallel_publish_rows(join, number);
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

/*
 * Rows are queued faster than a worker starts.  So a process sweeps once it
 * has read its share, lest it take all the rows, and with them the work.
 */
static int64
share_of_probe_side(const SpatialJoin *join)
{
	const Plan *plan = join->inputs[PROBE_SIDE].child->plan;

	return join->probe_is_partial && join->shared != NULL
			   ? (int64) Min(plan->plan_rows, PG_INT32_MAX)
			   : -1;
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
	if (!(join->can_match || keeps_probe || keeps_build) ||
		!parallel_enter_pool(join))
		return PHASE_DONE;
	Assert(join->pool.role == POOL_NONE || !join->is_built);
	if (!join->is_built && (join->can_match || keeps_build))
		build_table(join);
	join->can_match = join->can_match && join->table.rows.count > 0;
	join->matched_rows = join->next_unmatched = 0;
	join->uses_index = false;
	join->share_left = share_of_probe_side(join);
	join->has_point_keys =
		join->has_relation && !join->filter.covers[PROBE_SIDE] &&
		join->inputs[PROBE_SIDE].hashed_count == 0 &&
		join->inputs[PROBE_SIDE].distance_column == NO_COLUMN;

	if (keeps_probe)
		return PHASE_NEXT_PROBE;
	if (!join->can_match)
		return PHASE_UNMATCHED;
	Assert(!join_wants_one_partner(join, PROBE_SIDE) ||
		   join->index_probe == NULL);
	join->uses_index = index_is_cheaper(join);
	return parallel_agree_on_index(join) ? PHASE_NEXT_PROBE : PHASE_UNMATCHED;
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
fetch_probe_row(SpatialJoin *join, uint32 *matched)
{
	JoinInput *input = &join->inputs[PROBE_SIDE];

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
static pg_attribute_always_inline bool
read_point_key(SpatialJoin *join)
{
	const JoinInput *input = &join->inputs[PROBE_SIDE];
	OuterRow *outer = &join->outer;
	Datum shape;

	if (!join->has_point_keys)
		return false;
	slot_getallattrs(outer->slot);
	shape = outer->slot->tts_values[input->shape_column];
	if (outer->slot->tts_isnull[input->shape_column] ||
		!input_prepare_point(shape, &outer->point) ||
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
static pg_attribute_always_inline Box
read_probe_key(SpatialJoin *join)
{
	OuterRow *outer = &join->outer;

	if (!join->outer_memory.context->isReset)
		MemoryContextReset(join->outer_memory.context);
	outer->shape = (Datum) 0;
	outer->prepared = NULL;
	outer->needs_every_batch = false;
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

static pg_attribute_always_inline void
start_search(SpatialJoin *join, uint32 least_item)
{
	OuterRow *outer = &join->outer;
	RowRange range = rows_to_try(join);

	range.start = Max(range.start, least_item);
	row_index_search(&join->table.index, outer->window, range, &outer->search);
	outer->is_searching = true;
}

/* Goes on with the sweep, and returns false at its end. */
static pg_noinline bool
next_queued_row(SpatialJoin *join)
{
	ProbeQueue *queue = &join->queue;
	OuterRow *outer = &join->outer;
	WaitingRow *row;

	while ((row = probe_queue_take(queue)) == NULL)
	{
		if (table_needs_room(&join->table))
			table_release(&join->table, &join->table.rows.items[queue->swept]);
		if (++queue->swept == queue->list_count)
		{
			probe_queue_restart(queue);
			return false;
		}
	}
	outer->slot = packed_row_store(waiting_row_columns(row),
								   join->inputs[PROBE_SIDE].unpacked);
	outer->matched = row->matched;
	outer->window = read_probe_key(join);
	outer->queued = row;
	outer->next_listed = 0;
	outer->is_searching = false;
	if (row->has_more)
		start_search(join, row->candidates[row->count - 1] + 1);
	return true;
}

static inline bool
next_probe_row(SpatialJoin *join)
{
	ProbeQueue *queue = &join->queue;
	OuterRow *outer = &join->outer;
	uint32 matched = false;

	joined_pair_withdraw();
	join->inner = NULL;
	for (;;)
	{
		if (queue->is_sweeping && next_queued_row(join))
			return true;
		if (join->share_left-- == 0)
			queue->is_full = queue->rows > 0;
		if (!queue->is_full && !join->is_exhausted)
		{
			outer->slot = fetch_probe_row(join, &matched);
			if (outer->slot != NULL)
				break;
			join->is_exhausted = true;
		}
		if (queue->rows == 0)
			return false;
		spill_update_peak(&join->spill);
		join->counts.sweeps++;
		queue->is_sweeping = true;
	}
	outer->matched = matched;
	outer->window = read_probe_key(join);
	outer->queued = NULL;
	start_search(join, 0);
	return true;
}

static inline bool
next_candidate(OuterRow *outer, uint32 *item)
{
	if (outer->queued != NULL && outer->next_listed < outer->queued->count)
	{
		*item = outer->queued->candidates[outer->next_listed++];
		return true;
	}
	return outer->is_searching && row_index_next(&outer->search, item);
}

/* Has the probe row wait for this candidate.  False if it does not fit. */
static bool
queue_probe_row(SpatialJoin *join, uint32 item)
{
	ProbeQueue *queue = &join->queue;
	OuterRow *outer = &join->outer;
	WaitingRow *row = outer->queued;
	WaitingRow state = {
		.candidates = {item}, .count = 1, .matched = outer->matched};

	if (queue->block == NULL)
		probe_queue_begin(queue, join->spill.memory, join->table.queue_budget,
						  join->table.index.tree.count);
	if (row == NULL)
		row = probe_queue_add(queue,
							  input_address_row(&join->inputs[PROBE_SIDE],
												outer->slot, &outer->key));
	if (row == NULL)
		return false;

	while (state.count < LISTED_CANDIDATES &&
		   next_candidate(outer, &state.candidates[state.count]))
		state.count++;
	state.has_more = state.count == LISTED_CANDIDATES;
	*row = state;
	probe_queue_link(queue, row);
	return true;
}

/* Returns false if it has queued the probe row instead. */
static pg_noinline bool
load_or_queue(SpatialJoin *join, uint32 item)
{
	BuildTable *table = &join->table;
	BuildRow *row = &table->rows.items[item];
	const Urgency urgency = !join->queue.is_sweeping	? LOAD_IF_CHEAP
							: item == join->queue.swept ? LOAD_ALWAYS
														: LOAD_IF_IT_FITS;

	if (table_load(table, row, urgency))
		return true;

	/* The index serves one build row after another, so none need wait. */
	if (!join->uses_index && queue_probe_row(join, item))
		return false;
	joined_pair_withdraw();
	if (join->transient != NULL)
		table_release(table, join->transient);
	join->transient = row;
	return table_load(table, row, LOAD_ALWAYS);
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

static inline bool
needs_shape(const SpatialJoin *join, Verdict verdict)
{
	return verdict == VERDICT_UNSURE ||
		   (verdict == VERDICT_YES && join->inputs[BUILD_SIDE].shape_is_read);
}

typedef enum Outcome
{
	OUTCOME_PARTNER, /* which is in the scan tuple */
	OUTCOME_QUEUED,
	OUTCOME_NO_MORE
} Outcome;

static inline Outcome
find_partner(SpatialJoin *join)
{
	OuterRow *outer = &join->outer;
	uint32 item;

	while (next_candidate(outer, &item))
	{
		BuildRow *row = &join->table.rows.items[item];
		Verdict verdict;

		CHECK_FOR_INTERRUPTS();
		if (join_wants_one_partner(join, BUILD_SIDE) && row->matched)
		{
			/* A list of the grid is short in any case. */
			if (outer->is_searching && outer->search.method != SEARCH_BY_GRID)
				row_index_remove(&join->table.index, item);
			continue;
		}
		if (is_uncovered(join, row))
			continue;
		verdict = pair_verdict_by_signature(join, row);
		if (!row->is_loaded && needs_shape(join, verdict) &&
			!load_or_queue(join, item))
			return OUTCOME_QUEUED;
		join->counts.candidates++;
		if (verdict != VERDICT_NO &&
			pair_matches(join, row, verdict == VERDICT_YES))
		{
			const bool is_first =
				!row->matched && (join->pool.role == POOL_NONE ||
								  parallel_claim_match(join, row->number));

			join->matched_rows += !row->matched;
			row->matched = outer->matched = true;
			if (!is_first && join_wants_one_partner(join, BUILD_SIDE))
				continue;
			join->counts.matches++;
			return OUTCOME_PARTNER;
		}
	}
	return OUTCOME_NO_MORE;
}

/* Returns false if the probe row has met every build row that it can. */
static inline bool
defer_probe_row(SpatialJoin *join)
{
	const OuterRow *outer = &join->outer;

	return join->spill.batches != NULL &&
		   batches_defer(join->spill.batches, &join->inputs[PROBE_SIDE],
						 outer->slot, &outer->key,
						 outer->needs_every_batch ? EVERYWHERE : outer->window,
						 outer->matched);
}

/* Each step returns whether it has left a row in the scan tuple. */
static inline bool
step_probe(SpatialJoin *join)
{
	const Outcome outcome = find_partner(join);

	if (outcome == OUTCOME_PARTNER)
	{
		Assert(!box_is_empty(join->outer.key.window));
		if (join_wants_one_partner(join, PROBE_SIDE))
			join->phase = PHASE_NEXT_PROBE;
		return join->type != JOIN_ANTI;
	}

	join->phase = PHASE_NEXT_PROBE;
	if (outcome == OUTCOME_QUEUED || defer_probe_row(join) ||
		join->outer.matched || !join_keeps_unmatched(join, PROBE_SIDE))
		return false;
	pair_form(join, true, NULL);
	return true;
}

static bool
step_unmatched(SpatialJoin *join)
{
	const BuildRow *row;

	if (!gives_unmatched_rows(join) ||
		join->next_unmatched == join->table.rows.count)
	{
		join->phase = PHASE_NEXT_BATCH;
		return false;
	}

	/* A process that saw only some probe rows could not tell. */
	Assert(!join->probe_is_partial || !IsParallelWorker());
	row = &join->table.rows.items[join->next_unmatched++];
	if (!row->matched)
		pair_form(join, false, row);
	return !row->matched;
}

static bool
step_pooled_unmatched(SpatialJoin *join)
{
	TupleTableSlot *row = parallel_next_unmatched(join);
	void *block;

	if (row == NULL)
	{
		join->phase = PHASE_DONE;
		return false;
	}
	slot_getallattrs(row);
	MemoryContextReset(join->outer_memory.context);
	block =
		MemoryContextAlloc(join->outer_memory.context, packed_row_size(row));
	pair_form(join, false,
			  &(BuildRow){.columns = packed_row_fill(block, row)});
	return true;
}

static JoinPhase
next_batch(SpatialJoin *join)
{
	if (spill_next_batch(&join->spill))
		return PHASE_NEXT_PROBE;
	return join->pool.role != POOL_NONE && parallel_leave_pool(join) &&
				   join_keeps_unmatched(join, BUILD_SIDE)
			   ? PHASE_POOLED_UNMATCHED
			   : PHASE_DONE;
}

static void
end_batch(SpatialJoin *join)
{
	joined_pair_withdraw();
	probe_buffer_reset(&join->buffer);
	probe_queue_end(&join->queue);
	join->inner = join->transient = NULL;
	join->is_exhausted = false;
	join->next_unmatched = 0;
}

void
join_reset_scan(SpatialJoin *join)
{
	if (join->transient != NULL)
		table_release(&join->table, join->transient);
	end_batch(join);
	spill_reset_probe(&join->spill);
	row_file_close(&join->pool.rows);
	join->pool = (MatchPool){POOL_NONE};
	join->phase = PHASE_START;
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
			join->phase = next_probe_row(join) ? PHASE_PROBE : PHASE_UNMATCHED;
			break;
		case PHASE_PROBE:
			return step_probe(join);
		case PHASE_UNMATCHED:
			return step_unmatched(join);
		case PHASE_NEXT_BATCH:
			spill_update_peak(&join->spill);
			end_batch(join);
			join->phase = next_batch(join);
			break;
		case PHASE_POOLED_UNMATCHED:
			return step_pooled_unmatched(join);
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
