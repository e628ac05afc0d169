/*
 * overlay.c
 *	  The places of cells and gaps against the oracle: exactly where nothing is
 *	  rounded, and otherwise at sampled points.
 */
#include "graph/overlay.h"

#include <stdio.h>

#include "oracle/distance.h"
#include "oracle/oracle.h"
#include "support/agreement.h"
#include "support/check.h"

#define SAMPLES 40

typedef struct Question
{
	Pair pair;
	BoundaryRule rule;
	CellSet cells;
} Question;

static const FigureKind kind_of_dimension[] = {FIGURE_POINT, FIGURE_LINE,
											   FIGURE_POLYGON};

static long exact_trials;

static Figure *
take_figure(TestHost *work, StoredShape stored)
{
	Subject *subject = subject_adopt(&work->host, stored);
	Figure *figure = figure_of_shape(&subject->shape);

	REQUIRE(subject->prepared != NULL && work->block_count == 0);
	subject_free(subject);
	return figure;
}

static Figure *
answer(Question question)
{
	Subject *a = subject_of(question.pair.a, "");
	Subject *b = subject_of(question.pair.b, "");
	TestHost work = test_host();
	const StoredShape stored = overlay_cells(
		&work.host, a->prepared, b->prepared, question.rule, question.cells);

	subject_free(a);
	subject_free(b);
	return take_figure(&work, stored);
}

static int
dimension_in(Verdict verdict, BoundaryRule rule, CellSet cells)
{
	const Matrix matrix = matrix_of_text(verdict.matrix[rule - 1]);
	Matrix chosen = 0;

	for (Cell cell = CELL_II; cell <= CELL_EE; cell++)
	{
		if (cells & CELL_BIT(cell))
			chosen |= MATRIX_OF(cell, 2);
	}
	return matrix_greatest(matrix & chosen);
}

/* The points, lines and polygons of an answer. */
typedef struct Layers
{
	Figure *of_dimension[3];
	int dimension;
} Layers;

static const char *
find_exact_mistake(Question question, const Figure *found, Layers layers)
{
	const Pair pair = question.pair;

	if (!oracle_is_valid(found))
		return "the location is invalid";
	if (dimension_in(oracle_relate_in(pair.a, pair.b, found).elsewhere,
					 question.rule, question.cells) >= 0)
		return "the location lacks something";

	for (int d = 0; d <= layers.dimension; d++)
	{
		const Figure *layer = layers.of_dimension[d];

		if (dimension_in(oracle_relate_in(pair.a, pair.b, layer).in_window,
						 question.rule, ~question.cells) >= d)
			return "the location has too much";
		for (int higher = d + 1; higher <= layers.dimension; higher++)
		{
			if (dimension_in(oracle_relate(layer, layers.of_dimension[higher]),
							 BOUNDARY_MOD2,
							 CELL_BIT(CELL_II) | CELL_BIT(CELL_IB)) >= d)
				return "the location has something twice";
		}
	}
	return NULL;
}

/*
 * Samples that are too near a segment for rounding to be ignored tell nothing.
 */
static const char *
find_sampled_mistake(Scene *scene, Question question, const Figure *found)
{
	Figure both = {FIGURE_COLLECTION, 2, NULL,
				   (Figure *[]){question.pair.a, question.pair.b}};
	const Length precision = figure_precision(&both);

	for (int i = 0; i < SAMPLES; i++)
	{
		const Position from = scene_position(scene);
		const Position to = scene_position(scene);
		const Length share = random_fraction(scene->random);
		const Spot spot = {from.x * share + to.x * (1 - share),
						   from.y * share + to.y * (1 - share)};
		const Cell cell =
			CELL_OF(distance_to_figure(question.pair.a, spot) == 0 ? INTERIOR
																   : EXTERIOR,
					distance_to_figure(question.pair.b, spot) == 0 ? INTERIOR
																   : EXTERIOR);

		if (distance_to_outline(&both, spot) > precision &&
			(distance_to_figure(found, spot) == 0) !=
				((question.cells & CELL_BIT(cell)) != 0))
			return "a sampled point is on the wrong side";
	}
	return NULL;
}

static bool
locates_cells(Scene *scene, Question question)
{
	const Pair pair = question.pair;
	Figure *found = answer(question);
	Layers layers = {.dimension = -1};
	const char *mistake;

	for (int d = 0; d <= 2; d++)
	{
		layers.of_dimension[d] = figure_extract(found, kind_of_dimension[d]);
		if (layers.of_dimension[d]->count > 0)
			layers.dimension = d;
	}
	if (layers.dimension != dimension_in(oracle_relate(pair.a, pair.b),
										 question.rule, question.cells))
		mistake = "the location has another dimension";
	else if (oracle_needs_rounding(pair.a, pair.b))
		mistake = find_sampled_mistake(scene, question, found);
	else
	{
		mistake = find_exact_mistake(question, found, layers);
		exact_trials++;
	}

	if (mistake != NULL)
		printf("rule %d, cells %#x: ", question.rule, question.cells);
	for (int d = 0; d <= 2; d++)
		figure_free(layers.of_dimension[d]);
	figure_free(found);
	return upholds(mistake, pair);
}

/*
 * The gaps are what a frame has outside the area, but for its outermost part.
 */
static Figure *
gaps_in_frame(Figure *area)
{
	Figure *frame =
		figure_read("POLYGON((-1e20 -1e20,1e20 0,0 1e20,-1e20 -1e20))");
	Figure *outside =
		answer((Question){{frame, area}, BOUNDARY_MOD2, CELL_BIT(CELL_IE)});
	Figure *gaps = figure_extract(outside, FIGURE_POLYGON);

	for (size_t i = gaps->count; i-- > 0;)
	{
		if (figure_bounds(gaps->parts[i]).high.x ==
			figure_bounds(frame).high.x)
			figure_remove(gaps, i);
	}
	figure_free(outside);
	figure_free(frame);
	return gaps;
}

static bool
locates_gaps(Figure *area)
{
	Subject *subject = subject_of(area, "");
	TestHost work = test_host();
	const Pair pair = {
		take_figure(&work, overlay_gaps(&work.host, subject->prepared)),
		gaps_in_frame(area)};
	const bool is_right =
		oracle_is_valid(pair.a) && pair.a->count == pair.b->count &&
		dimension_in(oracle_relate(pair.a, pair.b), BOUNDARY_MOD2,
					 CELL_BIT(CELL_IE) | CELL_BIT(CELL_EI)) < 0;

	upholds(is_right ? NULL : "these are not its gaps", (Pair){area, pair.a});
	subject_free(subject);
	pair_free(pair);
	return is_right;
}

static bool
trial(Random *random)
{
	Scene scene = scene_new(random, 200);
	Question question = {
		.rule = random_between(random, BOUNDARY_MOD2, BOUNDARY_MONOVALENT)};
	bool is_right;

	if (random_one_in(random, 2))
		scene.lattice =
			lattice_new(random, LATTICE_DIVISIBLE, scene.lattice.side);
	question.pair = scene_pair(&scene);
	question.cells = random_one_in(random, 2)
						 ? CELL_BIT(random_below(random, CELL_EE))
						 : (CellSet) random_below(random, CELL_BIT(CELL_EE));
	is_right = locates_cells(&scene, question);
	if (is_right && scene.lattice.kind <= LATTICE_ROTATED &&
		!oracle_needs_rounding(question.pair.a, question.pair.a))
		is_right = locates_gaps(question.pair.a);
	pair_free(question.pair);
	return is_right;
}

int
main(int argc, char **argv)
{
	const int status = run_trials(argc, argv, 1500, trial);

	printf("%ld needed no rounding\n", exact_trials);
	return status;
}
