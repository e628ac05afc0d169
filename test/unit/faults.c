/*
 * faults.c
 *	  Leaves the engine at each allocation, sort and poll in turn, as a lack of
 *	  memory or a cancel would.  Nothing may leak, and prepared shapes must
 *	  stay usable.
 */
#include <stdio.h>
#include <stdlib.h>

#include "geometry/reader.h"
#include "support/agreement.h"
#include "support/check.h"
#include "support/exercise.h"

/* Enough for a large shape to gain its grid. */
#define PROBES 150

typedef struct Job
{
	TestHost work;
	const char *wkt;
	Subject *a;
	Subject *b;
} Job;

static long faults;
static long grids_gained;

static void
read_and_prepare(void *context)
{
	Job *job = context;
	Host *host = &job->work.host;
	StoredShape stored;
	ReadError error;
	ShapeError obstacle;
	Shape shape;
	uint8_t *wkb;

	REQUIRE(wkt_read(host, job->wkt, &stored, &error));
	shape = stored_shape_view(stored);
	wkb = host_allocate(host, wkb_size(&shape));
	wkb_write(&shape, wkb);
	REQUIRE(wkb_read(host, wkb, wkb_size(&shape), &stored, &error));
	prepared_free(prepare_shape(host, &shape, &obstacle));

	/* The WKB and the two stored shapes. */
	REQUIRE(job->work.block_count == 3);
	test_host_reclaim(&job->work);
}

static void
relate(void *context)
{
	Job *job = context;

	relate_matrix(&job->work.host, job->a->prepared, job->b->prepared,
				  BOUNDARY_MOD2);
}

static void
locate(void *context)
{
	Job *job = context;

	locate_everything(&job->work.host, job->a, job->b);
}

/*
 * Each attempt starts from shapes just prepared, so that no point is missed.
 */
static bool
survives_every_fault(Pair pair, void (*work)(void *context))
{
	char *wkt = figure_write(pair.a, "");
	Subject *a = subject_read(wkt);
	Subject *b = subject_of(pair.b, "");
	const Matrix expected = subject_relate(a, b, BOUNDARY_MOD2);
	bool finished = false;
	bool is_usable = true;

	for (size_t nth = 1; is_usable && !finished; nth++)
	{
		Job job = {test_host(), wkt, subject_view(&a->shape),
				   subject_view(&b->shape)};

		finished = finishes_before_fault(nth, work, &job);
		faults += !finished;
		grids_gained += finished && job.a->prepared->grid != NULL;
		REQUIRE(!finished || job.work.block_count == 0);
		test_host_reclaim(&job.work);
		is_usable = subject_relate(job.a, job.b, BOUNDARY_MOD2) == expected;
		subject_free(job.a);
		subject_free(job.b);
	}
	subject_free(a);
	subject_free(b);
	free(wkt);
	return upholds(is_usable ? NULL : "a fault changed the matrix", pair);
}

static bool
survives_probes(Random *random)
{
	Scene scene = scene_new(random, ALWAYS_LARGE);
	const Pair pair = {scene_area(&scene), scene_points(&scene, PROBES)};
	const bool survives = survives_every_fault(pair, read_and_prepare) &&
						  survives_every_fault(pair, relate);

	pair_free(pair);
	return survives;
}

static bool
trial(Random *random)
{
	Scene scene = scene_new(random, NEVER_LARGE);
	Pair pair;
	bool survives;

	if (random_one_in(random, 30))
		return survives_probes(random);
	scene.allows_invalid = random_one_in(random, 4);
	pair = scene_pair(&scene);
	survives = survives_every_fault(pair, read_and_prepare) &&
			   survives_every_fault(pair, relate) &&
			   survives_every_fault(pair, locate);
	pair_free(pair);
	return survives;
}

int
main(int argc, char **argv)
{
	const int status = run_trials(argc, argv, 200, trial);

	printf("%ld faults, and %ld shapes gained a grid\n", faults, grids_gained);
	REQUIRE(grids_gained > 0 || argc > 1);
	return status;
}
