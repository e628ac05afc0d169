/*
 * fragments.c
 *	  Deals with the pieces that a row's losses cut off from it.
 *
 * Where several outlines cross near one corner, a row can be left with a speck
 * beyond its neighbours.  That is treated as the narrow gap that it lies in.
 * Any other piece stays, if the column can hold a row of several parts.
 */
#include "repair/coverage.h"

#include "index/disjoint_sets.h"
#include "valid/restore.h"

/* Of the largest piece of the same part. */
#define MAX_SPECK_SHARE 0.1

/* A speck with so much of its border open is dropped, not passed on. */
#define OPEN_SHARE 0.3

typedef struct Piece
{
	uint32_t first; /* in faces */
	uint32_t count;
	uint32_t part; /* the root of the old polygon that it is from */
	double area;
} Piece;

typedef struct Splitter
{
	Coverage *coverage;
	uint32_t row;

	/* By face, but only the row's are in use. */
	uint32_t *part_roots;
	uint32_t *piece_roots;

	NumberList faces; /* the row's, by piece */
	ARRAY(Piece) pieces;
	NumberList border;
} Splitter;

static void
connect(Splitter *splitter, NumberList faces, uint32_t *roots, bool as_it_was)
{
	const Coverage *coverage = splitter->coverage;
	NumberList *edges = &splitter->border;

	edges->count = 0;
	for (size_t i = 0; i < faces.count; i++)
	{
		roots[faces.items[i]] = faces.items[i];
		append_face_edges(&coverage->graph, faces.items[i], edges);
	}
	for (size_t i = 0; i < edges->count; i++)
	{
		const uint32_t beyond =
			graph_right_face(&coverage->graph, edges->items[i]);

		host_poll_at(coverage->host, i);
		if (as_it_was ? claim_of(coverage, beyond, splitter->row) != NULL
					  : row_holds(coverage, splitter->row, beyond))
			sets_unite(roots,
					   graph_left_face(&coverage->graph, edges->items[i]),
					   beyond);
	}
}

static int
compare_by_root(const void *a, const void *b, void *roots)
{
	const uint32_t first = *(const uint32_t *) a;
	const uint32_t second = *(const uint32_t *) b;
	const uint32_t first_root = set_root(roots, first);
	const uint32_t second_root = set_root(roots, second);

	if (first_root != second_root)
		return first_root < second_root ? -1 : 1;
	return (first > second) - (first < second);
}

/* By part, and then from the largest. */
static int
compare_pieces(const void *a, const void *b, void *context)
{
	const Piece *first = a;
	const Piece *second = b;

	if (first->part != second->part)
		return first->part < second->part ? -1 : 1;
	if (first->area != second->area)
		return first->area > second->area ? -1 : 1;
	return (first->first > second->first) - (first->first < second->first);
}

static bool
is_in_one_piece(Splitter *splitter)
{
	const NumberList *faces = &splitter->faces;

	for (size_t i = 1; i < faces->count; i++)
	{
		if (set_root(splitter->piece_roots, faces->items[i]) !=
			set_root(splitter->piece_roots, faces->items[0]))
			return false;
	}
	return true;
}

/* A piece of nothing but gained faces counts with the row's first part. */
static void
list_pieces(Splitter *splitter)
{
	const Coverage *coverage = splitter->coverage;
	const NumberList old_faces = coverage->rows[splitter->row].old_faces;
	Piece *piece = NULL;

	connect(splitter, old_faces, splitter->part_roots, true);
	ARRAY_SORT(coverage->host, splitter->faces, compare_by_root,
			   splitter->piece_roots);
	splitter->pieces.count = 0;
	for (uint32_t i = 0; i < splitter->faces.count; i++)
	{
		const uint32_t face = splitter->faces.items[i];

		if (set_root(splitter->piece_roots, face) == face || piece == NULL)
		{
			piece = ARRAY_PUSH(coverage->host, splitter->pieces);
			*piece = (Piece){i, 0, old_faces.items[0]};
		}
		piece->count++;
		piece->area += coverage->faces[face].area;
		if (claim_of(coverage, face, splitter->row) != NULL)
			piece->part = set_root(splitter->part_roots, face);
	}
	ARRAY_SORT(coverage->host, splitter->pieces, compare_pieces, NULL);
}

static void
list_border(Splitter *splitter, Piece piece)
{
	const Coverage *coverage = splitter->coverage;
	NumberList *edges = &splitter->border;
	size_t kept = 0;

	edges->count = 0;
	for (uint32_t i = 0; i < piece.count; i++)
		append_face_edges(&coverage->graph,
						  splitter->faces.items[piece.first + i], edges);
	for (size_t i = 0; i < edges->count; i++)
	{
		if (!row_holds(coverage, splitter->row,
					   graph_right_face(&coverage->graph, edges->items[i])))
			edges->items[kept++] = edges->items[i];
	}
	edges->count = kept;
}

static bool
piece_is_near(Splitter *splitter, Piece piece, uint32_t row)
{
	for (uint32_t i = 0; i < piece.count; i++)
	{
		if (!is_within_reach(splitter->coverage,
							 splitter->faces.items[piece.first + i], row))
			return false;
	}
	return true;
}

/* FACE_DROPPED if the speck is open enough; NO_ROW if it must stay. */
static uint32_t
choose_heir(Splitter *splitter, Piece piece)
{
	Coverage *coverage = splitter->coverage;
	uint32_t heir = NO_ROW;
	double total = 0;
	double open = 0;

	for (size_t i = 0; i < splitter->border.count; i++)
	{
		const uint32_t edge = splitter->border.items[i];
		const uint32_t row =
			face_holder(coverage, graph_right_face(&coverage->graph, edge));
		const double length =
			gauge_length(&coverage->search.gauge, &coverage->graph, edge);

		total += length;
		if (row == NO_ROW)
			open += length;
		else if (!coverage->rows[row].is_frozen &&
				 (heir == NO_ROW ||
				  coverage->rows[row].rank < coverage->rows[heir].rank) &&
				 piece_is_near(splitter, piece, row))
			heir = row;
	}
	return open > OPEN_SHARE * total ? FACE_DROPPED : heir;
}

static bool
lies_on_filtered_row(const Coverage *coverage, uint32_t face)
{
	const GraphCover cover = graph_face_cover(&coverage->graph, face);

	for (uint32_t i = 0; i < cover.count; i++)
	{
		if (is_filtered(&coverage->rows[cover.items[i].input]))
			return true;
	}
	return false;
}

static bool
is_speck(Splitter *splitter, Piece piece, Piece largest)
{
	Coverage *coverage = splitter->coverage;
	const CoverageRow *row = &coverage->rows[splitter->row];

	for (uint32_t i = 0; i < piece.count; i++)
	{
		if (lies_on_filtered_row(coverage,
								 splitter->faces.items[piece.first + i]))
			return false;
	}
	return repairs(coverage, REPAIR_NARROW_GAPS) &&
		   piece.area <= MAX_SPECK_SHARE * largest.area &&
		   2 * (row->lost + piece.area) <= row->size &&
		   2 * gauge_width_bounds(&coverage->search.gauge, &coverage->graph,
								  splitter->border)
					   .least <=
			   coverage->search.tolerance &&
		   piece_is_near(splitter, piece, splitter->row);
}

static bool
dissolve(Splitter *splitter, Piece piece, Piece largest)
{
	Coverage *coverage = splitter->coverage;
	uint32_t heir;

	list_border(splitter, piece);
	if (!is_speck(splitter, piece, largest) ||
		(heir = choose_heir(splitter, piece)) == NO_ROW)
		return false;
	for (uint32_t i = 0; i < piece.count; i++)
	{
		const uint32_t face = splitter->faces.items[piece.first + i];
		uint32_t *claim = claim_of(coverage, face, splitter->row);

		if (claim != NULL)
			*claim = FACE_DROPPED;
		else
			coverage->faces[face].taker = NO_ROW;
		if (heir != FACE_DROPPED && face_holder(coverage, face) == NO_ROW)
			give_face(coverage, face, heir);
	}
	coverage->rows[splitter->row].lost += piece.area;
	return true;
}

/* Refuses a contest that cut off the piece whose border is listed. */
static void
refuse_split(Splitter *splitter)
{
	Coverage *coverage = splitter->coverage;

	for (size_t i = 0; i < splitter->border.count; i++)
	{
		const uint32_t *claim = claim_of(
			coverage,
			graph_right_face(&coverage->graph, splitter->border.items[i]),
			splitter->row);

		if (claim != NULL && *claim < coverage->row_count)
		{
			Contest *contest =
				contest_between(coverage, splitter->row, *claim);

			contest->is_refused = true;
			contest->obstacle = OBSTACLE_COLUMN_TYPE;
			return;
		}
	}
	freeze_row(&coverage->rows[splitter->row], OBSTACLE_COLUMN_TYPE);
}

static bool
may_have_parts(const Coverage *coverage, const CoverageRow *row)
{
	return column_holds(coverage, row, type_with_parts(row->start.type));
}

static bool
dissolve_in_row(Splitter *splitter)
{
	Coverage *coverage = splitter->coverage;
	size_t largest = 0;

	list_held_faces(coverage, splitter->row, &splitter->faces);
	connect(splitter, splitter->faces, splitter->piece_roots, false);
	if (is_in_one_piece(splitter))
		return true;
	list_pieces(splitter);
	for (size_t i = 1; i < splitter->pieces.count; i++)
	{
		const Piece *pieces = splitter->pieces.items;

		host_poll_at(coverage->host, i);
		if (pieces[i].part != pieces[largest].part)
			largest = i;
		else if (!dissolve(splitter, pieces[i], pieces[largest]) &&
				 !may_have_parts(coverage, &coverage->rows[splitter->row]))
		{
			refuse_split(splitter);
			return false;
		}
	}
	return true;
}

bool
dissolve_fragments(Coverage *coverage)
{
	Host *host = coverage->host;
	Splitter splitter = {coverage, 0,
						 disjoint_sets(host, coverage->graph.faces.count),
						 disjoint_sets(host, coverage->graph.faces.count)};
	bool holds = true;

	for (; splitter.row < coverage->row_count; splitter.row++)
	{
		host->poll(host);
		if (has_lost_a_face(coverage, splitter.row))
			holds &= dissolve_in_row(&splitter);
	}
	host_release(host, splitter.part_roots);
	host_release(host, splitter.piece_roots);
	host_release(host, splitter.faces.items);
	host_release(host, splitter.pieces.items);
	host_release(host, splitter.border.items);
	return holds;
}
