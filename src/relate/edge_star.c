/*
 * edge_star.c
 *	  Orders the edges around a node by angle, and labels them and the sectors
 *	  between them with matrix cells, as JTS's EdgeEndStar and RelateNode do.
 */
#include "relate/edge_star.h"

#include <string.h>

#include "geometry/orientation.h"
#include "prepared/point_locator.h"
#include "prepared/segment_bsp.h"

void
edge_star_start(EdgeStar *star, Host *host)
{
	star->host = host;
	star->rays = star->local;
	star->count = 0;
	star->capacity = STAR_LOCAL_RAYS;
}

void
edge_star_free(EdgeStar *star)
{
	if (star->rays != star->local)
		host_release(star->host, star->rays);
}

static void
grow_star(EdgeStar *star)
{
	Ray *rays = host_allocate(star->host, 2 * star->capacity * sizeof(Ray));

	memcpy(rays, star->rays, star->count * sizeof(Ray));
	edge_star_free(star);
	star->rays = rays;
	star->capacity *= 2;
}

static inline void
add_ray(EdgeStar *star, int shape, const Vertex *from, const Vertex *to,
		int step)
{
	Ray *ray;

	if (star->count == star->capacity)
		grow_star(star);
	ray = &star->rays[star->count++];
	ray->from = from;
	ray->to = to;
	ray->shape = (uint8_t) shape;
	ray->step = step;
	ray->lower = points_lower(*from, *to);
}

static inline int
compare_angles(const Ray *a, const Ray *b)
{
	if (a->lower != b->lower)
		return a->lower - b->lower;

	/* Both leave the same node, so a common end is a common direction. */
	if (vertex_equal(*a->to, *b->to))
		return 0;
	return -cross_sign(*a->from, *a->to, *b->from, *b->to);
}

static int
compare_rays(const void *a, const void *b, void *context)
{
	return compare_angles(a, b);
}

static void
sort_rays(EdgeStar *star)
{
	Ray *rays = star->rays;

	/* Most stars have four rays, for which an insertion sort is quicker. */
	if (star->count > STAR_LOCAL_RAYS)
		star->host->sort(rays, star->count, sizeof(Ray), compare_rays, NULL);
	else
	{
		for (size_t i = 1; i < star->count; i++)
		{
			const Ray ray = rays[i];
			size_t place = i;

			for (; place > 0 && compare_angles(&rays[place - 1], &ray) > 0;
				 place--)
				rays[place] = rays[place - 1];
			rays[place] = ray;
		}
	}
	for (size_t i = 0; i < star->count; i++)
		rays[i].leads = i == 0 || compare_angles(&rays[i - 1], &rays[i]) != 0;
}

static inline bool
ends_bundle(const EdgeStar *star, size_t ray)
{
	return ray + 1 == star->count || star->rays[ray + 1].leads;
}

/*
 * The depth of the first sector, for a shape whose rings pass through the
 * node and hide nothing: some sector there is outside it.
 */
static int
depth_from_rays(const EdgeStar *star, int shape)
{
	int depth = 0;
	int least = 0;

	for (size_t i = 0; i < star->count; i++)
	{
		if (star->rays[i].shape == shape)
			depth += star->rays[i].step;
		if (ends_bundle(star, i) && depth < least)
			least = depth;
	}
	return -least;
}

/* What one shape has along a bundle of coinciding rays, or at the node. */
typedef struct Incidence
{
	bool inside;  /* its area is on some side */
	bool outside; /* its area is missing on some side */
	bool ring;
	bool line;
} Incidence;

static inline Region
region_of(Incidence incidence)
{
	if (incidence.inside)
		return incidence.outside ? BOUNDARY : INTERIOR;
	if (incidence.ring)
		return BOUNDARY; /* of an invalid ring, with no area beside it */
	return incidence.line ? INTERIOR : EXTERIOR;
}

static inline Cell
sector_cell(const int depths[2])
{
	return CELL_OF(depths[0] != 0 ? INTERIOR : EXTERIOR,
				   depths[1] != 0 ? INTERIOR : EXTERIOR);
}

static inline void
note_sector(Incidence incidences[2], const int depths[2])
{
	for (int shape = 0; shape < 2; shape++)
	{
		incidences[shape].inside |= depths[shape] != 0;
		incidences[shape].outside |= depths[shape] == 0;
	}
}

static inline void
note_ray(Incidence incidences[2], const Ray *ray)
{
	incidences[ray->shape].ring |= ray->step != 0;
	incidences[ray->shape].line |= ray->step == 0;
}

/* Turns once around the sorted rays, from the depths of the first sector. */
static void
label_rays(EdgeStar *star, int depths[2], Incidence at_node[2])
{
	size_t next = 0;

	note_sector(at_node, depths);
	star->evidence = MATRIX_OF(sector_cell(depths), 2);
	while (next < star->count)
	{
		Incidence along[2] = {{false}, {false}};
		Cell left;
		Cell on;

		note_sector(along, depths);
		do
		{
			const Ray *ray = &star->rays[next];

			depths[ray->shape] += ray->step;
			note_ray(along, ray);
			note_ray(at_node, ray);
		} while (!ends_bundle(star, next++));
		note_sector(along, depths);
		note_sector(at_node, depths);

		left = sector_cell(depths);
		on = CELL_OF(region_of(along[0]), region_of(along[1]));
		star->evidence |= MATRIX_OF(on, 1) | MATRIX_OF(left, 2);
	}
}

/* Returns whether the segment passes through the node. */
static inline bool
add_segment(EdgeStar *star, int number, Segment segment,
			const ExactPoint *node)
{
	const Vertex *ends = segment.ends;
	const bool at_start = exact_point_is(node, ends[0]);
	const bool at_end = exact_point_is(node, ends[1]);

	if (!at_start && !at_end &&
		(!box_covers(box_of_segment(ends[0], ends[1]), node->box) ||
		 exact_point_orient(ends, node) != 0))
		return false;
	if (!at_end)
		add_ray(star, number, &ends[0], &ends[1], segment.chain->winding);
	if (!at_start)
		add_ray(star, number, &ends[1], &ends[0], -segment.chain->winding);
	return true;
}

static void
gather_by_boxes(EdgeStar *star, int number, Prepared *shape,
				const ExactPoint *node)
{
	SegmentSearch search;
	Segment segment;
	size_t misses = 0;

	segment_search(shape, node->box, &search);
	for (size_t step = 0; segment_next(&search, &segment); step++)
	{
		host_poll_at(star->host, step);
		misses += !add_segment(star, number, segment, node);
	}
	bsp_note_misses(star->host, shape, misses);
}

static void
gather_by_bsp(EdgeStar *star, int number, const Prepared *shape,
			  const ExactPoint *node)
{
	const Box box = node->box;
	BspSearch search =
		bsp_search(shape->bsp, node->rounded, node->rounded,
				   (box.xmax - box.xmin) + (box.ymax - box.ymin));
	const BspSegment *found;

	for (size_t step = 0; (found = bsp_next(&search)) != NULL; step++)
	{
		host_poll_at(star->host, step);
		add_segment(star, number, bsp_segment(shape, found), node);
	}
}

static int
depth_from_location(Host *host, Prepared *shape, const ExactPoint *node)
{
	return node->first == NULL
			   ? locate_vertex(host, shape, node->rounded).depth
			   : locate_exact_point(shape, node).depth;
}

/* The area decides, then line ends, then lines and points. */
static Region
region_at_node(const Prepared *shape, const ExactPoint *node,
			   Incidence incidence, BoundaryRule rule)
{
	const PointOrEndpoint *point = NULL;

	if (!incidence.inside && !incidence.ring && node->first == NULL)
		point = prepared_point_at(shape, node->rounded);
	if (point != NULL)
		return ends_are_boundary(point->ends, rule) ? BOUNDARY : INTERIOR;
	return region_of(incidence);
}

/* Returns whether a ring of the shape passes through the node. */
static bool
has_ring(const EdgeStar *star, int shape)
{
	bool found = false;

	for (size_t i = 0; i < star->count; i++)
		found |= (star->rays[i].shape == shape) & (star->rays[i].step != 0);
	return found;
}

void
edge_star_gather(EdgeStar *star, Prepared *const shapes[2],
				 const ExactPoint *node)
{
	star->count = 0;
	for (int i = 0; i < 2; i++)
	{
		if (shapes[i]->bsp != NULL)
			gather_by_bsp(star, i, shapes[i], node);
		else
			gather_by_boxes(star, i, shapes[i], node);
	}
}

void
edge_star_label(EdgeStar *star, Prepared *const shapes[2],
				const ExactPoint *node, BoundaryRule rule)
{
	Incidence at_node[2] = {{false}, {false}};
	int depths[2];
	Cell centre;

	sort_rays(star);
	for (int i = 0; i < 2; i++)
	{
		if (shapes[i]->dimension < 2)
			depths[i] = 0;
		else if (!shapes[i]->needs_union && has_ring(star, i))
			depths[i] = depth_from_rays(star, i);
		else
			depths[i] = depth_from_location(star->host, shapes[i], node);
	}
	label_rays(star, depths, at_node);
	centre = CELL_OF(region_at_node(shapes[0], node, at_node[0], rule),
					 region_at_node(shapes[1], node, at_node[1], rule));
	star->evidence |= MATRIX_OF(centre, 0);
}
