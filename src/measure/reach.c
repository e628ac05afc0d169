/*
 * reach.c
 *	  The directed Hausdorff distance, by branch and bound over tiles, as in
 *	  JTS's MaximumInscribedCircle.
 *
 * The search splits the part's box into tiles, and drops each tile in which no
 * point can beat the best one found.  Two slivers side by side would take very
 * many tiles to separate.  So once the part's segments all cross a tile from
 * side to side, the trapezoids between them are searched one by one.
 */
#include "measure/reach.h"

#include "measure/clipped_shape.h"
#include "measure/trapezoid_search.h"

/* All coordinates and distances in a tile are scaled. */
typedef struct Tile
{
	Box limits;
	double bound; /* no point of the part within them is farther */
	bool has_trapezoids;
	Axis axis; /* that the trapezoids run along, or else to split */
	double split;
} Tile;

typedef struct ReachSearch
{
	HausdorffSearch distance;
	ClippedShape part; /* within the current tile */
} ReachSearch;

static double
extent(Axis axis, Box box)
{
	return along(axis, high_corner(box)) - along(axis, low_corner(box));
}

/* Whether each segment runs from end to end of the box, or along an end. */
static bool
forms_trapezoids(const ReachSearch *search, Axis axis)
{
	const double low = along(axis, low_corner(search->part.box));
	const double high = along(axis, high_corner(search->part.box));

	for (size_t i = 0; i < search->part.segments.count; i++)
	{
		const double from = along(axis, search->part.segments.items[i].from);
		const double to = along(axis, search->part.segments.items[i].to);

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

/* The side of the clipped part's box that runs along the axis at an offset. */
static LineSegment
box_side(const ReachSearch *search, Axis axis, Vertex corner)
{
	const double offset = across(axis, corner);

	return (LineSegment){
		vertex_on(axis, along(axis, low_corner(search->part.box)), offset),
		vertex_on(axis, along(axis, high_corner(search->part.box)), offset)};
}

static void
explore_trapezoids(ReachSearch *search, Axis axis)
{
	LineSegment *segments = search->part.segments.items;
	LineSegment below = box_side(search, axis, low_corner(search->part.box));
	size_t count = 0;

	for (size_t i = 0; i < search->part.segments.count; i++)
	{
		const LineSegment segment = segments[i];

		/* An area may be too thin for any point to be found in it. */
		search_trapezoid(&search->distance,
						 trapezoid_between(segment, segment));
		if (along(axis, segment.from) < along(axis, segment.to))
			segments[count++] = segment;
		else if (along(axis, segment.from) > along(axis, segment.to))
			segments[count++] = (LineSegment){segment.to, segment.from};
	}
	search->part.segments.count = count;
	ARRAY_SORT(search->distance.host, search->part.segments, compare_offsets,
			   &axis);

	for (size_t i = 0; i <= count; i++)
	{
		const LineSegment above =
			i < count ? segments[i]
					  : box_side(search, axis, high_corner(search->part.box));
		const Trapezoid trapezoid = trapezoid_between(below, above);

		if (clipped_area_has(&search->part, trapezoid_centre(&trapezoid)))
			search_trapezoid(&search->distance, trapezoid);
		below = above;
	}
}

/* A split at a vertex soon leaves tiles that only whole segments cross. */
static void
choose_split(const ReachSearch *search, Tile *tile)
{
	const Box box = search->part.box;
	const Axis axis = tile->axis;
	const double low = along(axis, low_corner(box));
	const double high = along(axis, high_corner(box));
	const double middle = (low + high) / 2;
	double least_offset = INFINITY;

	tile->split = middle;
	for (size_t i = 0; i < search->part.vertices.count; i++)
	{
		const double place = along(axis, search->part.vertices.items[i]);

		if (low < place && place < high && fabs(place - middle) < least_offset)
		{
			least_offset = fabs(place - middle);
			tile->split = place;
		}
	}
	if (high - low <= REACH_NOISE * box_magnitude(box) + DBL_MIN)
		tile->bound = 0;
}

/*
 * Trapezoids across a thin box would be skewed, which halving does not mend.
 * But those of a diagonal sliver run along the shorter axis of a near square.
 */
static void
choose_division(const ReachSearch *search, Tile *tile)
{
	const Box box = search->part.box;
	const bool is_wide = extent(AXIS_X, box) >= extent(AXIS_Y, box);
	const Axis longer = is_wide ? AXIS_X : AXIS_Y;
	const Axis shorter = is_wide ? AXIS_Y : AXIS_X;

	tile->axis = longer;
	if (forms_trapezoids(search, longer))
		tile->has_trapezoids = true;
	else if (2 * extent(shorter, box) >= extent(longer, box) &&
			 forms_trapezoids(search, shorter))
	{
		tile->axis = shorter;
		tile->has_trapezoids = true;
	}
	else
		choose_split(search, tile);
}

static Tile
bound_tile(ReachSearch *search, Box limits)
{
	Tile tile = {limits};
	Vertex centre = {0, 0};

	search->distance.host->poll(search->distance.host);
	clip_shape(&search->part, limits);
	if (search->part.corners.count == 0)
		return tile;
	for (size_t i = 0; i < search->part.corners.count; i++)
		centre = (Vertex){centre.x + search->part.corners.items[i].x,
						  centre.y + search->part.corners.items[i].y};
	centre = vertex_scale(centre, 1 / (double) search->part.corners.count);

	tile.bound =
		hausdorff_bound(&search->distance, search->part.corners.items,
						search->part.corners.count,
						clipped_area_has(&search->part, centre)
							? hausdorff_try_point(&search->distance, centre)
							: nearest_segment(search->distance.target,
											  search->distance.scale, centre))
			.bound;
	if (!hausdorff_may_improve(&search->distance, tile.bound))
		return tile;

	choose_division(search, &tile);
	return tile;
}

/* Depth first, so that an early good point prunes the other tiles. */
static void
explore_tile(ReachSearch *search, const Tile *tile)
{
	Box limits[] = {tile->limits, tile->limits};
	Tile halves[2];
	int better;

	if (!hausdorff_may_improve(&search->distance, tile->bound))
		return;
	if (tile->has_trapezoids)
	{
		clip_shape(&search->part, tile->limits);
		explore_trapezoids(search, tile->axis);
		return;
	}

	if (tile->axis == AXIS_X)
		limits[0].xmax = limits[1].xmin = tile->split;
	else
		limits[0].ymax = limits[1].ymin = tile->split;
	for (int i = 0; i < 2; i++)
		halves[i] = bound_tile(search, limits[i]);

	better = halves[1].bound > halves[0].bound;
	explore_tile(search, &halves[better]);
	explore_tile(search, &halves[1 - better]);
}

double
directed_hausdorff(Host *host, Prepared *part, const Prepared *target)
{
	ReachSearch search = {{host, target}, {host, part}};
	double scale;
	Tile whole;

	if (part->dimension < 0 || target->dimension < 0)
		return 0;
	scale = scale_for_box(box_union(part->box, target->box));
	search.distance.scale = search.part.scale = scale;

	for (uint32_t i = 0; i < part->point_count; i++)
	{
		host_poll_at(host, i);
		hausdorff_try_point(&search.distance,
							vertex_scale(part->points[i].at, scale));
	}
	whole = bound_tile(&search, box_scale(part->box, scale));
	explore_tile(&search, &whole);

	clipped_shape_free(&search.part);
	return search.distance.best / scale;
}

double
inscribed_circle_diameter(Host *host, Prepared *area)
{
	return 2 * directed_hausdorff(host, area, area);
}
