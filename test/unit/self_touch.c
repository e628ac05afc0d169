/*
 * self_touch.c
 *	  Rings that touch themselves at a point, as shapefiles allow, against the
 *	  oracle's answer for their valid spelling.
 *
 * Two rings of a valid area that touch are spliced into one.  A shell and its
 * hole give an inverted shell, two holes an exverted hole, two shells an
 * exverted shell, and a hole and an island in it an inverted hole.
 */
#include <stdio.h>

#include "oracle/oracle.h"
#include "graph/overlay.h"
#include "support/agreement.h"
#include "support/check.h"
#include "support/disguise.h"
#include "valid/validate.h"

static long spliced_trials;

/* Exact for the small integers of these scenes. */
static double
cross(Position origin, Position a, Position b)
{
	return (a.x - origin.x) * (b.y - origin.y) -
		   (a.y - origin.y) * (b.x - origin.x);
}

static bool
lies_between(Position from, Position point, Position to)
{
	return cross(from, point, to) == 0 &&
		   (point.x - from.x) * (to.x - point.x) +
				   (point.y - from.y) * (to.y - point.y) >
			   0;
}

/* The ring once around from a point on it, with the area on its left. */
static Figure *
open_ring_at(const Figure *ring, bool is_hole, Position start)
{
	const size_t segments = ring->count - 1;
	const Position *p = ring->positions;
	Figure *path;
	size_t first = 0;
	double area = 0;

	while (first < segments && !position_equal(p[first], start) &&
		   !lies_between(p[first], start, p[first + 1]))
		first++;
	if (first == segments)
		return NULL;
	for (size_t i = 0; i < segments; i++)
		area += cross(p[0], p[i], p[i + 1]);

	path = figure_new(FIGURE_RING);
	figure_add_position(path, start);
	for (size_t i = 0; i < segments; i++)
	{
		const size_t step = (area > 0) != is_hole ? i + 1 : segments - i;
		const Position next = p[(first + step) % segments];

		if (step < segments || !position_equal(next, start))
			figure_add_position(path, next);
	}
	return path;
}

/* Leaves out some vertices that lie straight, so that touches are mid-edge. */
static Figure *
join_paths(Random *random, Figure *first, const Figure *second)
{
	for (size_t i = 0; i < second->count; i++)
		figure_add_position(first, second->positions[i]);
	for (size_t i = first->count; i-- > 0;)
	{
		const Position *p = first->positions;

		if (lies_between(p[(i + first->count - 1) % first->count], p[i],
						 p[(i + 1) % first->count]) &&
			random_one_in(random, 2))
			figure_remove(first, i);
	}
	figure_add_position(first, first->positions[0]);
	return first;
}

/* A ring of a multipolygon. */
typedef struct RingIndex
{
	size_t part;
	size_t ring;
} RingIndex;

static RingIndex
any_ring(Random *random, const Figure *area)
{
	const size_t part = (size_t) random_below(random, (int64_t) area->count);

	return (RingIndex){part, (size_t) random_below(
								 random, (int64_t) area->parts[part]->count)};
}

static bool
touches_only_itself(const Figure *area)
{
	Subject *subject = subject_of(area, "");
	TestHost work = test_host();
	const ValidityFaultList faults =
		validate_shape(&work.host, &subject->shape, NULL, SIZE_MAX);
	bool touches = faults.count > 0;

	for (size_t i = 0; i < faults.count; i++)
		touches &= faults.items[i].kind == INVALID_RING_TOUCHES_ITSELF;
	test_host_reclaim(&work);
	subject_free(subject);
	return touches;
}

/*
 * A copy with the second ring spliced into the first; NULL if they are apart.
 */
static Figure *
splice(Random *random, const Figure *area, RingIndex kept, RingIndex lost)
{
	const Figure *ring = area->parts[lost.part]->parts[lost.ring];
	const Position at =
		ring->positions[random_below(random, (int64_t) ring->count)];
	Figure *first = open_ring_at(area->parts[kept.part]->parts[kept.ring],
								 kept.ring > 0, at);
	Figure *second;
	Figure *copy;
	Figure *polygon;

	if (first == NULL)
		return NULL;
	second = open_ring_at(ring, lost.ring > 0, at);
	copy = figure_copy(area);
	polygon = copy->parts[kept.part];
	figure_free(polygon->parts[kept.ring]);
	polygon->parts[kept.ring] = join_paths(random, first, second);
	figure_free(second);

	figure_remove(copy->parts[lost.part], lost.ring);
	if (lost.part != kept.part)
	{
		for (size_t i = 0; i < copy->parts[lost.part]->count; i++)
			figure_add_part(polygon,
							figure_copy(copy->parts[lost.part]->parts[i]));
		figure_remove(copy, lost.part);
	}
	return copy;
}

/* Splices rings for as long as none crosses itself.  NULL if none touch. */
static Figure *
respell(Random *random, const Figure *valid)
{
	Figure *area = NULL;

	for (int attempt = 0; attempt < 100 && valid->count > 0; attempt++)
	{
		const Figure *current = area != NULL ? area : valid;
		const RingIndex kept = any_ring(random, current);
		const RingIndex lost = any_ring(random, current);
		Figure *next;

		if (kept.part == lost.part ? lost.ring <= kept.ring : lost.ring > 0)
			continue;
		next = splice(random, current, kept, lost);
		if (next == NULL)
			continue;
		if (!touches_only_itself(next))
		{
			figure_free(next);
			continue;
		}
		if (area != NULL)
			figure_free(area);
		area = next;
	}
	return area;
}

static bool
have_same_cells(Subject *valid, Subject *spliced, Subject *other)
{
	TestHost work = test_host();
	StoredShape parts[2][CELL_EE];
	bool same = true;

	for (int i = 0; i < 2; i++)
		overlay_each_cell(&work.host, (i == 0 ? valid : spliced)->prepared,
						  other->prepared, CELLS_BEFORE_EE, parts[i]);
	for (Cell cell = CELL_II; cell < CELL_EE; cell++)
	{
		Subject *a = subject_adopt(&work.host, parts[0][cell]);
		Subject *b = subject_adopt(&work.host, parts[1][cell]);

		same &= subject_relate(a, b, BOUNDARY_MOD2) ==
				subject_relate(a, a, BOUNDARY_MOD2);
		subject_free(a);
		subject_free(b);
	}
	return same;
}

static bool
relates_as_valid(Random *random, Figure *valid, Figure *spliced, Figure *other)
{
	const Matrix expected =
		matrix_of_text(oracle_relate(valid, other).matrix[0]);
	Subject *v = subject_of(valid, "");
	Subject *a = subject_of(spliced, "");
	Subject *b = subject_of(other, "");
	const char *complaint =
		find_disagreement(random, a, b, BOUNDARY_MOD2, expected);

	if (complaint == NULL && !oracle_needs_rounding(valid, other) &&
		!have_same_cells(v, a, b))
		complaint = "a cell is in another place";
	subject_free(v);
	subject_free(a);
	subject_free(b);
	return upholds(complaint, (Pair){spliced, other});
}

static bool
trial(Random *random)
{
	Scene scene = scene_new(random, NEVER_LARGE);
	Figure *valid;
	Figure *spliced;
	bool is_right = true;

	scene.lattice = lattice_new(random, LATTICE_INTEGER, scene.lattice.side);
	scene.last_mosaic = mosaic_new(random, &scene.lattice);
	valid = mosaic_figure(random, &scene.last_mosaic, &scene.lattice);
	spliced = respell(random, valid);
	for (int i = 0; spliced != NULL && is_right && i < 4; i++)
	{
		Figure *other = i == 0	 ? figure_copy(valid)
						: i == 1 ? scene_area(&scene)
								 : scene_figure(&scene);

		disguise(random, spliced);
		is_right = relates_as_valid(random, valid, spliced, other);
		figure_free(other);
	}
	if (spliced != NULL)
	{
		spliced_trials++;
		figure_free(spliced);
	}
	figure_free(valid);
	return is_right;
}

int
main(int argc, char **argv)
{
	const int status = run_trials(argc, argv, 1500, trial);

	printf("%ld had rings to splice\n", spliced_trials);
	REQUIRE(spliced_trials > 0 || argc > 1);
	return status;
}
