/*
 * coverage.c
 *	  Repairs a group of areas: runs the stages until their result holds.
 */
#include "repair/coverage.h"

#include "graph/edge_sum.h"
#include "index/hilbert.h"
#include "measure/nearest.h"
#include "valid/make_valid.h"

static void
start_row(Coverage *coverage, CoverageRow *row, RepairRow *given)
{
	Host *host = coverage->host;
	ShapeError error;

	*row = (CoverageRow){given, given->shape, make_valid(host, &given->shape)};
	if (row->made_valid.bytes != NULL)
		row->start = stored_shape_view(row->made_valid);
	row->area = prepare_shape(host, &row->start, &error);

	if (given->role != ROLE_FREE)
		freeze_row(row, OBSTACLE_LOCK);
	else if (row->area->dimension != 2)
		freeze_row(row, OBSTACLE_LOSS);
	else if (!column_holds(coverage, row, row->start.type))
		freeze_row(row, OBSTACLE_COLUMN_TYPE);
	row->may_be_made_valid = !row->is_frozen;
}

static Box
box_of_window(const void *window)
{
	return *(const Box *) window;
}

const BoxTree *
index_windows(const RepairGroup *group)
{
	Host *host = group->host;
	Box *windows = host_allocate(host, (group->fault_count + 1) * sizeof(Box));
	BoxTree *tree = host_allocate(host, sizeof(BoxTree));

	for (size_t i = 0; i < group->fault_count; i++)
		windows[i] = repair_window(group, group->faults[i].box);
	hilbert_sort(host, windows, group->fault_count, sizeof(Box),
				 box_of_window);
	boxtree_start(tree, host_allocate(host, boxtree_size(group->fault_count)));
	for (size_t i = 0; i < group->fault_count; i++)
		boxtree_add(tree, windows[i]);
	boxtree_finish(tree);
	host_release(host, windows);
	return tree;
}

static Prepared *
cut_gaps(Coverage *coverage)
{
	EdgeSum sum = {coverage->host};
	Cuts cuts;

	for (uint32_t i = 0; i < coverage->row_count; i++)
	{
		const CoverageRow *row = &coverage->rows[i];

		if (!is_filtered(row) && row->area->dimension == 2)
			edge_sum_add(&sum, row->area);
	}
	coverage->search.scope = index_windows(coverage->group);
	cuts = find_cuts(&coverage->search, edge_sum_finish(&sum));
	edge_sum_free(&sum);
	return cuts.lines;
}

static uint32_t
owner_beyond(void *context, uint32_t edge)
{
	const Coverage *coverage = context;

	return face_holder(coverage, graph_right_face(&coverage->graph, edge));
}

static void
find_gaps(Coverage *coverage, const Prepared *cuts)
{
	const size_t count = coverage->graph.faces.count;
	bool *is_covered = host_allocate(coverage->host, count);

	for (uint32_t face = 0; face < count; face++)
		is_covered[face] = face_holder(coverage, face) != NO_ROW;
	coverage->gaps = find_narrow_gaps(
		&coverage->search, &(CutGraph){&coverage->graph, cuts, is_covered,
									   owner_beyond, coverage});
	host_release(coverage->host, is_covered);
}

static void
build_graph(Coverage *coverage)
{
	const uint32_t count = coverage->row_count;
	Prepared **inputs =
		host_allocate(coverage->host, (count + 1) * sizeof(Prepared *));
	Box box = EMPTY_BOX;

	for (uint32_t i = 0; i < count; i++)
	{
		inputs[i] = coverage->rows[i].area;
		box = box_union(box, inputs[i]->box);
	}
	inputs[count] =
		repairs(coverage, REPAIR_NARROW_GAPS) ? cut_gaps(coverage) : NULL;
	coverage->scale = scale_for_box(box);
	coverage->graph =
		graph_build(coverage->host, inputs, count + (inputs[count] != NULL));
	claims_start(coverage);
	if (repairs(coverage, REPAIR_NARROW_GAPS))
		find_gaps(coverage, inputs[count]);
}

/* An attempt that fails has refused a contest or frozen a row, for good. */
static bool
attempt_repair(Coverage *coverage)
{
	settle_overlaps(coverage);
	fill_gaps(coverage);
	if (!dissolve_fragments(coverage))
		return false;
	propose_outlines(coverage);
	return verify_proposals(coverage);
}

static RepairRules
rules_mended(const Coverage *coverage, uint32_t number)
{
	const CoverageRow *row = &coverage->rows[number];
	RepairRules mended =
		has_lost_a_face(coverage, number) ? REPAIR_OVERLAPS : 0;

	for (size_t i = 0; i < row->taken.count; i++)
	{
		if (row_holds(coverage, number, row->taken.items[i]))
			mended |= REPAIR_NARROW_GAPS;
	}
	return mended != 0 ? mended : REPAIR_MATCHING_VERTICES;
}

/* Rounding can undo a change that is thin enough. */
static bool
proposes_a_change(const CoverageRow *row)
{
	const ptrdiff_t size = row->start.end - row->start.body;
	Shape proposed;

	if (row->proposal.restored.bytes == NULL)
		return false;
	proposed = stored_shape_view(row->proposal.restored);
	return proposed.end - proposed.body != size ||
		   memcmp(proposed.body, row->start.body, (size_t) size) != 0;
}

static void
deliver_row(Coverage *coverage, uint32_t number)
{
	const CoverageRow *row = &coverage->rows[number];
	RepairRow *given = row->given;

	if (proposes_a_change(row))
	{
		given->repaired = row->proposal.restored;
		given->moved = distance_moved(coverage, number);
		given->mended = rules_mended(coverage, number);
	}
	else if (row->with_cut_arcs.bytes != NULL)
	{
		given->repaired = row->with_cut_arcs;
		given->mended = REPAIR_MATCHING_VERTICES;
	}
	if (row->made_valid.bytes == NULL || is_filtered(row))
		return;
	if (given->repaired.bytes == NULL && repairs(coverage, REPAIR_VALID))
	{
		if (row->may_be_made_valid)
			given->repaired = row->made_valid;
		else
			coverage->group->left[row->obstacle]++;
	}
	if (given->repaired.bytes != NULL)
		given->mended |= REPAIR_VALID;
}

/* By shape, so that even the rows' keys have no part in the result. */
static int
compare_shapes(const void *a, const void *b, void *context)
{
	const CoverageRow *first = a;
	const CoverageRow *second = b;
	const Box *boxes[] = {&first->area->box, &second->area->box};
	const size_t sizes[] = {(size_t) (first->start.end - first->start.body),
							(size_t) (second->start.end - second->start.body)};
	int order = vertex_compare((Vertex){boxes[0]->xmin, boxes[0]->ymin},
							   (Vertex){boxes[1]->xmin, boxes[1]->ymin});

	if (order == 0 && sizes[0] != sizes[1])
		order = sizes[0] < sizes[1] ? -1 : 1;
	if (order == 0)
		order = memcmp(first->start.body, second->start.body, sizes[0]);
	if (order == 0)
		order =
			(first->given > second->given) - (first->given < second->given);
	return order;
}

void
repair_once(RepairGroup *group, double *shares_lost)
{
	Host *host = group->host;
	Coverage coverage = {
		group,
		host,
		{{host, group->metric}, group->max_move.length},
		.rows = host_allocate(host, group->row_count * sizeof(CoverageRow)),
		.row_count = group->row_count};

	for (uint32_t i = 0; i < group->row_count; i++)
	{
		host->poll(host);
		start_row(&coverage, &coverage.rows[i], &group->rows[i]);
	}
	host->sort(coverage.rows, group->row_count, sizeof(CoverageRow),
			   compare_shapes, NULL);
	cut_unmatched_arcs(&coverage);
	build_graph(&coverage);
	rank_rows(&coverage);
	while (!attempt_repair(&coverage))
		host->poll(host);

	for (size_t i = 0; i < coverage.gaps.list.count; i++)
		group->had_cracks |= coverage.gaps.list.items[i].is_crack;
	count_pairs_left(&coverage);
	for (int i = 0; i < OBSTACLE_COUNT; i++)
		group->left[i] += coverage.left[i];
	for (uint32_t i = 0; i < group->row_count; i++)
	{
		const CoverageRow *row = &coverage.rows[i];

		host->poll(host);
		deliver_row(&coverage, i);
		shares_lost[row->given - group->rows] =
			row->lost > 0 ? row->lost / row->size : 0;
	}
	graph_free(&coverage.graph);
}
