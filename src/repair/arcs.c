/*
 * arcs.c
 *	  Keeps the vertices of neighbours matched along arcs.
 *
 * The graph has only chords, whose ends are no vertices of the row with the
 * arc.  So a row that takes over all the chords of an arc takes the arc, and
 * an arc that a neighbour has a vertex on becomes its chords.
 */
#include "repair/coverage.h"

#include "valid/restore.h"
#include "valid/unmatched_vertex.h"

static void
note_vertices(Host *host, CoverageRow *row, const Shape *shape)
{
	row->vertices = shape_is_linear(shape)
						? NULL
						: prepare_stored(host, derive_vertices(host, shape));
}

StoredShape
unmatched_vertices(const Coverage *coverage, uint32_t a, uint32_t b)
{
	const CoverageRow *first = &coverage->rows[a];
	const CoverageRow *second = &coverage->rows[b];

	return find_unmatched_vertices(
		coverage->host, (Outline){proposed_area(first), first->vertices},
		(Outline){proposed_area(second), second->vertices}, (Radius){0});
}

void
note_proposed_vertices(Coverage *coverage)
{
	for (uint32_t i = 0; i < coverage->row_count; i++)
	{
		CoverageRow *row = &coverage->rows[i];
		const Shape shape = row->proposal.restored.bytes != NULL
								? stored_shape_view(row->proposal.restored)
								: row->start;

		coverage->host->poll(coverage->host);
		note_vertices(coverage->host, row, &shape);
	}
}

static void
cut_arcs(Host *host, CoverageRow *row, const Prepared *cuts)
{
	Shape chords;
	StoredShape stored;
	Shape cut;

	if (row->is_frozen || !has_curves(row) || row->area->needs_union)
		return;
	chords = stored_shape_view(overlay_cells(
		host, row->area, row->area, BOUNDARY_MOD2, CELL_BIT(CELL_II)));
	stored = restore_shape_matching(host, &row->start, &chords,
									(ArcMatching){.cuts = cuts});
	cut = stored_shape_view(stored);
	if (cut.end - cut.body <= row->start.end - row->start.body ||
		cut.type != row->start.type)
		return;
	row->with_cut_arcs = stored;
	row->start = cut;
	note_vertices(host, row, &cut);
}

static void
cut_arcs_of_pair(Coverage *coverage, uint32_t a, uint32_t b)
{
	CoverageRow *first = &coverage->rows[a];
	CoverageRow *second = &coverage->rows[b];
	StoredShape unmatched;
	Prepared *cuts;

	if ((!has_curves(first) && !has_curves(second)) || is_filtered(first) ||
		is_filtered(second) ||
		(unmatched = unmatched_vertices(coverage, a, b)).bytes == NULL)
		return;
	cuts = prepare_stored(coverage->host, unmatched);
	cut_arcs(coverage->host, first, cuts);
	cut_arcs(coverage->host, second, cuts);
}

void
cut_unmatched_arcs(Coverage *coverage)
{
	bool is_curved = false;

	for (uint32_t i = 0; i < coverage->row_count; i++)
		is_curved |= has_curves(&coverage->rows[i]);
	if (!is_curved || !repairs(coverage, REPAIR_MATCHING_VERTICES))
		return;
	note_proposed_vertices(coverage);
	visit_pairs(coverage, cut_arcs_of_pair);
}

/* A row changes its type for an arc only if that mends a chosen rule. */
void
restore_proposal(Coverage *coverage, CoverageRow *row)
{
	Host *host = coverage->host;
	const Shape linear = stored_shape_view(row->proposal.linear);
	Shape original = row->start;
	ARRAY(Shape) lenders = {0};
	StoredShape *restored = &row->proposal.restored;

	/* Making it valid may have given it parts that it has lost since. */
	original.type = row->given->shape.type;
	for (size_t i = 0;
		 i < row->lenders.count &&
		 (has_curves(row) || repairs(coverage, REPAIR_MATCHING_VERTICES));
		 i++)
		*ARRAY_PUSH(host, lenders) =
			coverage->rows[row->lenders.items[i]].start;
	*restored = restore_shape_matching(
		host, &original, &linear, (ArcMatching){lenders.items, lenders.count});
	if (lenders.count > 0 &&
		!column_holds(coverage, row, stored_shape_view(*restored).type))
		*restored = restore_shape(host, &original, &linear);
	host_release(host, lenders.items);
}
