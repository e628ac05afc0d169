/*
 * reach.c
 *	  Finds the point of a part that is farthest from a target's segments.
 *
 * The search splits the part's box into tiles, and drops each tile in which no
 * point can beat the best one found.  The distance to one segment is a convex
 * function, and so is the mean of two such; each is at least the distance to
 * the target, and is greatest at a corner of the part within the tile.  These
 * bounds stay tight along a sliver, however long and thin.
 */
#include "locate/reach.h"

#include <float.h>

#include "engine/probe.h"
#include "locate/nearest.h"

#define SLACK 1.008

/* What rounding may do to a distance, as a share of the coordinates' size. */
#define NOISE (2 * DBL_EPSILON)

/* All coordinates and distances in these are scaled. */
typedef struct Tile
{
	Box box;
	double bound; /* no point of the part in the box is farther */
	bool splits_x;
	double split;
} Tile;

typedef struct ReachSearch
{
	Host *host;
	Prepared *part;
	const Prepared *target;
	double scale;
	double best;

	/* Of the part within the current tile, and which of them are its own. */
	ARRAY(Vertex) corners;
	ARRAY(Vertex) vertices;
} ReachSearch;

static double
box_magnitude(Box box)
{
	return greater(greater(-box.xmin, box.xmax), greater(-box.ymin, box.ymax));
}

static bool
area_has(ReachSearch *search, Vertex point)
{
	return search->part->dimension == 2 &&
		   probe_vertex(search->host, search->part,
						vertex_scale(point, 1 / search->scale))
				   .depth != 0;
}

/* Narrows the range of a segment's parameter to where one coordinate fits. */
static void
clip_range(double from, double to, double low, double high, double range[2])
{
	if (from != to)
	{
		const double at_low = (low - from) / (to - from);
		const double at_high = (high - from) / (to - from);

		range[0] = greater(range[0], lesser(at_low, at_high));
		range[1] = lesser(range[1], greater(at_low, at_high));
	}
}

/* The segment's box meets the tile. */
static void
add_clipped(ReachSearch *search, Box box, const Vertex segment[2])
{
	const Vertex ends[] = {vertex_scale(segment[0], search->scale),
						   vertex_scale(segment[1], search->scale)};
	double range[] = {0, 1};

	clip_range(ends[0].x, ends[1].x, box.xmin, box.xmax, range);
	clip_range(ends[0].y, ends[1].y, box.ymin, box.ymax, range);
	for (int i = 0; i < 2 && range[0] <= range[1]; i++)
	{
		const double x = ends[0].x + range[i] * (ends[1].x - ends[0].x);
		const double y = ends[0].y + range[i] * (ends[1].y - ends[0].y);

		if (box_has(box, ends[i]))
		{
			*ARRAY_PUSH(search->host, search->vertices) = ends[i];
			*ARRAY_PUSH(search->host, search->corners) = ends[i];
		}
		else
			*ARRAY_PUSH(search->host, search->corners) =
				(Vertex){lesser(greater(x, box.xmin), box.xmax),
						 lesser(greater(y, box.ymin), box.ymax)};
	}
}

static void
gather_corners(ReachSearch *search, Box box)
{
	SegmentSearch segments;
	Segment segment;

	search->corners.count = 0;
	search->vertices.count = 0;
	segment_search(search->part, box_scale(box, 1 / search->scale), &segments);
	for (size_t step = 0; segment_next(&segments, &segment); step++)
	{
		host_poll_at(search->host, step);
		add_clipped(search, box, segment.ends);
	}
	for (int i = 0; i < 4; i++)
	{
		const Vertex corner = {i & 1 ? box.xmin : box.xmax,
							   i & 2 ? box.ymin : box.ymax};

		if (area_has(search, corner))
			*ARRAY_PUSH(search->host, search->corners) = corner;
	}
}

/* Takes note of a point of the part, and returns what is nearest to it. */
static Stroke
try_point(ReachSearch *search, Vertex point)
{
	const Stroke nearest =
		nearest_stroke(search->target, search->scale, point);

	search->best = greater(search->best, stroke_distance(nearest, point));
	return nearest;
}

/* The greatest mean distance from a corner to two strokes, and that corner. */
static double
farthest_corner(const ReachSearch *search, Stroke first, Stroke second,
				Vertex *corner)
{
	double farthest = -1;

	for (size_t i = 0; i < search->corners.count; i++)
	{
		const Vertex point = search->corners.items[i];
		const double sum =
			stroke_distance(first, point) + stroke_distance(second, point);

		if (sum > farthest)
		{
			farthest = sum;
			*corner = point;
		}
	}
	return farthest / 2;
}

/* Less what is only noise, which no split would take away. */
static double
bound_corners(ReachSearch *search, Box box, Vertex centre)
{
	const Stroke near =
		area_has(search, centre)
			? try_point(search, centre)
			: nearest_stroke(search->target, search->scale, centre);
	Vertex corner = centre;
	double bound = farthest_corner(search, near, near, &corner);
	const Stroke far = try_point(search, corner);

	if (bound > SLACK * search->best)
		bound = lesser(bound, farthest_corner(search, near, far, &corner));
	box = box_join(box, box_join(box_of_segment(near.from, near.to),
								 box_of_segment(far.from, far.to)));
	return bound - NOISE * box_magnitude(box);
}

/* A split at a vertex soon leaves tiles that only whole stretches cross. */
static void
choose_split(const ReachSearch *search, Tile *tile)
{
	const Box box = tile->box;
	const bool in_x = box.xmax - box.xmin >= box.ymax - box.ymin;
	const double low = in_x ? box.xmin : box.ymin;
	const double high = in_x ? box.xmax : box.ymax;
	const double middle = (low + high) / 2;
	double least_offset = INFINITY;

	tile->splits_x = in_x;
	tile->split = middle;
	for (size_t i = 0; i < search->vertices.count; i++)
	{
		const Vertex vertex = search->vertices.items[i];
		const double place = in_x ? vertex.x : vertex.y;

		if (low < place && place < high && fabs(place - middle) < least_offset)
		{
			least_offset = fabs(place - middle);
			tile->split = place;
		}
	}
	if (high - low <= NOISE * box_magnitude(box) + DBL_MIN)
		tile->bound = 0;
}

static Tile
survey(ReachSearch *search, Box box)
{
	Tile tile = {.box = EMPTY_BOX};
	Vertex sum = {0, 0};

	search->host->poll(search->host);
	gather_corners(search, box);
	if (search->corners.count == 0)
		return tile;
	for (size_t i = 0; i < search->corners.count; i++)
	{
		const Vertex corner = search->corners.items[i];

		tile.box = box_join(tile.box, box_of_vertex(corner));
		sum = (Vertex){sum.x + corner.x, sum.y + corner.y};
	}
	tile.bound =
		bound_corners(search, tile.box,
					  vertex_scale(sum, 1 / (double) search->corners.count));
	choose_split(search, &tile);
	return tile;
}

/* Depth first, so that a good point is found before its equals are split. */
static void
explore(ReachSearch *search, const Tile *tile)
{
	Box boxes[] = {tile->box, tile->box};
	Tile halves[2];
	int better;

	if (tile->bound <= SLACK * search->best)
		return;
	if (tile->splits_x)
		boxes[0].xmax = boxes[1].xmin = tile->split;
	else
		boxes[0].ymax = boxes[1].ymin = tile->split;
	for (int i = 0; i < 2; i++)
		halves[i] = survey(search, boxes[i]);

	better = halves[1].bound > halves[0].bound;
	explore(search, &halves[better]);
	explore(search, &halves[1 - better]);
}

double
reach_from(Host *host, Prepared *part, const Prepared *target)
{
	ReachSearch search = {host, part, target};
	int exponent;
	Tile whole;

	if (part->dimension < 0 || target->dimension < 0)
		return 0;
	frexp(box_magnitude(box_join(part->box, target->box)), &exponent);
	search.scale = ldexp(1, (int) -lesser(greater(exponent, -1000), 1000));

	for (uint32_t i = 0; i < part->mark_count; i++)
	{
		host_poll_at(host, i);
		try_point(&search, vertex_scale(part->marks[i].at, search.scale));
	}
	whole = survey(&search, box_scale(part->box, search.scale));
	explore(&search, &whole);

	host_release(host, search.corners.items);
	host_release(host, search.vertices.items);
	return search.best / search.scale;
}

double
reach_across(Host *host, Prepared *area)
{
	return 2 * reach_from(host, area, area);
}
