/*
 * overlaps.c
 *	  Decides which rows give up each face that several cover.
 *
 * The row of lesser rank yields.  If that breaks a contract, its contest with
 * the other row is refused, and all is decided again: the other may now yield,
 * or else the two go on overlapping.  Refusals only accumulate, so this ends.
 */
#include "repair/coverage.h"

/* A row that has refused so many yields to none, or stacks would take long. */
#define MAX_REFUSALS 8

/* What refusing counts for if one other row alone would take over half. */
#define DUPLICATE_REFUSALS 3

Contest *
contest_between(Coverage *coverage, uint32_t loser, uint32_t winner)
{
	const uint32_t number = pair_map_add(
		coverage->host, &coverage->contest_numbers, loser, winner);

	if (number == coverage->contests.count)
		*ARRAY_PUSH(coverage->host, coverage->contests) =
			(Contest){loser, winner};
	return &coverage->contests.items[number];
}

static bool
outranks(const CoverageRow *a, const CoverageRow *b)
{
	return a->given->priority > b->given->priority;
}

static bool
is_firm(const CoverageRow *row)
{
	return row->is_frozen || row->refusals >= MAX_REFUSALS;
}

static bool
may_yield(const Coverage *coverage, uint32_t loser, uint32_t winner)
{
	const CoverageRow *row = &coverage->rows[loser];
	const CoverageRow *other = &coverage->rows[winner];
	uint32_t number;

	if (is_firm(row) ||
		(outranks(row, other) && other->given->role != ROLE_LOCKED))
		return false;
	number = pair_map_find(&coverage->contest_numbers, loser, winner);
	return number == NO_PAIR || !coverage->contests.items[number].is_refused;
}

static void
refuse(Contest *contest, RepairObstacle obstacle)
{
	contest->is_refused = true;
	contest->obstacle = obstacle;
}

static int
compare_claimants(const void *a, const void *b, void *context)
{
	const CoverageRow *rows = context;
	const CoverageRow *first = &rows[*(const uint32_t *) a];
	const CoverageRow *second = &rows[*(const uint32_t *) b];

	if (first->is_frozen != second->is_frozen)
		return first->is_frozen ? -1 : 1;
	return (first->rank < second->rank) - (first->rank > second->rank);
}

/*
 * Each claimant in turn yields to one that keeps the face, or else keeps it.
 */
static void
settle_face(Coverage *coverage, uint32_t face, NumberList *claimants)
{
	const GraphCover cover = graph_face_cover(&coverage->graph, face);
	uint32_t *rows;
	size_t keepers = 0;
	bool are_all_firm = true;

	claimants->count = 0;
	for (uint32_t i = 0; i < cover.count; i++)
	{
		if (!is_filtered(&coverage->rows[cover.items[i].input]))
			*ARRAY_PUSH(coverage->host, *claimants) = cover.items[i].input;
	}
	ARRAY_SORT(coverage->host, *claimants, compare_claimants, coverage->rows);
	rows = claimants->items;

	for (size_t i = 0; i < claimants->count; i++)
	{
		const uint32_t row = rows[i];
		uint32_t *claim = claim_of(coverage, face, row);
		const bool is_pliant = !is_firm(&coverage->rows[row]);
		size_t still = are_all_firm ? keepers : 0;

		host_poll_at(coverage->host, i);
		for (size_t k = 0; is_pliant && k < keepers && *claim == FACE_KEPT;
			 k++)
		{
			if (may_yield(coverage, row, rows[k]))
				*claim = rows[k];
		}
		if (*claim != FACE_KEPT)
			continue;
		for (size_t k = still; k < keepers; k++)
		{
			if (may_yield(coverage, rows[k], row))
				*claim_of(coverage, face, rows[k]) = row;
			else
				rows[still++] = rows[k];
		}
		rows[still] = row;
		keepers = still + 1;
		are_all_firm &= !is_pliant;
	}
}

static void
tally_losses(Coverage *coverage, uint32_t face)
{
	const GraphCover cover = graph_face_cover(&coverage->graph, face);
	const FaceState *state = &coverage->faces[face];

	for (uint32_t i = 0; i < cover.count; i++)
	{
		const uint32_t loser = cover.items[i].input;
		const uint32_t winner = coverage->lost_to[state->first_claim + i];
		Contest *contest;

		if (winner == FACE_KEPT)
			continue;
		contest = contest_between(coverage, loser, winner);
		contest->is_live = true;
		contest->area += state->area;
		contest->noise += state->noise;
		coverage->rows[loser].lost += state->area;
	}
}

/* This and the next three return false if they refuse a contest. */
static bool
spare_duplicates(Coverage *coverage)
{
	bool holds = true;

	for (size_t i = 0; i < coverage->contests.count; i++)
	{
		Contest *contest = &coverage->contests.items[i];
		CoverageRow *loser = &coverage->rows[contest->loser];

		if (contest->is_live && 2 * contest->area > loser->size &&
			!outranks(&coverage->rows[contest->winner], loser))
		{
			refuse(contest, OBSTACLE_LOSS);
			loser->refusals += DUPLICATE_REFUSALS;
			holds = false;
		}
	}
	return holds;
}

/* If an overlap is deeper than max_move, neither row need yield. */
static bool
limit_moves(Coverage *coverage)
{
	bool holds = true;

	for (size_t i = 0; i < coverage->overlaps.count; i++)
	{
		const uint32_t face = coverage->overlaps.items[i];
		const GraphCover cover = graph_face_cover(&coverage->graph, face);

		host_poll_at(coverage->host, i);
		for (uint32_t k = 0; k < cover.count; k++)
		{
			const uint32_t loser = cover.items[k].input;
			const uint32_t winner =
				coverage->lost_to[coverage->faces[face].first_claim + k];

			if (winner == FACE_KEPT ||
				contest_between(coverage, loser, winner)->is_refused ||
				is_within_reach(coverage, face, loser))
				continue;
			refuse(contest_between(coverage, loser, winner),
				   OBSTACLE_MAX_MOVE);
			refuse(contest_between(coverage, winner, loser),
				   OBSTACLE_MAX_MOVE);
			holds = false;
		}
	}
	return holds;
}

/* Such slivers are what rounding leaves along a row that gains no vertex. */
static bool
spare_slivers_on_frozen_rows(Coverage *coverage)
{
	bool holds = true;

	for (size_t i = 0; i < coverage->contests.count; i++)
	{
		Contest *contest = &coverage->contests.items[i];
		const CoverageRow *winner = &coverage->rows[contest->winner];

		if (contest->is_live && contest->area <= contest->noise &&
			winner->is_frozen)
		{
			refuse(contest, winner->obstacle);
			holds = false;
		}
	}
	return holds;
}

static bool
keeps_a_face(const Coverage *coverage, uint32_t row)
{
	const NumberList *faces = &coverage->rows[row].old_faces;
	double kept = 0;
	double noise = 0;
	bool has_lost = false;

	for (size_t i = 0; i < faces->count; i++)
	{
		if (!row_holds(coverage, row, faces->items[i]))
			has_lost = true;
		else
		{
			kept += coverage->faces[faces->items[i]].area;
			noise += coverage->faces[faces->items[i]].noise;
		}
	}
	return !has_lost || kept > noise;
}

/* What one row would lose, and the contest that it had best refuse. */
typedef struct Losses
{
	double to_superiors;
	Contest *worst;
	double worst_score;
} Losses;

/* Best is a large one that the other row can bear. */
static double
refusal_score(const Coverage *coverage, const Contest *contest)
{
	const CoverageRow *loser = &coverage->rows[contest->loser];
	const CoverageRow *winner = &coverage->rows[contest->winner];
	const double share = loser->size > 0 ? contest->area / loser->size : 1;

	if (outranks(winner, loser))
		return share;
	if (may_yield(coverage, contest->winner, contest->loser) &&
		2 * (winner->lost + contest->area) <= winner->size)
		return 4 + share;
	return 2 + share;
}

static bool
limit_losses(Coverage *coverage)
{
	Losses *losses = host_allocate_zeros(coverage->host,
										 coverage->row_count * sizeof(Losses));
	bool holds = true;

	for (size_t i = 0; i < coverage->contests.count; i++)
	{
		Contest *contest = &coverage->contests.items[i];
		Losses *of_loser = &losses[contest->loser];
		double score;

		host_poll_at(coverage->host, i);
		if (contest->is_refused || !contest->is_live)
			continue;
		if (outranks(&coverage->rows[contest->winner],
					 &coverage->rows[contest->loser]))
			of_loser->to_superiors += contest->area;
		score = refusal_score(coverage, contest);
		if (of_loser->worst == NULL || score > of_loser->worst_score)
		{
			of_loser->worst = contest;
			of_loser->worst_score = score;
		}
	}
	for (uint32_t i = 0; i < coverage->row_count; i++)
	{
		CoverageRow *row = &coverage->rows[i];
		const double to_equals = row->lost - losses[i].to_superiors;

		host_poll_at(coverage->host, i);
		if (losses[i].worst == NULL ||
			((2 * row->lost <= row->size ||
			  (losses[i].to_superiors > 0 &&
			   2 * to_equals <= row->size - losses[i].to_superiors)) &&
			 keeps_a_face(coverage, i)))
			continue;
		refuse(losses[i].worst, OBSTACLE_LOSS);
		row->refusals++;
		holds = false;
	}
	host_release(coverage->host, losses);
	return holds;
}

static void
restore_claims(Coverage *coverage)
{
	for (uint32_t face = 0; face < coverage->graph.faces.count; face++)
	{
		FaceState *state = &coverage->faces[face];

		host_poll_at(coverage->host, face);
		state->taker = NO_ROW;
		memset(&coverage->lost_to[state->first_claim], 0xFF,
			   graph_face_cover(&coverage->graph, face).count *
				   sizeof(uint32_t));
	}
	for (size_t i = 0; i < coverage->contests.count; i++)
	{
		Contest *contest = &coverage->contests.items[i];

		contest->area = contest->noise = 0;
		contest->is_live = false;
	}
	for (uint32_t i = 0; i < coverage->row_count; i++)
	{
		coverage->rows[i].lost = 0;
		coverage->rows[i].taken.count = 0;
	}
}

void
settle_overlaps(Coverage *coverage)
{
	NumberList claimants = {0};

	do
	{
		restore_claims(coverage);
		if (!repairs(coverage, REPAIR_OVERLAPS))
			break;
		for (size_t i = 0; i < coverage->overlaps.count; i++)
		{
			host_poll_at(coverage->host, i);
			settle_face(coverage, coverage->overlaps.items[i], &claimants);
			tally_losses(coverage, coverage->overlaps.items[i]);
		}
	} while (!(spare_duplicates(coverage) && limit_moves(coverage) &&
			   spare_slivers_on_frozen_rows(coverage) &&
			   limit_losses(coverage)));
	host_release(coverage->host, claimants.items);
}
