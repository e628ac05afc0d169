/*
 * signature.c
 *	  Where a raster signature is sure of a point, a ray agrees, even if the
 *	  area is invalid or the frame is not its box.
 */
#include "prepared/point_locator.h"
#include "prepared/raster_signature.h"
#include "support/agreement.h"
#include "support/check.h"

#define LOCATIONS 400

static Vertex
any_vertex(Scene *scene)
{
	const Position a = scene_position(scene);
	const Position b = scene_position(scene);
	const double share = random_below(scene->random, 64) / 63.0;

	return (Vertex){a.x * share + b.x * (1 - share),
					a.y * share + b.y * (1 - share)};
}

static const char *
find_wrong_location(Scene *scene, Prepared *shape)
{
	TestHost work = test_host();
	const Box box = random_one_in(scene->random, 4)
						? box_of_segment(any_vertex(scene), any_vertex(scene))
						: shape->box;
	RasterSignature signature;

	if (shape->dimension != 2 || shape->needs_union || !box_is_bounded(box))
		return NULL;
	signature_build(&work.host, shape, narrow_box(box), &signature);
	for (int i = 0; i < LOCATIONS; i++)
	{
		const Vertex vertex = any_vertex(scene);
		const Region region =
			signature_locate(&signature, narrow_box(box), vertex);
		const PointLocation by_ray = locate_vertex(&work.host, shape, vertex);

		if (region != BOUNDARY &&
			(by_ray.on_segment || (by_ray.depth != 0) != (region == INTERIOR)))
			return "a signature and a ray disagree";
	}
	return NULL;
}

static bool
trial(Random *random)
{
	Scene scene = scene_new(random, 4);
	Subject *subject;
	Pair pair;
	bool is_right;

	scene.allows_invalid = random_one_in(random, 2);
	pair.a = scene_area(&scene);
	pair.b = scene_points(&scene, 1);
	subject = subject_of(pair.a, "");
	is_right = subject->prepared == NULL ||
			   upholds(find_wrong_location(&scene, subject->prepared), pair);
	subject_free(subject);
	pair_free(pair);
	return is_right;
}

static Region
region_in(const char *text, Vertex vertex)
{
	TestHost work = test_host();
	Subject *subject = subject_read(text);
	const FloatBox frame = narrow_box(subject->prepared->box);
	RasterSignature signature;

	signature_build(&work.host, subject->prepared, frame, &signature);
	subject_free(subject);
	return signature_locate(&signature, frame, vertex);
}

int
main(int argc, char **argv)
{
	const char *holed = "POLYGON((0 0,9 0,9 9,0 9,0 0),(3 3,6 3,6 6,3 6,3 3))";

	REQUIRE(region_in(holed, (Vertex){1.5, 5}) == INTERIOR);
	REQUIRE(region_in(holed, (Vertex){4.5, 5}) == EXTERIOR);
	REQUIRE(region_in(holed, (Vertex){6, 5}) == BOUNDARY);
	return run_trials(argc, argv, 1000, trial);
}
