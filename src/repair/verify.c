/*
 * verify.c
 *	  Checks the proposed shapes exactly, and counts the pairs still at fault.
 *
 * The graph's own rings are right, but outlines.c leaves nodes out of them,
 * and that can undo what rounding settled.  A row whose shape fails is frozen.
 */
#include "repair/coverage.h"

#include "index/hilbert.h"
#include "repair/suspects.h"
#include "valid/restore.h"
#include "valid/unmatched_vertex.h"

typedef struct PlacedRow
{
	Prepared *area; /* as proposed */
	uint32_t row;
} PlacedRow;

typedef struct Placement
{
	ARRAY(PlacedRow) rows;
	BoxTree tree;
} Placement;

static Box
box_of_placed_row(const void *row)
{
	return ((const PlacedRow *) row)->area->box;
}

static Placement
place_rows(const Coverage *coverage)
{
	Host *host = coverage->host;
	Placement placement = {0};

	for (uint32_t i = 0; i < coverage->row_count; i++)
	{
		const CoverageRow *row = &coverage->rows[i];

		if (row->area->dimension == 2)
			*ARRAY_PUSH(host, placement.rows) = (PlacedRow){
				row->proposal.area != NULL ? row->proposal.area : row->area,
				i};
	}
	hilbert_sort(host, placement.rows.items, placement.rows.count,
				 sizeof(PlacedRow), box_of_placed_row);
	boxtree_start(&placement.tree,
				  host_allocate(host, boxtree_size(placement.rows.count)));
	for (size_t i = 0; i < placement.rows.count; i++)
		boxtree_add(&placement.tree, placement.rows.items[i].area->box);
	boxtree_finish(&placement.tree);
	return placement;
}

typedef void (*PairVisitor)(Coverage *coverage, PlacedRow a, PlacedRow b);

/* Visits each pair whose boxes meet, once. */
static void
visit_pairs(Coverage *coverage, PairVisitor visit)
{
	Host *host = coverage->host;
	const Placement placement = place_rows(coverage);

	for (uint32_t i = 0; i < placement.rows.count; i++)
	{
		BoxSearch search;
		uint32_t other;

		boxtree_search(&placement.tree, placement.rows.items[i].area->box,
					   &search);
		while (boxtree_next(&search, &other) && other < i)
		{
			host->poll(host);
			visit(coverage, placement.rows.items[i],
				  placement.rows.items[other]);
		}
	}
	host_release(host, placement.rows.items);
	host_release(host, placement.tree.nodes);
}

static void
verify_shape(Coverage *coverage, CoverageRow *row)
{
	Host *host = coverage->host;
	Proposal *proposal = &row->proposal;
	const Shape linear = stored_shape_view(proposal->linear);
	ValidityFaultList faults;

	proposal->area = prepare_stored(host, proposal->linear);
	faults = validate_shape(host, &linear, proposal->area, 1);
	host_release(host, faults.items);
	if (faults.count > 0 || proposal->area->dimension != 2)
	{
		freeze_row(row, OBSTACLE_NEW_FAULT);
		return;
	}
	proposal->restored = restore_shape(host, &row->start, &linear);
	if (!column_holds(coverage, row,
					  stored_shape_view(proposal->restored).type))
		freeze_row(row, OBSTACLE_COLUMN_TYPE);
}

static bool
is_changed(const CoverageRow *row)
{
	return row->proposal.linear.bytes != NULL;
}

static bool
has_failed(const CoverageRow *row)
{
	return row->is_frozen && is_changed(row);
}

static void
verify_pair(Coverage *coverage, PlacedRow a, PlacedRow b)
{
	CoverageRow *first = &coverage->rows[a.row];
	CoverageRow *second = &coverage->rows[b.row];

	if ((first->proposal.is_verified && second->proposal.is_verified) ||
		(!is_changed(first) && !is_changed(second)) || has_failed(first) ||
		has_failed(second) || !areas_overlap(coverage->host, a.area, b.area) ||
		areas_overlap(coverage->host, first->area, second->area))
		return;
	freeze_row(!is_changed(second) ||
					   (is_changed(first) && first->rank < second->rank)
				   ? first
				   : second,
			   OBSTACLE_NEW_FAULT);
}

bool
verify_proposals(Coverage *coverage)
{
	bool holds = true;

	for (uint32_t i = 0; i < coverage->row_count; i++)
	{
		CoverageRow *row = &coverage->rows[i];

		coverage->host->poll(coverage->host);
		if (is_changed(row) && row->proposal.area == NULL)
			verify_shape(coverage, row);
	}
	visit_pairs(coverage, verify_pair);
	for (uint32_t i = 0; i < coverage->row_count; i++)
	{
		holds &= !has_failed(&coverage->rows[i]);
		coverage->rows[i].proposal.is_verified = true;
	}
	return holds;
}

static const Contest *
refused_contest(const Coverage *coverage, uint32_t loser, uint32_t winner)
{
	const uint32_t number =
		pair_map_find(&coverage->contest_numbers, loser, winner);

	return number != NO_PAIR && coverage->contests.items[number].is_refused
			   ? &coverage->contests.items[number]
			   : NULL;
}

/* Asks first why the row that should have yielded did not. */
static RepairObstacle
obstacle_between(const Coverage *coverage, uint32_t a, uint32_t b)
{
	const uint32_t low =
		coverage->rows[a].rank < coverage->rows[b].rank ? a : b;
	const uint32_t high = low == a ? b : a;
	const Contest *contest = refused_contest(coverage, low, high);

	if (contest == NULL)
		contest = refused_contest(coverage, high, low);
	if (contest != NULL)
		return contest->obstacle;
	if (coverage->rows[low].is_frozen)
		return coverage->rows[low].obstacle;
	if (coverage->rows[high].is_frozen)
		return coverage->rows[high].obstacle;
	return coverage->rows[low].refusals > 0 ? OBSTACLE_LOSS
											: OBSTACLE_NEW_FAULT;
}

static void
count_pair(Coverage *coverage, PlacedRow a, PlacedRow b)
{
	Host *host = coverage->host;
	const CoverageRow *first = &coverage->rows[a.row];
	const CoverageRow *second = &coverage->rows[b.row];
	StoredShape unmatched;

	if (is_filtered(first) || is_filtered(second))
		return;
	if (repairs(coverage, REPAIR_OVERLAPS) &&
		areas_overlap(host, a.area, b.area))
		coverage->group->left[obstacle_between(coverage, a.row, b.row)]++;
	if (!repairs(coverage, REPAIR_MATCHING_VERTICES) ||
		!(first->is_frozen || second->is_frozen))
		return;
	unmatched = find_unmatched_vertices(host, (Outline){a.area},
										(Outline){b.area}, (Radius){0});
	if (unmatched.bytes != NULL)
		coverage->group->left[(first->is_frozen ? first : second)->obstacle]++;
	host_release(host, unmatched.bytes);
}

void
count_pairs_left(Coverage *coverage)
{
	visit_pairs(coverage, count_pair);
}
