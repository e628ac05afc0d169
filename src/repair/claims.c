/*
 * claims.c
 *	  Which rows hold each face, and how far a face is from a row's outline.
 */
#include "repair/coverage.h"

#include "geometry/order.h"
#include "measure/nearest.h"

/* Segments that are tried for a quick bound on a face's reach. */
#define MAX_BOUNDING_SEGMENTS 8

static void
measure_face(Coverage *coverage, uint32_t face)
{
	const Graph *graph = &coverage->graph;
	FaceState *state = &coverage->faces[face];
	NumberList *edges = &coverage->edges;
	Vertex origin;

	edges->count = 0;
	append_face_edges(graph, face, edges);
	origin = vertex_scale(edge_start(graph, edges->items[0]), coverage->scale);
	for (size_t i = 0; i < edges->count; i++)
	{
		const Vertex from =
			vertex_scale(edge_start(graph, edges->items[i]), coverage->scale);
		const Vertex to =
			vertex_scale(edge_end(graph, edges->items[i]), coverage->scale);
		const Vertex step = {to.x - from.x, to.y - from.y};

		state->area +=
			step_cross((Vertex){from.x - origin.x, from.y - origin.y}, step) /
			2;
		state->noise += (fabs(step.x) + fabs(step.y)) * rounding_at(from);
	}
	state->area = greater(state->area, 0);
}

void
claims_start(Coverage *coverage)
{
	Host *host = coverage->host;
	const uint32_t face_count = (uint32_t) coverage->graph.faces.count;
	size_t claim_count = 0;

	coverage->faces = host_allocate(host, face_count * sizeof(FaceState));
	for (uint32_t face = 0; face < face_count; face++)
	{
		const GraphCover cover = graph_face_cover(&coverage->graph, face);
		uint32_t claimants = 0;

		host_poll_at(host, face);
		coverage->faces[face] = (FaceState){claim_count, NO_ROW};
		claim_count += cover.count;
		if (face != OUTER_FACE)
			measure_face(coverage, face);
		for (uint32_t i = 0; i < cover.count; i++)
		{
			CoverageRow *row = &coverage->rows[cover.items[i].input];

			*ARRAY_PUSH(host, row->old_faces) = face;
			row->size += coverage->faces[face].area;
			claimants += !is_filtered(row);
		}
		if (claimants > 1)
			*ARRAY_PUSH(host, coverage->overlaps) = face;
	}
	coverage->lost_to =
		host_allocate(host, (claim_count + 1) * sizeof(uint32_t));
	memset(coverage->lost_to, 0xFF, claim_count * sizeof(uint32_t));
}

uint32_t *
claim_of(const Coverage *coverage, uint32_t face, uint32_t row)
{
	const GraphCover cover = graph_face_cover(&coverage->graph, face);
	uint32_t low = 0;
	uint32_t high = cover.count;

	while (low < high)
	{
		const uint32_t middle = low + (high - low) / 2;

		if (cover.items[middle].input == row)
			return &coverage
						->lost_to[coverage->faces[face].first_claim + middle];
		if (cover.items[middle].input < row)
			low = middle + 1;
		else
			high = middle;
	}
	return NULL;
}

bool
row_holds(const Coverage *coverage, uint32_t row, uint32_t face)
{
	const uint32_t *claim = claim_of(coverage, face, row);

	return claim != NULL ? *claim == FACE_KEPT
						 : coverage->faces[face].taker == row;
}

bool
has_lost_a_face(const Coverage *coverage, uint32_t row)
{
	const NumberList *faces = &coverage->rows[row].old_faces;

	for (size_t i = 0; i < faces->count; i++)
	{
		if (!row_holds(coverage, row, faces->items[i]))
			return true;
	}
	return false;
}

uint32_t
face_holder(const Coverage *coverage, uint32_t face)
{
	const GraphCover cover = graph_face_cover(&coverage->graph, face);
	const uint32_t *lost_to =
		&coverage->lost_to[coverage->faces[face].first_claim];
	uint32_t holder = coverage->faces[face].taker;

	for (uint32_t i = 0; i < cover.count; i++)
	{
		const uint32_t row = cover.items[i].input;

		if (lost_to[i] == FACE_KEPT && !is_filtered(&coverage->rows[row]) &&
			(holder == NO_ROW || coverage->rows[holder].is_frozen))
			holder = row;
	}
	return holder;
}

void
give_face(Coverage *coverage, uint32_t face, uint32_t row)
{
	uint32_t *claim = claim_of(coverage, face, row);

	if (claim != NULL)
		*claim = FACE_KEPT;
	else
	{
		coverage->faces[face].taker = row;
		*ARRAY_PUSH(coverage->host, coverage->rows[row].taken) = face;
	}
}

void
list_held_faces(const Coverage *coverage, uint32_t row, NumberList *faces)
{
	Host *host = coverage->host;
	CoverageRow *state = &coverage->rows[row];

	faces->count = 0;
	for (size_t i = 0; i < state->old_faces.count; i++)
	{
		if (row_holds(coverage, row, state->old_faces.items[i]))
			*ARRAY_PUSH(host, *faces) = state->old_faces.items[i];
	}

	/* A face that was passed on may have been taken again. */
	ARRAY_SORT_VALUES(host, state->taken);
	for (size_t i = 0; i < state->taken.count; i++)
	{
		const uint32_t face = state->taken.items[i];

		if (coverage->faces[face].taker == row &&
			(i == 0 || face != state->taken.items[i - 1]))
			*ARRAY_PUSH(host, *faces) = face;
	}
}

/* The distance to a segment is convex, so it is greatest at a vertex. */
static double
reach_to_segment(const Coverage *coverage, LineSegment segment)
{
	const NumberList *edges = &coverage->edges;
	double farthest = 0;

	for (size_t i = 0; i < edges->count; i++)
		farthest = greater(
			farthest,
			gauge_distance(&coverage->search.gauge,
						   edge_start(&coverage->graph, edges->items[i]),
						   segment));
	return farthest;
}

static double
bound_reach(Coverage *coverage, uint32_t face, uint32_t row)
{
	const Graph *graph = &coverage->graph;
	NumberList *edges = &coverage->edges;
	double bound = INFINITY;
	int tries = 0;

	edges->count = 0;
	append_face_edges(graph, face, edges);
	for (size_t i = 0; i < edges->count && tries < MAX_BOUNDING_SEGMENTS; i++)
	{
		uint32_t count;
		const EdgeSource *sources =
			graph_sources(graph, edges->items[i], &count);

		for (uint32_t k = 0; k < count; k++)
		{
			const Vertex *ends = source_segment(graph, &sources[k]);

			if (sources[k].input != row)
				continue;
			bound = lesser(
				bound,
				reach_to_segment(coverage, (LineSegment){ends[0], ends[1]}));
			tries++;
		}
	}
	return bound;
}

/* Finds the exact reach only if the bound is above the limit. */
static double
face_reach(Coverage *coverage, uint32_t face, uint32_t row, double limit)
{
	const uint32_t number =
		pair_map_add(coverage->host, &coverage->reach_numbers, face, row);
	FaceReach *reach;

	if (number == coverage->reaches.count)
		*ARRAY_PUSH(coverage->host, coverage->reaches) =
			(FaceReach){bound_reach(coverage, face, row)};
	reach = &coverage->reaches.items[number];
	if (reach->distance > limit && !reach->is_exact)
		*reach = (FaceReach){
			lesser(gauge_reach(&coverage->search.gauge, &coverage->graph,
							   &face, 1, coverage->rows[row].area),
				   reach->distance),
			true};
	return reach->distance;
}

bool
is_within_reach(Coverage *coverage, uint32_t face, uint32_t row)
{
	const double max_move = coverage->search.tolerance;

	return isinf(max_move) ||
		   face_reach(coverage, face, row, max_move) <= max_move;
}

double
distance_moved(Coverage *coverage, uint32_t row)
{
	const CoverageRow *state = &coverage->rows[row];
	const size_t old_count = state->old_faces.count;
	double moved = 0;

	for (size_t i = 0; i < old_count + state->taken.count; i++)
	{
		const uint32_t face = i < old_count
								  ? state->old_faces.items[i]
								  : state->taken.items[i - old_count];

		host_poll_at(coverage->host, i);
		if (row_holds(coverage, row, face) == (i < old_count) ||
			face_reach(coverage, face, row, REACH_PRECISION * moved) <= moved)
			continue;
		moved = greater(moved, face_reach(coverage, face, row, moved));
	}
	return moved;
}
