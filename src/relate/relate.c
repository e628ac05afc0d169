/*
 * relate.c
 *	  Computes the matrix of two shapes from evidence, the cheapest first, as
 *	  JTS's RelateNG does: boxes and dimensions, then points, then edges.
 *
 * Along a line or a ring, the cell that it lies in changes only where it meets
 * something.  So the whole matrix can be seen from those intersections, the
 * points and line ends, and one vertex of each ring.  What lies outside the
 * other shape's box is known from the boxes alone.
 */
#include "relate/relate.h"

#include "relate/edge_walk.h"
#include "relate/intersects.h"
#include "prepared/point_locator.h"

#define ROW_B                                                                 \
	(MATRIX_OF(CELL_BI, 2) | MATRIX_OF(CELL_BB, 2) | MATRIX_OF(CELL_BE, 2))

/* Row E, if the second shape is an area and no ring of it is covered. */
#define ROW_E_OF_AREA                                                         \
	(MATRIX_OF(CELL_EI, 2) | MATRIX_OF(CELL_EB, 1) | MATRIX_OF(CELL_EE, 2))

/* Rows that hold each region's own dimension, which no cell can exceed. */
static Matrix
row_limits(const Prepared *shape, BoundaryRule rule)
{
	const Matrix each_column = 0111;
	const int boundary = shape->dimension == 2						   ? 1
						 : box_is_empty(prepared_end_box(shape, rule)) ? -1
																	   : 0;

	return each_column * (MATRIX_OF(CELL_II, shape->dimension) |
						  MATRIX_OF(CELL_BI, boundary) |
						  MATRIX_OF(CELL_EI, 2));
}

/* What the other shape is too small, or too thin, to cover. */
static Matrix
uncovered(const Prepared *shape, const Prepared *other, BoundaryRule rule)
{
	Matrix evidence = 0;

	if (shape->dimension > other->dimension)
		evidence |= MATRIX_OF(CELL_IE, shape->dimension);
	if (shape->dimension == 2)
	{
		if (other->dimension < 1 || !box_covers(other->box, shape->area_box))
			evidence |= MATRIX_OF(CELL_IE, 2) | MATRIX_OF(CELL_BE, 1);
		if (!shape->needs_union)
			return evidence;
	}

	/* If the shape's own area hides these, that area is uncovered too. */
	if (!box_covers(other->box, shape->line_box))
		evidence |= MATRIX_OF(CELL_IE, 1);
	if (!box_covers(other->box, shape->point_box))
		evidence |= MATRIX_OF(CELL_IE, 0);
	if (!box_covers(other->box, prepared_end_box(shape, rule)))
		evidence |= MATRIX_OF(CELL_BE, 0);
	return evidence;
}

/*
 * Learns from a vertex of one shape: a point or line end, or with point NULL a
 * ring's vertex.  Away from the other shape's segments, its location is
 * enough.
 */
static void
relate_at_vertex(RelateState *state, int own, Vertex vertex,
				 const PointOrEndpoint *point)
{
	Prepared *other = state->shapes[1 - own];
	const PointLocation location = locate_vertex(state->host, other, vertex);
	const Region around = location.depth != 0 ? INTERIOR : EXTERIOR;
	Matrix evidence;

	if (location.on_segment || state->shapes[own]->needs_union ||
		(other->point_count > 0 && prepared_point_at(other, vertex) != NULL))
	{
		relate_state_visit_vertex(state, vertex);
		return;
	}

	if (point == NULL)
		evidence = MATRIX_OF(CELL_OF(INTERIOR, around), 2) |
				   MATRIX_OF(CELL_OF(BOUNDARY, around), 1) |
				   MATRIX_OF(CELL_OF(EXTERIOR, around), 2);
	else
	{
		evidence = MATRIX_OF(CELL_OF(INTERIOR, around), point->ends > 0);
		if (ends_are_boundary(point->ends, state->rule))
			evidence |= MATRIX_OF(CELL_OF(BOUNDARY, around), 0);
	}
	relate_state_learn(state, seen_from(own, evidence));
}

static void
relate_at_points(RelateState *state, int own)
{
	const Prepared *shape = state->shapes[own];
	const Box window = state->shapes[1 - own]->box;
	const PointOrEndpoint *end = shape->points + shape->point_count;

	for (const PointOrEndpoint *point =
			 prepared_points_from(shape, window.xmin);
		 point < end && point->at.x <= window.xmax && state->wanted != 0;
		 point++)
	{
		state->host->poll(state->host);
		if (box_covers_vertex(window, point->at))
			relate_at_vertex(state, own, point->at, point);
	}
}

/* A ring that leaves the other's box, and meets nothing, is known already. */
static void
relate_at_rings(RelateState *state, int own)
{
	const Prepared *shape = state->shapes[own];
	const Box window = state->shapes[1 - own]->box;
	ChainSearch search;
	const Chain *chain;

	if (shape->chain_count == 1 && !box_covers(window, shape->area_box))
		return;
	chain_search(shape, window, &search);
	while (state->wanted != 0 && (chain = chain_next(&search)) != NULL)
	{
		state->host->poll(state->host);
		if (chain->winding != 0)
			relate_at_vertex(state, own, chain->vertices[0], NULL);
	}
}

/* A line's boundary is its ends, to which intersections add nothing. */
static bool
intersections_matter(const RelateState *state)
{
	Matrix wanted = state->wanted;

	for (int i = 0; i < 2; i++)
	{
		if (state->shapes[i]->dimension < 1)
			return false;
		if (state->shapes[i]->dimension == 1)
			wanted &= ~seen_from(i, ROW_B);
	}
	return wanted != 0;
}

static void
gather_evidence(RelateState *state)
{
	for (int i = 0; i < 2; i++)
	{
		if (state->shapes[i]->point_count > 0)
			relate_at_points(state, i);
	}
	for (int i = 0; i < 2; i++)
	{
		if (state->shapes[i]->dimension == 2 && intersections_matter(state))
			relate_at_rings(state, i);
	}
	if (intersections_matter(state))
		relate_at_intersections(state);
}

static bool
is_point_and_area(const Prepared *point, const Prepared *area)
{
	return point->dimension == 0 && point->point_count == 1 &&
		   area->dimension == 2 && !area->needs_union;
}

/* The commonest pair takes one point location. */
static inline Matrix
relate_point_and_area(Host *host, const Prepared *point, Prepared *area)
{
	const PointLocation location =
		locate_vertex(host, area, point->points[0].at);
	const Region region = location.on_segment	? BOUNDARY
						  : location.depth != 0 ? INTERIOR
												: EXTERIOR;

	return MATRIX_OF(CELL_OF(INTERIOR, region), 0) | ROW_E_OF_AREA;
}

/* The matrix of a shape that no ring of the area comes near; otherwise 0. */
static inline Matrix
relate_clear_of_rings(Host *host, const Prepared *shape, Prepared *area,
					  BoundaryRule rule)
{
	const Matrix column_i = MATRIX_OF(CELL_II, 2) | MATRIX_OF(CELL_BI, 2);
	const Matrix column_e = MATRIX_OF(CELL_IE, 2) | MATRIX_OF(CELL_BE, 2);
	int depth;

	if (shape->needs_union || area->needs_union || shape->dimension < 0 ||
		!box_covers(area->area_box, shape->box) ||
		!locate_box(host, area, shape->box, &depth))
		return 0;
	return (row_limits(shape, rule) & (depth != 0 ? column_i : column_e)) |
		   ROW_E_OF_AREA;
}

/* The matrix is complete only in the bits that the relation depends on. */
static Matrix
compute_matrix(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
			   const PatternSet *relation)
{
	RelateState state;

	state.known = MATRIX_OF(CELL_EE, 2) | uncovered(a, b, rule) |
				  matrix_transpose(uncovered(b, a, rule));
	if (!box_intersects(a->box, b->box))
		return state.known;

	state.host = host;
	state.shapes[0] = a;
	state.shapes[1] = b;
	state.boxes[0] = a->box;
	state.boxes[1] = b->box;
	state.dimensions[0] = a->dimension;
	state.dimensions[1] = b->dimension;
	state.rule = rule;
	state.relation = relation;
	state.possible =
		row_limits(a, rule) & matrix_transpose(row_limits(b, rule));
	state.slots_used = 0;
	relate_state_update_wanted(&state);
	if (state.wanted != 0)
	{
		edge_star_start(&state.star, host);
		gather_evidence(&state);
		edge_star_free(&state.star);
	}
	return state.known;
}

/*
 * An invalid area may have collapsed to its boundary.  So that it still equals
 * itself, areas that agree in everything else are taken to share an interior.
 */
static Matrix
relate_areas_in_one_box(Host *host, Prepared *a, Prepared *b,
						BoundaryRule rule, const PatternSet *relation)
{
	const Matrix only_boundaries =
		MATRIX_OF(CELL_BB, 1) | MATRIX_OF(CELL_EE, 2);
	Matrix matrix = compute_matrix(host, a, b, rule, relation);

	if (relation != NULL && (matrix & ~only_boundaries) == 0)
		matrix = compute_matrix(host, a, b, rule, NULL);
	return (matrix & ~only_boundaries) == 0 ? matrix | MATRIX_OF(CELL_II, 2)
											: matrix;
}

/* Not inlined, so that a point does not pay for its stack frame. */
static __attribute__((noinline)) Matrix
relate_in_general(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
				  const PatternSet *relation)
{
	Matrix matrix;

	if (a->dimension == 2 && b->dimension == 2 && box_equal(a->box, b->box))
		return relate_areas_in_one_box(host, a, b, rule, relation);

	matrix = relate_clear_of_rings(host, a, b, rule);
	if (matrix == 0)
		matrix = matrix_transpose(relate_clear_of_rings(host, b, a, rule));
	if (matrix != 0)
		return matrix;

	/* Any cell of contact will do for this relation. */
	if (relation != NULL && relation_is_intersects(relation))
		return shapes_intersect(host, a, b) ? MATRIX_OF(CELL_II, 0) : 0;
	return compute_matrix(host, a, b, rule, relation);
}

static inline __attribute__((always_inline)) Matrix
relate(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
	   const PatternSet *relation)
{
	if (is_point_and_area(a, b))
		return relate_point_and_area(host, a, b);
	if (is_point_and_area(b, a))
		return matrix_transpose(relate_point_and_area(host, b, a));
	return relate_in_general(host, a, b, rule, relation);
}

Matrix
relate_matrix(Host *host, Prepared *a, Prepared *b, BoundaryRule rule)
{
	return relate(host, a, b, rule, NULL);
}

bool
relate_holds(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
			 const PatternSet *relation)
{
	return relation_evaluate(relation, relate(host, a, b, rule, relation),
							 a->dimension, b->dimension);
}

static void
visit_parts_in_window(RelateState *state, const Prepared *shape, Box window)
{
	for (uint32_t i = 0; i < shape->point_count && state->wanted != 0; i++)
	{
		if (box_covers_vertex(window, shape->points[i].at))
			relate_state_visit_vertex(state, shape->points[i].at);
	}
	for (uint32_t i = 0; i < shape->chain_count && state->wanted != 0; i++)
	{
		const Chain *chain = &shape->chains[i];

		if (chain->winding != 0 &&
			box_covers_vertex(window, chain->vertices[0]))
			relate_state_visit_vertex(state, chain->vertices[0]);
	}
}

/* As row_limits, for a shape of which only the dimension is known. */
static Matrix
row_limits_of(int dimension)
{
	return 0111 * (MATRIX_OF(CELL_II, dimension) |
				   MATRIX_OF(CELL_BI, dimension - (dimension >= 0)) |
				   MATRIX_OF(CELL_EI, 2));
}

Matrix
relate_in_window(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
				 const PatternSet *relation, const RelateWindow *window)
{
	RelateState state = {
		.host = host,
		.shapes = {a, b},
		.rule = rule,
		.relation = relation,
		.possible = row_limits_of(window->dimensions[0]) &
					matrix_transpose(row_limits_of(window->dimensions[1])),
		.known = window->known};

	/* A union's members may meet each other outside the other shape's box. */
	for (int i = 0; i < 2; i++)
	{
		state.dimensions[i] = window->dimensions[i];
		state.boxes[i] =
			a->needs_union || b->needs_union
				? window->box
				: box_intersection(state.shapes[i]->box, window->box);
	}
	relate_state_update_wanted(&state);

	edge_star_start(&state.star, host);
	visit_parts_in_window(&state, a, window->box);
	visit_parts_in_window(&state, b, window->box);
	if (state.wanted != 0)
		relate_at_intersections(&state);
	edge_star_free(&state.star);
	return state.known;
}
