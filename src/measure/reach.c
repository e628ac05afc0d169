/*
 * reach.c
 *	  Finds the point of a part that is farthest from a target's segments.
 *
 * The search splits the part's box into tiles, and drops each tile in which no
 * point can beat the best one found.  The distance to one segment is a convex
 * function, and so is the mean of two such; each is at least the distance to
 * the target, and is greatest at a corner of the part within the tile.  These
 * bounds stay tight along a sliver, however long and thin.
 *
 * They do not for two slivers side by side, which no box would soon part.  So
 * once the part's segments all cross a tile from side to side, the lanes
 * between them are searched one by one.
 */
#include "measure/reach.h"

#include <float.h>

#include "relate/point_locator.h"
#include "measure/nearest.h"

#define SLACK 1.008

/* What rounding may do to a distance, as a share of the coordinates' size. */
#define NOISE (4 * DBL_EPSILON)

typedef enum Axis
{
	AXIS_X,
	AXIS_Y
} Axis;

/* All coordinates and distances in these are scaled. */
typedef struct Tile
{
	Box limits;
	double bound; /* no point of the part within them is farther */
	bool has_lanes;
	Axis axis; /* that the lanes run along, or else to split */
	double split;
} Tile;

/* A convex piece of the part, which may have no width: its corners in turn. */
typedef struct Lane
{
	Vertex corners[4];
	double bound;
} Lane;

typedef struct ReachSearch
{
	Host *host;
	Prepared *part;
	const Prepared *target;
	double scale;
	double best;

	/* Of the part within the current tile. */
	Box box;
	ARRAY(LineSegment) stretches;
	ARRAY(Vertex) corners;
	ARRAY(Vertex) vertices; /* the corners that are the part's own */
} ReachSearch;

static inline double
along(Axis axis, Vertex vertex)
{
	return axis == AXIS_X ? vertex.x : vertex.y;
}

static inline double
across(Axis axis, Vertex vertex)
{
	return axis == AXIS_X ? vertex.y : vertex.x;
}

static inline Vertex
vertex_on(Axis axis, double place, double offset)
{
	return axis == AXIS_X ? (Vertex){place, offset} : (Vertex){offset, place};
}

static inline Vertex
low_corner(Box box)
{
	return (Vertex){box.xmin, box.ymin};
}

static inline Vertex
high_corner(Box box)
{
	return (Vertex){box.xmax, box.ymax};
}

static inline Vertex
between(Vertex from, Vertex to, double share)
{
	return (Vertex){from.x + share * (to.x - from.x),
					from.y + share * (to.y - from.y)};
}

static double
extent(Axis axis, Box box)
{
	return along(axis, high_corner(box)) - along(axis, low_corner(box));
}

static bool
area_has(ReachSearch *search, Vertex point)
{
	return search->part->dimension == 2 &&
		   locate_vertex(search->host, search->part,
						 vertex_scale(point, 1 / search->scale))
				   .depth != 0;
}

/* Takes note of a point of the part, and returns what is nearest to it. */
static LineSegment
try_point(ReachSearch *search, Vertex point)
{
	const LineSegment nearest =
		nearest_segment(search->target, search->scale, point);

	search->best = greater(search->best, segment_distance(nearest, point));
	return nearest;
}

static bool
may_improve(const ReachSearch *search, double bound)
{
	return bound > SLACK * search->best;
}

/* A bound on the distances within some corners, and what gave it. */
typedef struct Estimate
{
	double bound;
	LineSegment near;
	Vertex corner;	 /* the farthest from near */
	LineSegment far; /* the nearest to that corner */
} Estimate;

/* The bound is less what is only noise, which no split would take away. */
static Estimate
estimate(ReachSearch *search, const Vertex *corners, size_t count,
		 LineSegment near)
{
	Estimate result = {-1, near};
	double greatest_sum = 0;
	Box box = box_of_segment(near.from, near.to);

	for (size_t i = 0; i < count; i++)
	{
		const double distance = segment_distance(near, corners[i]);

		box = box_union(box, box_of_vertex(corners[i]));
		if (distance > result.bound)
		{
			result.bound = distance;
			result.corner = corners[i];
		}
	}
	result.far = try_point(search, result.corner);
	if (!may_improve(search, result.bound))
		return result;

	for (size_t i = 0; i < count; i++)
		greatest_sum = greater(greatest_sum,
							   segment_distance(near, corners[i]) +
								   segment_distance(result.far, corners[i]));
	box = box_union(box, box_of_segment(result.far.from, result.far.to));
	result.bound =
		lesser(result.bound, greatest_sum / 2) - NOISE * box_magnitude(box);
	return result;
}

static Vertex
lane_centre(const Lane *lane)
{
	return between(between(lane->corners[0], lane->corners[1], 0.5),
				   between(lane->corners[2], lane->corners[3], 0.5), 0.5);
}

static double
lead(const Estimate *found, Vertex point)
{
	return segment_distance(found->near, point) -
		   segment_distance(found->far, point);
}

static void
survey_lane(ReachSearch *search, Lane *lane)
{
	const Vertex centre = lane_centre(lane);
	const Estimate found =
		estimate(search, lane->corners, 4, try_point(search, centre));

	search->host->poll(search->host);
	lane->bound = found.bound;

	/* The mean is attained where both are equally far, so try there. */
	if (may_improve(search, lane->bound))
	{
		const double before = lead(&found, centre);
		const double after = lead(&found, found.corner);

		if (before < 0 && after > 0)
			try_point(search, between(centre, found.corner,
									  before / (before - after)));
	}
}

static double
side_length(const Lane *lane, int side)
{
	const Vertex from = lane->corners[side];
	const Vertex to = lane->corners[(side + 1) % 4];

	return fabs(to.x - from.x) + fabs(to.y - from.y);
}

/* Halves a side, and the one opposite. */
static void
halve_lane(ReachSearch *search, const Lane *lane, int side, Lane halves[2])
{
	halves[0] = halves[1] = *lane;
	for (int i = 0; i < 2; i++)
	{
		const int from = (side + 2 * i) % 4;
		const int to = (from + 1) % 4;

		halves[i].corners[to] = halves[1 - i].corners[from] =
			between(lane->corners[from], lane->corners[to], 0.5);
	}
	for (int i = 0; i < 2; i++)
		survey_lane(search, &halves[i]);
}

static bool
are_barely_tighter(const ReachSearch *search, const Lane halves[2],
				   const Lane *lane)
{
	const double lower = lesser(halves[0].bound, halves[1].bound);

	return may_improve(search, lower) &&
		   lower - search->best > 0.9 * (lane->bound - search->best);
}

static void
explore_lane(ReachSearch *search, const Lane *lane)
{
	const double noise =
		NOISE * box_magnitude(box_of_vertex(lane->corners[0])) + DBL_MIN;
	Lane halves[2];
	int longest = 0;
	int better;
	double width;

	if (!may_improve(search, lane->bound))
		return;
	for (int side = 1; side < 4; side++)
	{
		if (side_length(lane, side) > side_length(lane, longest))
			longest = side;
	}
	if (side_length(lane, longest) <= noise)
		return;
	halve_lane(search, lane, longest, halves);

	/* Segments that run along inside the lane are parted only lengthwise. */
	width = greater(side_length(lane, (longest + 1) % 4),
					side_length(lane, (longest + 3) % 4));
	if (are_barely_tighter(search, halves, lane) &&
		width > greater(noise, (SLACK - 1) / 2 * search->best))
		halve_lane(search, lane, longest + 1, halves);

	better = halves[1].bound > halves[0].bound;
	explore_lane(search, &halves[better]);
	explore_lane(search, &halves[1 - better]);
}

static Lane
lane_between(LineSegment first, LineSegment second)
{
	return (Lane){{first.from, first.to, second.to, second.from}};
}

static void
search_lane(ReachSearch *search, Lane lane)
{
	survey_lane(search, &lane);
	explore_lane(search, &lane);
}

/* Moves a point of the segment along it, into the range of one coordinate. */
static Vertex
slide_into(LineSegment segment, Axis axis, Box limits, Vertex point)
{
	const double start = along(axis, segment.from);
	const double length = along(axis, segment.to) - start;
	const double place =
		lesser(greater(along(axis, point), along(axis, low_corner(limits))),
			   along(axis, high_corner(limits)));

	if (place == along(axis, point) || length == 0)
		return vertex_on(axis, place, across(axis, point));
	return vertex_on(axis, place,
					 across(axis, between(segment.from, segment.to,
										  (place - start) / length)));
}

static void
add_clipped(ReachSearch *search, Box limits, const Vertex vertices[2])
{
	const LineSegment segment = {vertex_scale(vertices[0], search->scale),
								 vertex_scale(vertices[1], search->scale)};
	Vertex ends[] = {segment.from, segment.to};

	for (Axis axis = AXIS_X; axis <= AXIS_Y; axis++)
	{
		const double first = along(axis, ends[0]);
		const double second = along(axis, ends[1]);

		if (greater(first, second) < along(axis, low_corner(limits)) ||
			lesser(first, second) > along(axis, high_corner(limits)))
			return;
		for (int i = 0; i < 2; i++)
			ends[i] = slide_into(segment, axis, limits, ends[i]);
	}

	for (int i = 0; i < 2; i++)
	{
		ends[i].x = lesser(greater(ends[i].x, limits.xmin), limits.xmax);
		*ARRAY_PUSH(search->host, search->corners) = ends[i];
		if (vertex_equal(ends[i], i == 0 ? segment.from : segment.to))
			*ARRAY_PUSH(search->host, search->vertices) = ends[i];
	}
	if (!vertex_equal(ends[0], ends[1]))
		*ARRAY_PUSH(search->host, search->stretches) =
			(LineSegment){ends[0], ends[1]};
}

/* With room for the coordinates that scaling has made underflow. */
static Box
unscaled_window(const ReachSearch *search, Box box)
{
	const Box wider = {box.xmin - DBL_MIN, box.ymin - DBL_MIN,
					   box.xmax + DBL_MIN, box.ymax + DBL_MIN};

	return box_scale(wider, 1 / search->scale);
}

static void
gather(ReachSearch *search, Box limits)
{
	SegmentSearch segments;
	Segment segment;

	search->stretches.count = 0;
	search->corners.count = 0;
	search->vertices.count = 0;
	segment_search(search->part, unscaled_window(search, limits), &segments);
	for (size_t step = 0; segment_next(&segments, &segment); step++)
	{
		host_poll_at(search->host, step);
		add_clipped(search, limits, segment.ends);
	}
	for (int i = 0; i < 4; i++)
	{
		const Vertex corner = {i & 1 ? limits.xmin : limits.xmax,
							   i & 2 ? limits.ymin : limits.ymax};

		if (area_has(search, corner))
			*ARRAY_PUSH(search->host, search->corners) = corner;
	}

	search->box = EMPTY_BOX;
	for (size_t i = 0; i < search->corners.count; i++)
		search->box =
			box_union(search->box, box_of_vertex(search->corners.items[i]));
}

/* Whether each stretch runs from end to end of the box, or along an end. */
static bool
forms_lanes(const ReachSearch *search, Axis axis)
{
	const double low = along(axis, low_corner(search->box));
	const double high = along(axis, high_corner(search->box));

	for (size_t i = 0; i < search->stretches.count; i++)
	{
		const double from = along(axis, search->stretches.items[i].from);
		const double to = along(axis, search->stretches.items[i].to);

		if ((from != low && from != high) || (to != low && to != high))
			return false;
	}
	return true;
}

static int
compare_offsets(const void *a, const void *b, void *context)
{
	const Axis axis = *(const Axis *) context;
	const LineSegment *first = a;
	const LineSegment *second = b;
	const double difference =
		(across(axis, first->from) - across(axis, second->from)) +
		(across(axis, first->to) - across(axis, second->to));

	return (difference > 0) - (difference < 0);
}

/* The side of the gathered box that runs along the axis at an offset. */
static LineSegment
box_side(const ReachSearch *search, Axis axis, Vertex corner)
{
	const double offset = across(axis, corner);

	return (LineSegment){
		vertex_on(axis, along(axis, low_corner(search->box)), offset),
		vertex_on(axis, along(axis, high_corner(search->box)), offset)};
}

static void
explore_lanes(ReachSearch *search, Axis axis)
{
	LineSegment *stretches = search->stretches.items;
	LineSegment below = box_side(search, axis, low_corner(search->box));
	size_t count = 0;

	for (size_t i = 0; i < search->stretches.count; i++)
	{
		const LineSegment stretch = stretches[i];

		/* An area may be too thin for any point to be found in it. */
		search_lane(search, lane_between(stretch, stretch));
		if (along(axis, stretch.from) < along(axis, stretch.to))
			stretches[count++] = stretch;
		else if (along(axis, stretch.from) > along(axis, stretch.to))
			stretches[count++] = (LineSegment){stretch.to, stretch.from};
	}
	search->stretches.count = count;
	ARRAY_SORT(search->host, search->stretches, compare_offsets, &axis);

	for (size_t i = 0; i <= count; i++)
	{
		const LineSegment above =
			i < count ? stretches[i]
					  : box_side(search, axis, high_corner(search->box));
		const Lane lane = lane_between(below, above);

		if (area_has(search, lane_centre(&lane)))
			search_lane(search, lane);
		below = above;
	}
}

/* A split at a vertex soon leaves tiles that only whole stretches cross. */
static void
choose_split(const ReachSearch *search, Tile *tile)
{
	const Box box = search->box;
	const Axis axis = tile->axis;
	const double low = along(axis, low_corner(box));
	const double high = along(axis, high_corner(box));
	const double middle = (low + high) / 2;
	double least_offset = INFINITY;

	tile->split = middle;
	for (size_t i = 0; i < search->vertices.count; i++)
	{
		const double place = along(axis, search->vertices.items[i]);

		if (low < place && place < high && fabs(place - middle) < least_offset)
		{
			least_offset = fabs(place - middle);
			tile->split = place;
		}
	}
	if (high - low <= NOISE * box_magnitude(box) + DBL_MIN)
		tile->bound = 0;
}

/*
 * Lanes across a thin box would be skewed, which halving does not mend.  But
 * those of a diagonal sliver run along the shorter axis of a near square.
 */
static void
choose_division(const ReachSearch *search, Tile *tile)
{
	const Box box = search->box;
	const bool is_wide = extent(AXIS_X, box) >= extent(AXIS_Y, box);
	const Axis longer = is_wide ? AXIS_X : AXIS_Y;
	const Axis shorter = is_wide ? AXIS_Y : AXIS_X;

	tile->axis = longer;
	if (forms_lanes(search, longer))
		tile->has_lanes = true;
	else if (2 * extent(shorter, box) >= extent(longer, box) &&
			 forms_lanes(search, shorter))
	{
		tile->axis = shorter;
		tile->has_lanes = true;
	}
	else
		choose_split(search, tile);
}

static Tile
survey(ReachSearch *search, Box limits)
{
	Tile tile = {limits};
	Vertex centre = {0, 0};

	search->host->poll(search->host);
	gather(search, limits);
	if (search->corners.count == 0)
		return tile;
	for (size_t i = 0; i < search->corners.count; i++)
		centre = (Vertex){centre.x + search->corners.items[i].x,
						  centre.y + search->corners.items[i].y};
	centre = vertex_scale(centre, 1 / (double) search->corners.count);

	tile.bound =
		estimate(search, search->corners.items, search->corners.count,
				 area_has(search, centre)
					 ? try_point(search, centre)
					 : nearest_segment(search->target, search->scale, centre))
			.bound;
	if (!may_improve(search, tile.bound))
		return tile;

	choose_division(search, &tile);
	return tile;
}

/* Depth first, so that a good point is found before its equals are split. */
static void
explore(ReachSearch *search, const Tile *tile)
{
	Box limits[] = {tile->limits, tile->limits};
	Tile halves[2];
	int better;

	if (!may_improve(search, tile->bound))
		return;
	if (tile->has_lanes)
	{
		gather(search, tile->limits);
		explore_lanes(search, tile->axis);
		return;
	}

	if (tile->axis == AXIS_X)
		limits[0].xmax = limits[1].xmin = tile->split;
	else
		limits[0].ymax = limits[1].ymin = tile->split;
	for (int i = 0; i < 2; i++)
		halves[i] = survey(search, limits[i]);

	better = halves[1].bound > halves[0].bound;
	explore(search, &halves[better]);
	explore(search, &halves[1 - better]);
}

double
directed_hausdorff(Host *host, Prepared *part, const Prepared *target)
{
	ReachSearch search = {host, part, target};
	int exponent;
	Tile whole;

	if (part->dimension < 0 || target->dimension < 0)
		return 0;
	frexp(box_magnitude(box_union(part->box, target->box)), &exponent);
	search.scale = ldexp(1, (int) -lesser(greater(exponent, -1000), 1000));

	for (uint32_t i = 0; i < part->point_count; i++)
	{
		host_poll_at(host, i);
		try_point(&search, vertex_scale(part->points[i].at, search.scale));
	}
	whole = survey(&search, box_scale(part->box, search.scale));
	explore(&search, &whole);

	host_release(host, search.stretches.items);
	host_release(host, search.corners.items);
	host_release(host, search.vertices.items);
	return search.best / search.scale;
}

double
inscribed_circle_diameter(Host *host, Prepared *area)
{
	return 2 * directed_hausdorff(host, area, area);
}
