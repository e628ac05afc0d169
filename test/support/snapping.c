/*
 * snapping.c
 *	  Holds snapping to what docs/snap.md promises of any pair.
 */
#include "support/snapping.h"

#include "measure/shape_distance.h"
#include "oracle/distance.h"
#include "oracle/oracle.h"
#include "oracle/within.h"
#include "graph/overlay.h"
#include "graph/snapped_shape.h"
#include "snap/condition.h"
#include "snap/snap.h"
#include "support/agreement.h"
#include "support/check.h"
#include "support/disguise.h"

/* The oracles are quadratic. */
#define ORACLE_MAX_RUNS 40

typedef struct Trial
{
	TestHost work;
	double snap;
	BoundaryRule rule;
	const Figure *figures[2];
	Prepared *originals[2];
	Prepared *snapped[2];
	Matrix matrix;
	bool is_small;
	bool is_valid;
} Trial;

static const char *
check_same_by_every_path(Random *random, Trial *trial)
{
	Host *host = &trial->work.host;
	Prepared *a = trial->originals[0];
	Prepared *b = trial->originals[1];
	Pair disguised = {figure_copy(trial->figures[0]),
					  figure_copy(trial->figures[1])};
	Subject *twins[2];
	PatternSet relation;
	Matrix matrix;

	disguise(random, disguised.a);
	disguise(random, disguised.b);
	twins[0] = subject_of(disguised.a, "");
	twins[1] = subject_of(disguised.b, "");
	matrix = snapped_matrix(host, twins[0]->prepared, twins[1]->prepared,
							trial->rule, trial->snap);
	subject_free(twins[0]);
	subject_free(twins[1]);
	pair_free(disguised);
	snapped_matrix(host, b, a, trial->rule, trial->snap);
	if (!trial->is_valid)
		return NULL;

	if (snapped_matrix(host, a, b, trial->rule, trial->snap) != trial->matrix)
		return "snapping locally gives another matrix";
	if (snapped_matrix(host, b, a, trial->rule, trial->snap) !=
		matrix_transpose(trial->matrix))
		return "swapping does not transpose the matrix";
	if (matrix != trial->matrix)
		return "the matrix depends on direction, start or order";
	for (Predicate predicate = 0; predicate < PREDICATE_COUNT; predicate++)
	{
		relation_from_definition(&definitions[predicate], &relation);
		if (condition_holds(host, (SpatialCondition){&relation, trial->snap},
							a, b, trial->rule) !=
			relation_evaluate(&relation, matrix, a->dimension, b->dimension))
			return "a predicate disagrees with the matrix";
	}
	return NULL;
}

static const char *
check_overlay_around(Trial *trial)
{
	const CellSet cells = CELL_BIT(CELL_II) | CELL_BIT(CELL_BE);
	Host *host = &trial->work.host;
	Prepared *around[2];
	Subject *parts[2];
	bool agree;

	snap_pair_around(host, trial->originals[0], trial->originals[1],
					 trial->snap, trial->rule, around);
	for (int i = 0; i < 2; i++)
	{
		Prepared **shapes = i == 0 ? around : trial->snapped;

		parts[i] =
			subject_adopt(host, overlay_cells(host, shapes[0], shapes[1],
											  trial->rule, cells));
	}
	agree = parts[0]->shape.end - parts[0]->shape.body ==
				parts[1]->shape.end - parts[1]->shape.body &&
			memcmp(parts[0]->shape.body, parts[1]->shape.body,
				   (size_t) (parts[0]->shape.end - parts[0]->shape.body)) == 0;
	for (int i = 0; i < 2; i++)
	{
		subject_free(parts[i]);
		snapped_free(around[i], trial->originals[i]);
	}
	return agree ? NULL : "snapping around a gives another overlay";
}

static const char *
check_distance(Trial *trial)
{
	Host *host = &trial->work.host;
	Prepared *a = trial->originals[0];
	Prepared *b = trial->originals[1];
	const Figure *const *figures = trial->figures;
	const bool within = shapes_within_distance(host, a, b, trial->snap);
	double distance;

	if (a->dimension < 0 || b->dimension < 0)
		return within ? "an empty shape is within a distance" : NULL;
	distance = shapes_distance(host, a, b, INFINITY);
	if (!trial->is_valid)
		return NULL;
	if (within != ((trial->matrix & MATRIX_CONTACT) != 0))
		return "intersecting is not being within the snap";
	if (within != (distance <= trial->snap))
		return "the distance disagrees with being within it";
	if (relate_intersects(host, a, b))
		return distance != 0 ? "shapes that intersect are apart" : NULL;
	if (trial->is_small &&
		((isfinite(distance) &&
		  !oracle_outlines_within(figures[0], figures[1], distance)) ||
		 oracle_outlines_within(figures[0], figures[1],
								nextafter(distance, 0))))
		return "the oracle finds another least distance";
	return NULL;
}

/* Whether each vertex, and the middle of each segment, is near the target. */
static bool
stays_near(const Figure *figure, const Figure *target, Length limit)
{
	for (size_t i = 0; i < figure->count; i++)
	{
		Position from;
		Position to;

		if (!figure_is_leaf(figure))
		{
			if (!stays_near(figure->parts[i], target, limit))
				return false;
			continue;
		}
		from = figure->positions[i > 0 ? i - 1 : 0];
		to = figure->positions[i];
		if (distance_to_figure(target, (Spot){to.x, to.y}) > limit ||
			distance_to_figure(target, (Spot){((Length) from.x + to.x) / 2,
											  ((Length) from.y + to.y) / 2}) >
				limit)
			return false;
	}
	return true;
}

static bool
has_vertex(const Prepared *shape, Vertex vertex)
{
	SegmentSearch search;
	Segment segment;

	segment_search(shape, box_of_vertex(vertex), &search);
	while (segment_next(&search, &segment))
	{
		if (vertex_equal(segment.ends[0], vertex) ||
			vertex_equal(segment.ends[1], vertex))
			return true;
	}
	return prepared_point_at(shape, vertex) != NULL;
}

static bool
keeps_far_vertices(const Trial *trial, int side, const Figure *figure)
{
	for (size_t i = 0; i < figure->count; i++)
	{
		if (figure_is_leaf(figure))
		{
			const Figure point = {FIGURE_POINT, 1, &figure->positions[i]};
			const Vertex vertex = {point.positions->x, point.positions->y};

			if (!has_vertex(trial->snapped[side], vertex) &&
				!oracle_outlines_within(&point, trial->figures[!side],
										trial->snap))
				return false;
		}
		else if (!keeps_far_vertices(trial, side, figure->parts[i]))
			return false;
	}
	return true;
}

static const char *
check_shown_shape(const Trial *trial, int side, const Figure *shown)
{
	const Figure *original = trial->figures[side];
	const Length limit = 2 * (Length) trial->snap +
						 figure_precision(trial->figures[0]) +
						 figure_precision(trial->figures[1]);

	if (!stays_near(original, shown, limit) ||
		!stays_near(shown, original, limit))
		return "a point moves by more than twice the snap";
	if (!trial->originals[0]->needs_union &&
		!trial->originals[1]->needs_union &&
		!keeps_far_vertices(trial, side, original))
		return "a vertex moves that is not near the other shape";
	return NULL;
}

/* Whether storing a snapped shape rounds a crossing of its own segments. */
static bool
crosses_itself(const Prepared *shape)
{
	Figure *lines = figure_new(FIGURE_MULTILINE);
	bool crosses;

	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		const Chain *chain = &shape->chains[i];
		Figure *line = figure_new(FIGURE_LINE);

		for (uint32_t j = 0; j <= chain->segments; j++)
			figure_add_position(
				line, (Position){chain->vertices[j].x, chain->vertices[j].y});
		figure_add_part(lines, line);
	}
	crosses = shape->dimension == 2 && oracle_needs_rounding(lines, lines);
	figure_free(lines);
	return crosses;
}

static const char *
check_shown_shapes(Trial *trial)
{
	const char *complaint = NULL;
	Figure *shown[2];
	bool is_exact = true;
	bool keeps_line_ends = true;

	for (int i = 0; i < 2; i++)
	{
		Subject *subject;

		if (trial->snapped[i] == trial->originals[i])
		{
			shown[i] = figure_copy(trial->figures[i]);
			continue;
		}
		subject =
			subject_adopt(&trial->work.host,
						  store_snapped(&trial->work.host, trial->snapped[i],
										trial->originals[i]));
		shown[i] = figure_of_shape(&subject->shape);
		subject_free(subject);
		if (!trial->is_valid)
			continue;

		if (crosses_itself(trial->snapped[i]))
			is_exact = false;
		else if (!oracle_is_valid(shown[i]))
			complaint = "a snapped shape is invalid";

		/* Members that collapse onto one line are shown as one line. */
		if (trial->originals[i]->needs_union &&
			box_is_empty(trial->originals[i]->line_box) &&
			!box_is_empty(trial->snapped[i]->line_box))
			keeps_line_ends = false;
		if (trial->snapped[i]->dimension != trial->originals[i]->dimension)
			complaint = "a shape loses its dimension";
		if (complaint == NULL && is_exact)
			complaint = check_shown_shape(trial, i, shown[i]);
	}

	if (complaint == NULL && trial->is_valid && is_exact && keeps_line_ends &&
		matrix_of_text(oracle_relate(shown[0], shown[1]).matrix[0]) !=
			relate_matrix(&trial->work.host, trial->snapped[0],
						  trial->snapped[1], BOUNDARY_MOD2))
		complaint = "the snapped shapes have another matrix";
	pair_free((Pair){shown[0], shown[1]});
	return complaint;
}

const char *
find_broken_promise(Random *random, Pair pair, double snap)
{
	Subject *a = subject_of(pair.a, "");
	Subject *b = subject_of(pair.b, "");
	Trial trial = {test_host(),
				   snap,
				   random_between(random, BOUNDARY_MOD2, BOUNDARY_MONOVALENT),
				   {pair.a, pair.b},
				   {a->prepared, b->prepared}};
	Host *host = &trial.work.host;
	const char *complaint;

	trial.is_small =
		a->prepared->tree.count + b->prepared->tree.count <= ORACLE_MAX_RUNS;
	trial.is_valid = oracle_is_fit(pair.a) && oracle_is_fit(pair.b);
	snap_pair(host, a->prepared, b->prepared, snap, trial.snapped);
	trial.matrix =
		relate_matrix(host, trial.snapped[0], trial.snapped[1], trial.rule);
	snapped_free(snap_to_itself(host, a->prepared, snap), a->prepared);

	complaint = check_distance(&trial);
	if (complaint == NULL)
		complaint = check_same_by_every_path(random, &trial);
	if (complaint == NULL && trial.is_valid)
		complaint = check_overlay_around(&trial);
	if (complaint == NULL && trial.is_small)
		complaint = check_shown_shapes(&trial);

	snapped_free(trial.snapped[0], a->prepared);
	snapped_free(trial.snapped[1], b->prepared);
	REQUIRE(trial.work.block_count == 0);
	subject_free(a);
	subject_free(b);
	return complaint;
}
