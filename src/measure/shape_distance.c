/*
 * shape_distance.c
 *	  The distance between two shapes, by branch and bound.
 *
 * Shapes that do not meet are nearest at a vertex of one.  A few vertices each
 * search the other shape; many are searched for in both trees together.  Pairs
 * are compared in floating point, and only the nearest is measured exactly.
 */
#include "measure/shape_distance.h"

#include "index/nearest_first.h"
#include "prepared/facet_distance.h"
#include "relate/relate.h"

/* A shape with no more runs and points than these has few vertices. */
#define FEW_RUNS 2
#define FEW_POINTS 8

/* A shape with more vertices is quicker to measure once it is prepared. */
#define FEW_VERTICES 40

/* Beyond this, a product of three coordinates could overflow. */
#define MODERATE_MAGNITUDE 0x1p200

/* Consecutive vertices; or with no segments, a point. */
typedef struct Polyline
{
	const Vertex *vertices;
	uint32_t segments;
} Polyline;

typedef struct PairScan
{
	double least; /* the exact distance so far */

	/* Bounds on the squared distances of the nearest pair, and of the next. */
	double first;
	double second;
	const Vertex *from;
	const Vertex *to;
	const Vertex *vertex;
} PairScan;

/*
 * Ranks the pair; or if it is to be settled, measures it unless it is too far.
 */
static inline void
offer_pair(PairScan *scan, bool settles, double square, const Vertex *from,
		   const Vertex *to, const Vertex *vertex)
{
	if (settles)
	{
		if (square <= squared_limit(scan->least))
			scan->least = lesser(scan->least,
								 least_segment_distance(*from, *to, *vertex));
		return;
	}
	scan->second = lesser(scan->second, greater(square, scan->first));
	if (square < scan->first)
	{
		scan->first = square;
		scan->from = from;
		scan->to = to;
		scan->vertex = vertex;
	}
}

/* Offers the segments on which the vertex may have its foot. */
static inline __attribute__((always_inline)) void
offer_segments(PairScan *scan, bool settles, const Vertex *vertex,
			   Polyline line)
{
	for (const Vertex *v = line.vertices; v < line.vertices + line.segments;
		 v++)
	{
		const Vertex along = {v[1].x - v->x, v[1].y - v->y};
		const Vertex offset = {vertex->x - v->x, vertex->y - v->y};
		const double length = along.x * along.x + along.y * along.y;
		const double dot = along.x * offset.x + along.y * offset.y;
		const double margin =
			FILTER_MARGIN * (length + squared_distance(*vertex, *v)) +
			FILTER_FLOOR;

		if (fabs(2 * dot - length) < length + 2 * margin)
		{
			const double left = along.x * offset.y;
			const double right = along.y * offset.x;
			const double cross = greater(
				fabs(left - right) - 0x1p-50 * (fabs(left) + fabs(right)), 0);

			offer_pair(scan, settles,
					   length > FILTER_FLOOR ? cross / length * cross : 0, v,
					   v + 1, vertex);
		}
	}
}

/* A ring's first vertex is left out, since it is also the last. */
static inline const Vertex *
first_vertex(Polyline line)
{
	return line.vertices +
		   (line.segments > 0 &&
			vertex_equal(line.vertices[0], line.vertices[line.segments]));
}

static inline __attribute__((always_inline)) void
offer_all_pairs(PairScan *scan, bool settles, Polyline a, Polyline b)
{
	const Vertex *b_first = first_vertex(b);

	for (const Vertex *v = first_vertex(a); v <= a.vertices + a.segments; v++)
	{
		for (const Vertex *w = b_first; w <= b.vertices + b.segments; w++)
			offer_pair(scan, settles, squared_distance(*v, *w), w, w, v);
		offer_segments(scan, settles, v, b);
	}
	for (const Vertex *w = b_first;
		 a.segments > 0 && w <= b.vertices + b.segments; w++)
		offer_segments(scan, settles, w, a);
}

/*
 * The distance of lines that do not cross, if it is less.  Both are moderate.
 */
static double
lower_between(Polyline a, Polyline b, double least)
{
	PairScan scan = {least, INFINITY, INFINITY};

	offer_all_pairs(&scan, false, a, b);
	if (scan.vertex == NULL || scan.first > squared_limit(least))
		return least;
	offer_pair(&scan, true, scan.first, scan.from, scan.to, scan.vertex);
	if (scan.second <= squared_limit(scan.least))
		offer_all_pairs(&scan, true, a, b);
	return scan.least;
}

static inline double
squared_gap(void *context, Box box, uint32_t first, uint32_t last)
{
	const Vertex gap = box_gap(box, *(const Vertex *) context);

	return gap.x * gap.x + gap.y * gap.y;
}

/* The distance from the vertex to the shape's facets, if that is less. */
static double
lower_from_vertex(Host *host, Vertex vertex, const Prepared *shape,
				  double least)
{
	const Polyline point = {&vertex, 0};
	NearestBoxSearch runs;
	uint32_t item;

	for (uint32_t i = 0;
		 !box_is_empty(shape->point_box) && i < shape->point_count; i++)
		least =
			lower_between(point, (Polyline){&shape->points[i].at, 0}, least);
	boxtree_nearest_search(&shape->tree, &runs);
	for (size_t step = 0; boxtree_nearest_next(&runs, squared_limit(least),
											   squared_gap, &vertex, &item);
		 step++)
	{
		const Run *run = &shape->runs[item];

		host_poll_at(host, step);
		least = lower_between(point, (Polyline){run->vertices, run->segments},
							  least);
	}
	return least;
}

static double
lower_from_points(Host *host, const Prepared *points, const Prepared *to,
				  double least)
{
	for (uint32_t i = 0; i < points->point_count; i++)
		least = lower_from_vertex(host, points->points[i].at, to, least);
	return least;
}

/* For shapes that have no point members. */
static double
lower_between_chains(const Prepared *a, const Prepared *b, double least)
{
	for (const Chain *p = a->chains; p < a->chains + a->chain_count; p++)
	{
		for (const Chain *q = b->chains; q < b->chains + b->chain_count; q++)
			least = lower_between((Polyline){p->vertices, p->segments},
								  (Polyline){q->vertices, q->segments}, least);
	}
	return least;
}

static inline bool
has_few_points(const Prepared *shape)
{
	return shape->point_count <= FEW_POINTS || box_is_empty(shape->point_box);
}

/* Of a distance once found, only what is strictly less is of interest. */
static bool
lower_distance(FacetVisitor *visitor, Vertex vertex, const Facet *facet)
{
	double *least = visitor->context;

	*least = least_segment_distance(facet->ends[0], facet->ends[1], vertex);
	visitor->distance = nextafter(*least, 0);
	return true;
}

static double
facet_distance(Host *host, Prepared *a, Prepared *b, double limit)
{
	double least = limit < INFINITY ? nextafter(limit, INFINITY) : limit;
	FacetVisitor visitor = {lower_distance, &least, lesser(limit, DBL_MAX)};
	const bool can_scan =
		has_few_points(a) && has_few_points(b) &&
		box_magnitude(box_union(a->box, b->box)) <= MODERATE_MAGNITUDE;

	if (can_scan && a->dimension == 0)
		least = lower_from_points(host, a, b, least);
	else if (can_scan && b->dimension == 0)
		least = lower_from_points(host, b, a, least);
	else if (can_scan && a->tree.count <= FEW_RUNS &&
			 b->tree.count <= FEW_RUNS &&
			 box_is_empty(box_union(a->point_box, b->point_box)))
		least = lower_between_chains(a, b, least);
	else
		visit_near_pairs(host, a, b, &visitor);
	return least <= limit ? least : INFINITY;
}

double
shapes_distance(Host *host, Prepared *a, Prepared *b, double limit)
{
	if (box_intersects(a->box, b->box) && relate_intersects(host, a, b))
		return 0;
	return facet_distance(host, a, b, limit);
}

/* False unless it is a point, or a line or a ring that is plainly sound. */
static inline bool
read_polyline(const Shape *shape, Polyline *line, Box *box)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;
	const Vertex *v;
	double sum = 0;

	if (shape->geodetic || shape->stride != 2 || shape->type > SHAPE_POLYGON ||
		!shape_next(&cursor, &element) || cursor.next != shape->end ||
		element.vertex_count > FEW_VERTICES ||
		element.vertex_count < (shape->type == SHAPE_POLYGON	  ? 4
								: shape->type == SHAPE_LINESTRING ? 2
																  : 1))
		return false;
	v = (const Vertex *) element.ordinates;
	*line = (Polyline){v, (uint32_t) element.vertex_count - 1};
	*box = EMPTY_BOX;
	for (uint32_t i = 0; i <= line->segments; i++)
	{
		*box = box_union(*box, box_of_vertex(v[i]));
		sum += fabs(v[i].x) + fabs(v[i].y);
	}
	if (!(sum < MODERATE_MAGNITUDE) ||
		(line->segments > 0 && vertex_equal(v[0], v[1])))
		return false;
	return shape->type != SHAPE_POLYGON ||
		   (element.count == 1 && vertex_equal(v[0], v[line->segments]) &&
			!vertex_equal(v[2], v[0]) && !vertex_equal(v[2], v[1]));
}

bool
small_shapes_distance(const Shape *a, const Shape *b, double *distance)
{
	Polyline lines[2];
	Box boxes[2];

	if (a->srid != b->srid || !read_polyline(a, &lines[0], &boxes[0]) ||
		!read_polyline(b, &lines[1], &boxes[1]))
		return false;

	/*
	 * Only a point against a point or a line needs no test for intersection.
	 */
	if (box_intersects(boxes[0], boxes[1]) &&
		a->type + b->type > SHAPE_POINT + SHAPE_LINESTRING)
		return false;
	*distance =
		lines[0].segments + lines[1].segments == 0
			? least_vertex_distance(lines[0].vertices[0], lines[1].vertices[0])
			: lower_between(lines[0], lines[1], INFINITY);
	return true;
}
