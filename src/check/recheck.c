/*
 * recheck.c
 *	  Checks again only where layers were edited.
 *
 * An edit can add a fault only within the check's margin, and can change or
 * remove only a fault whose extent it meets.  That gives a selection of
 * anchors.  A round applies the rule to the rows near them, and lists just the
 * selected faults.  If the rule searched where no rows were read, the next
 * round reads those too.  Once that has cost as much as checking the whole
 * layers would, they are checked in full.
 */
#include "postgres.h"

#include "check/gap_window.h"
#include "check/job.h"
#include "check/recheck.h"
#include "check/units.h"

/* With each round, a search for the nearest row goes so much further. */
#define NEAREST_GROWTH 8

/* Rows read at first to learn about a layer; and the factor for more. */
#define SAMPLE_ROWS 8

typedef struct RecheckState
{
	const Check *check;
	Host *host; /* the caller's memory */
	ReadBudget budget;
	Profile profile;

	Recheck *result;
	BoxList regions;
	BoxSet read[2];		/* in this round, of each side */
	BoxList windows[2]; /* to be read in the next */
	double nearest_growth;
} RecheckState;

typedef enum RoundResult
{
	ROUND_DONE,
	ROUND_NEEDS_ROWS,
	ROUND_NEEDS_ALL_ROWS
} RoundResult;

static Locality
locality_of(const RecheckState *state)
{
	return state->check->family.variants[0].locality;
}

/* Unlike other gaps, narrow ones are followed as far as they go. */
static bool
rule_searches(const RecheckState *state)
{
	return locality_of(state) == LOCALITY_NEIGHBOURS ||
		   state->check->family.variants[0].finds_near_misses;
}

static Box
window_of(const RecheckState *state, Box box)
{
	return check_window(state->check, state->profile.srid, box);
}

/* Inspects the first rows; returns whether they were all that there are. */
static bool
sample_layers(RecheckState *state, size_t rows, Profile *profile)
{
	Job *job = job_start(state->check, state->budget.progress, NULL);
	bool complete = true;

	for (int side = 0; side < job->side_count; side++)
		complete &= layer_read_up_to(job->sides[side], rows);
	job_inspect(job, job_common_srid(job));
	*profile = job->profile;
	job_end(job);
	return complete;
}

/* Whether the rows seen so far choose the same variants as the profile. */
static bool
proves_profile(const RecheckState *state, const Job *job,
			   const Dimensions seen[2])
{
	const Dimensions *present = state->profile.present;

	return (seen[0] == 0) == (present[0] == 0) &&
		   (seen[1] == 0) == (present[1] == 0) &&
		   job_suitable_variants(job, seen) ==
			   job_suitable_variants(job, present);
}

/* An edit that adds a new kind of row shows among the rows that were read. */
static bool
fits_profile(const RecheckState *state, const Job *job)
{
	const Dimensions *seen = job->profile.present;

	return !job->profile.irregular &&
		   (seen[0] & ~state->profile.present[0]) == 0 &&
		   (seen[1] & ~state->profile.present[1]) == 0 &&
		   job_suitable_variants(job, state->profile.present) != 0;
}

/*
 * Every row may have changed its SRID since the last run, so only a row that
 * was not edited confirms it.  Returns 0 if there is no doubt, and otherwise a
 * number of rows among which there must be such a one.
 */
static size_t
rows_to_confirm_srid(RecheckState *state, const Job *job)
{
	size_t row_count = 0;

	if (state->check->layer.declared_srid != 0 &&
		(job->side_count == 1 || state->check->other.declared_srid != 0))
		return 0;
	for (int side = 0; side < job->side_count; side++)
	{
		const Layer *layer = job->sides[side];

		for (size_t i = 0; i < layer->rows.count; i++)
		{
			const Row *row = &layer->rows.items[i];

			host_poll_at(state->host, i);
			if (row->state == ROW_STORED &&
				!box_set_covers(&state->result->edited, row->box))
				return 0;
		}
		row_count += layer->rows.count;
	}
	return row_count > 0 ? row_count + 1 : 0;
}

/* Only finding a row of a kind shows that no edit removed the last one. */
static bool
confirm_profile(RecheckState *state, const Job *job)
{
	const size_t srid_rows = rows_to_confirm_srid(state, job);
	Dimensions seen[2] = {job->profile.present[0], job->profile.present[1]};
	bool is_proved = srid_rows == 0 && seen[0] != 0 &&
					 (seen[1] != 0 || job->side_count == 1) &&
					 proves_profile(state, job, seen);

	for (size_t rows = srid_rows > 0 ? srid_rows : SAMPLE_ROWS; !is_proved;
		 rows *= SAMPLE_ROWS)
	{
		Profile sample;
		const bool complete = sample_layers(state, rows, &sample);

		if (rows == srid_rows &&
			(sample.srid != state->profile.srid || sample.irregular))
			return false;

		/* The edited rows alone give the SRID, which bears on every place. */
		if (rows == srid_rows && complete)
			*ARRAY_PUSH(state->host, state->regions) = WHOLE_PLANE;
		seen[0] |= sample.present[0];
		seen[1] |= sample.present[1];
		is_proved = proves_profile(state, job, seen);
		if (!is_proved &&
			(complete ||
			 !budget_spend(&state->budget, (double) rows * SAMPLE_ROWS)))
			return false;
	}
	return true;
}

/* Widens the regions in advance, by the windows that the rule will search. */
static void
foresee_searches(RecheckState *state, const Job *job)
{
	const bool two_way =
		state->check->family.variants[0].converse_verb != NULL;

	for (int side = 0; side < (two_way ? job->side_count : 1); side++)
	{
		const Layer *layer = job->sides[side];

		for (size_t i = 0; i < layer->rows.count; i++)
		{
			const Row *row = &layer->rows.items[i];

			host_poll_at(state->host, i);
			if (row->state != ROW_STORED ||
				!fault_selection_has(&state->result->selection, row->box))
				continue;
			layer_depend_on(job->sides[!side], window_of(state, row->box));
			*ARRAY_PUSH(state->host, state->regions) = row->box;
		}
	}
}

/* Adds the windows that were searched but not read.  False for none. */
static bool
take_missed_windows(RecheckState *state, const Job *job)
{
	size_t count = 0;

	for (int side = 0; side < job->side_count; side++)
	{
		box_list_append(state->host, &state->windows[side],
						job->sides[side]->missed);
		count += job->sides[side]->missed.count;
	}
	return count > 0;
}

static RoundResult
judge_rows(RecheckState *state, Job *job)
{
	/* Other rules need no rows but those that they were given. */
	const bool searches = rule_searches(state);

	for (int side = 0; side < job->side_count; side++)
	{
		if (!budget_read(&state->budget, job->sides[side]))
			return ROUND_NEEDS_ALL_ROWS;
		job->sides[side]->nearest_growth = state->nearest_growth;
	}
	job->faults.selection = &state->result->selection;
	job_inspect(job, state->profile.srid);
	if (!fits_profile(state, job))
		return ROUND_NEEDS_ALL_ROWS;

	if (locality_of(state) == LOCALITY_NEIGHBOURS)
		foresee_searches(state, job);
	if (take_missed_windows(state, job))
		return ROUND_NEEDS_ROWS;
	job_run_rule(job, state->profile.present);
	state->nearest_growth *= NEAREST_GROWTH;
	return searches && take_missed_windows(state, job) ? ROUND_NEEDS_ROWS
													   : ROUND_DONE;
}

static Job *
start_round(RecheckState *state)
{
	for (int side = 0; side < 2; side++)
	{
		state->read[side] = box_set_around(state->host, state->windows[side]);
		state->windows[side].count = 0;
		box_list_append(state->host, &state->windows[side],
						state->read[side].boxes);
	}
	return job_start(state->check, state->budget.progress, state->read);
}

static void
read_around(RecheckState *state, BoxList boxes)
{
	for (size_t i = 0; i < boxes.count; i++)
	{
		for (int side = 0; side < 2; side++)
			*ARRAY_PUSH(state->host, state->windows[side]) =
				window_of(state, boxes.items[i]);
	}
}

/*
 * Decides which faults to find anew.  False if that would cost too much.
 *
 * Only in the plane are a fault's rows sure to be read at any point of its
 * anchor.  Elsewhere margins vary with latitude, and indexes have other boxes.
 */
static bool
select_faults(RecheckState *state, const RecheckRequest *request)
{
	Host *host = state->host;
	BoxList near = {0};
	BoxList stale = {0};
	BoxSet edited;

	for (size_t i = 0; i < request->dirty_count; i++)
	{
		if (box_covers(request->dirty[i], WHOLE_PLANE))
			return false;
		*ARRAY_PUSH(host, near) = window_of(state, request->dirty[i]);
	}
	state->result->edited = edited = box_set_around(host, near);
	for (size_t i = 0; i < request->stored_count; i++)
	{
		if (box_set_intersects(&edited, request->stored[i].extent))
			*ARRAY_PUSH(host, stale) = request->stored[i].anchor;
	}

	/* The chart that cracks are found in depends on all rows. */
	if (locality_of(state) == LOCALITY_GAPS && rule_searches(state) &&
		!check_metric(state->check, state->profile.srid)->has_straight_edges)
		return false;
	if (locality_of(state) == LOCALITY_GAPS && !rule_searches(state))
	{
		for (size_t i = 0; i < edited.boxes.count; i++)
		{
			Box *window = ARRAY_PUSH(host, stale);

			if (!find_gap_window(state->check, state->profile.srid,
								 edited.boxes.items[i], &state->budget,
								 window))
				return false;
		}
		state->result->selection.covered_by = box_set_around(host, stale);
	}
	else
	{
		state->result->selection.meeting = edited;
		if (rule_searches(state))
			state->result->selection.covered_by = box_set_of(host, stale);
		else if (check_metric(state->check, state->profile.srid)->in_metres)
			read_around(state, stale);
	}
	return true;
}

static bool
recheck_locally(RecheckState *state, const RecheckRequest *request,
				Tuplestorestate *store, TupleDesc columns)
{
	const FaultSelection *selection = &state->result->selection;
	size_t known_regions;
	Job *job;
	RoundResult result;
	bool is_done;

	if (request->profile == PROFILE_UNKNOWN)
		sample_layers(state, SAMPLE_ROWS, &state->profile);
	else
		state->profile = profile_unpack(request->profile);
	units_require_suitable(state->check, state->profile.srid);
	if (state->profile.irregular || !select_faults(state, request))
		return false;

	box_list_append(state->host, &state->regions, selection->meeting.boxes);
	box_list_append(state->host, &state->regions, selection->covered_by.boxes);
	read_around(state, state->regions);

	known_regions = state->regions.count;
	for (;;)
	{
		job = start_round(state);
		result = judge_rows(state, job);
		if (result != ROUND_NEEDS_ROWS)
			break;
		state->regions.count = known_regions;
		job_end(job);
	}

	is_done = result == ROUND_DONE && confirm_profile(state, job);
	if (is_done)
	{
		fault_list_deliver(&job->faults, store, columns);
		state->result->summary = job_summary(job);
		state->result->summary.profile = request->profile;
	}
	job_end(job);
	return is_done;
}

Recheck *
check_recheck(const Check *check, const RecheckRequest *request,
			  Tuplestorestate *store, TupleDesc columns)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	Recheck *result = palloc0(sizeof(Recheck));
	RecheckState state = {
		.check = check,
		.host = &memory.host,
		.budget = budget_start(check, progress_start(check->family.name)),
		.result = result,
		.nearest_growth = 1};

	if (check_can_recheck(check) &&
		recheck_locally(&state, request, store, columns))
	{
		state.regions = box_set_around(state.host, state.regions).boxes;
		ereport(DEBUG1, (errmsg_internal("%s: re-checked locally",
										 check->family.name)));
	}
	else
	{
		result->is_full = true;
		result->summary = check_execute(check, store, columns);
		state.regions.count = 0;
		*ARRAY_PUSH(state.host, state.regions) = WHOLE_PLANE;
	}
	result->regions = state.regions.items;
	result->region_count = state.regions.count;
	return result;
}
