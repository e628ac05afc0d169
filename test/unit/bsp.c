/*
 * bsp.c
 *	  A shape gives the same answers with its SegmentBsp as without, even if it
 *	  is invalid; and shapes of long slanting segments do gain one.
 */
#include "prepared/point_locator.h"
#include "prepared/distance.h"
#include "prepared/segment_bsp.h"
#include "support/agreement.h"
#include "support/check.h"

#define LOCATIONS 40
#define DIAGONALS 1000

static bool
gains_bsp(Subject *subject)
{
	TestHost work = test_host();

	if (subject->prepared == NULL || subject->prepared->tree.count == 0)
		return false;
	if (subject->prepared->bsp == NULL)
		bsp_build(&work.host, subject->prepared);
	REQUIRE(work.block_count == 0);
	return true;
}

static Vertex
any_vertex(Scene *scene)
{
	const Position a = scene_position(scene);
	const Position b =
		random_one_in(scene->random, 2) ? a : scene_position(scene);

	return (Vertex){a.x / 2 + b.x / 2, a.y / 2 + b.y / 2};
}

static bool
locates_as_ray(Prepared *shape, Vertex vertex)
{
	TestHost work = test_host();
	const ExactPoint point = exact_point_of_vertex(vertex);
	const PointLocation by_ray = locate_exact_point(shape, &point);
	const PointLocation by_walk = locate_vertex(&work.host, shape, vertex);

	return !box_covers_vertex(shape->box, vertex) ||
		   (by_ray.depth == by_walk.depth &&
			by_ray.on_segment == by_walk.on_segment);
}

static bool
finds_near_segments(const Prepared *shape, Vertex vertex, double distance)
{
	BspSearch search = bsp_search(shape->bsp, vertex, vertex, distance);
	const BspSegment *found;
	long unfound = 0;

	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		const Vertex *v = shape->chains[i].vertices;

		for (uint32_t j = 0; j < shape->chains[i].segments; j++)
			unfound +=
				segment_within_distance(v[j], v[j + 1], vertex, distance);
	}
	while ((found = bsp_next(&search)) != NULL)
		unfound -= segment_within_distance(found->ends[0], found->ends[1],
										   vertex, distance);
	return unfound == 0;
}

static const char *
find_wrong_search(Scene *scene, Prepared *shape)
{
	for (int i = 0; i < LOCATIONS; i++)
	{
		const Vertex vertex = any_vertex(scene);
		const double distance = fabs(vertex.x / 16 - any_vertex(scene).x / 16);

		if (!locates_as_ray(shape, vertex))
			return "a walk and a ray disagree";
		if (i % 8 == 0 && !finds_near_segments(shape, vertex, distance))
			return "a near segment is missed";
	}
	return NULL;
}

static bool
trial(Random *random)
{
	Scene scene = scene_new(random, 10);
	const char *complaint = NULL;
	Subject *subjects[2];
	Matrix expected;
	Pair pair;

	scene.allows_invalid = random_one_in(random, 2);
	pair = scene_pair(&scene);
	subjects[0] = subject_of(pair.a, "");
	subjects[1] = subject_of(pair.b, "");
	expected = subject_relate(subjects[0], subjects[1], BOUNDARY_MOD2);
	for (int i = 0; i < 2 && complaint == NULL; i++)
	{
		if (gains_bsp(subjects[i]))
			complaint = find_wrong_search(&scene, subjects[i]->prepared);
	}
	if (complaint == NULL)
		complaint = find_disagreement(random, subjects[0], subjects[1],
									  BOUNDARY_MOD2, expected);
	upholds(complaint, pair);
	subject_free(subjects[0]);
	subject_free(subjects[1]);
	pair_free(pair);
	return complaint == NULL;
}

static Subject *
diagonals(double offset)
{
	Figure *lines = figure_new(FIGURE_MULTILINE);
	Subject *subject;

	for (int i = 0; i < DIAGONALS; i++)
	{
		Figure *line = figure_new(FIGURE_LINE);

		figure_add_position(line, (Position){i + offset, 0});
		figure_add_position(line, (Position){i + offset + 1e5, 1e5});
		figure_add_part(lines, line);
	}
	subject = subject_of(lines, "");
	figure_free(lines);
	return subject;
}

int
main(int argc, char **argv)
{
	Subject *a = diagonals(0);
	Subject *b = diagonals(0.5);

	REQUIRE(subject_relate(a, b, BOUNDARY_MOD2) ==
			matrix_of_text("FF1FF0102"));
	REQUIRE(a->prepared->bsp != NULL && b->prepared->bsp != NULL);
	subject_free(a);
	subject_free(b);
	return run_trials(argc, argv, 200, trial);
}
