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
			*ARRAY_PUSH(host, placement.rows) =
				(PlacedRow){proposed_area(row), i};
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

void
visit_pairs(Coverage *coverage, RowPairVisitor visit)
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
			visit(coverage, placement.rows.items[i].row,
				  placement.rows.items[other].row);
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
	restore_proposal(coverage, row);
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
verify_pair(Coverage *coverage, uint32_t a, uint32_t b)
{
	CoverageRow *first = &coverage->rows[a];
	CoverageRow *second = &coverage->rows[b];

	if ((first->proposal.is_verified && second->proposal.is_verified) ||
		(!is_changed(first) && !is_changed(second)) || has_failed(first) ||
		has_failed(second) ||
		!areas_overlap(coverage->host, proposed_area(first),
					   proposed_area(second)) ||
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
	return coverage->rows[low].refusals + coverage->rows[high].refusals > 0
			   ? OBSTACLE_LOSS
			   : OBSTACLE_NEW_FAULT;
}

static void
count_pair(Coverage *coverage, uint32_t a, uint32_t b)
{
	Host *host = coverage->host;
	const CoverageRow *first = &coverage->rows[a];
	const CoverageRow *second = &coverage->rows[b];
	StoredShape unmatched;

	if (is_filtered(first) || is_filtered(second))
		return;
	if (repairs(coverage, REPAIR_OVERLAPS) &&
		areas_overlap(host, proposed_area(first), proposed_area(second)))
		coverage->group->left[obstacle_between(coverage, a, b)]++;
	if (!repairs(coverage, REPAIR_MATCHING_VERTICES) ||
		!(first->is_frozen || second->is_frozen || first->vertices != NULL ||
		  second->vertices != NULL))
		return;
	unmatched = unmatched_vertices(coverage, a, b);
	if (unmatched.bytes != NULL)
		coverage->group->left[first->is_frozen	  ? first->obstacle
							  : second->is_frozen ? second->obstacle
												  : OBSTACLE_COLUMN_TYPE]++;
	host_release(host, unmatched.bytes);
}

void
count_pairs_left(Coverage *coverage)
{
	if (repairs(coverage, REPAIR_MATCHING_VERTICES))
		note_proposed_vertices(coverage);
	visit_pairs(coverage, count_pair);
}
