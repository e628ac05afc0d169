/*
 * spherical.c
 *	  Builds a geodetic shape's unit vectors, and a packed R-tree over them.
 */
#include "sphere/spherical.h"

#include "index/hilbert.h"

/* Only a cap smaller than a hemisphere holds the arcs between its points. */
#define LARGEST_CONVEX_CAP (89 * ONE_DEGREE)

static VectorBox
run_box(const ArcRun *run)
{
	VectorBox box = {run->vectors[0], run->vectors[0]};
	double longest = 0;

	for (uint32_t i = 1; i <= run->segments; i++)
	{
		box = vector_box_add(box, run->vectors[i]);
		longest = greater(longest,
						  chord_square(run->vectors[i - 1], run->vectors[i]));
	}
	return vector_box_bulge(box, longest);
}

/* Sets the counts, and returns their sum. */
static size_t
plan_tree(SphericalShape *shape, uint32_t leaves)
{
	size_t total = 0;

	shape->levels = 0;
	shape->counts[0] = 0;
	for (uint32_t count = leaves; count > 0;
		 count = count > 1 ? (count - 1) / BOXTREE_FANOUT + 1 : 0)
	{
		shape->counts[shape->levels++] = count;
		total += count;
	}
	return total;
}

static void
build_tree(Host *host, SphericalShape *shape, VectorBox *next)
{
	for (int level = 0; level < shape->levels; level++)
	{
		shape->boxes[level] = next;
		for (uint32_t node = 0; node < shape->counts[level]; node++, next++)
		{
			const uint32_t first = node * BOXTREE_FANOUT;

			host_poll_at(host, node);
			if (level == 0)
			{
				*next = run_box(&shape->runs[node]);
				continue;
			}
			*next = shape->boxes[level - 1][first];
			for (uint32_t i = first + 1;
				 i < spherical_children_end(shape, level, node); i++)
				*next = vector_box_add(
					vector_box_add(*next, shape->boxes[level - 1][i].low),
					shape->boxes[level - 1][i].high);
		}
	}
}

static Cap
cap_around(const Vector *vectors, size_t count)
{
	VectorBox box;
	double farthest = 0;
	Cap cap = {{0, 0, 1}, 0};

	if (count == 0)
		return cap;
	box = (VectorBox){vectors[0], vectors[0]};
	for (size_t i = 1; i < count; i++)
		box = vector_box_add(box, vectors[i]);
	cap.centre = vector_normalize(vector_add(box.low, box.high));
	for (size_t i = 0; i < count; i++)
		farthest = greater(farthest, chord_square(cap.centre, vectors[i]));
	cap.radius = 2 * asin(lesser(sqrt(farthest) / 2, 1));
	if (cap.radius > LARGEST_CONVEX_CAP)
		cap.radius = M_PI;
	return cap;
}

static Box
point_run_box(const void *run)
{
	return box_of_vertex(*((const ArcRun *) run)->degrees);
}

/* Returns the end of the vectors written. */
static Vector *
add_runs(const Prepared *shape, ArcRun *run, Vector *next)
{
	ArcRun *points;

	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		const Chain *chain = &shape->chains[i];

		for (uint32_t j = 0; j <= chain->segments; j++)
		{
			const uint32_t left = chain->segments - j;

			host_poll_at(shape->host, (size_t) i + j);
			*next = vector_of_degrees(chain->vertices[j]);
			if (j % RUN_SEGMENTS == 0 && left > 0)
				*run++ = (ArcRun){&chain->vertices[j], next, chain,
								  left < RUN_SEGMENTS ? left : RUN_SEGMENTS};
			next++;
		}
	}

	points = run;
	for (uint32_t i = 0; i < shape->point_count; i++)
	{
		host_poll_at(shape->host, i);
		if (shape->points[i].ends > 0)
			continue;
		*next = vector_of_degrees(shape->points[i].at);
		*run++ = (ArcRun){&shape->points[i].at, next++, NULL, 0};
	}
	if (run - points > BOXTREE_FANOUT)
		hilbert_sort(shape->host, points, (size_t) (run - points),
					 sizeof(ArcRun), point_run_box);
	return next;
}

void
spherical_build(Prepared *shape)
{
	SphericalShape plan = {0};
	size_t vector_count = 0;
	uint32_t run_count;
	size_t size;
	ArcRun *runs;
	Vector *vectors;

	for (uint32_t i = 0; i < shape->point_count; i++)
		vector_count += shape->points[i].ends == 0;
	plan.point_members = run_count = (uint32_t) vector_count;
	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		vector_count += shape->chains[i].segments + 1;
		run_count += (shape->chains[i].segments - 1) / RUN_SEGMENTS + 1;
	}

	/* It is one block, which prepared_free releases. */
	size = sizeof(SphericalShape) + run_count * sizeof(ArcRun) +
		   vector_count * sizeof(Vector) +
		   plan_tree(&plan, run_count) * sizeof(VectorBox);
	shape->spherical = host_allocate(shape->host, size);
	shape->size += size;
	plan.runs = runs = (ArcRun *) (shape->spherical + 1);
	vectors = (Vector *) (runs + run_count);
	build_tree(shape->host, &plan,
			   (VectorBox *) add_runs(shape, runs, vectors));
	plan.cap = cap_around(vectors, vector_count);
	*shape->spherical = plan;
}

const SphericalShape *
spherical_view(const Prepared *shape, LonePoint *storage)
{
	SphericalShape *view = &storage->shape;
	Vector at;

	if (shape->spherical != NULL)
		return shape->spherical;

	at = vector_of_degrees(shape->points[0].at);
	storage->box = (VectorBox){at, at};
	storage->run = (ArcRun){&shape->points[0].at, &storage->box.low, NULL, 0};
	view->runs = &storage->run;
	view->boxes[0] = &storage->box;
	view->counts[0] = 1;
	view->point_members = 1;
	view->levels = 1;
	view->cap = (Cap){at, 0};
	view->area = 0;
	return view;
}
