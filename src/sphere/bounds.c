/*
 * bounds.c
 *	  Boxes in longitude and latitude around shapes on the sphere.
 *
 * Measuring also finds what has no meaning on a sphere.  It needs trigonometry
 * only for long edges, and for rings that go half way round the globe.
 */
#include "sphere/bounds.h"

#include "geometry/linearize.h"
#include "geometry/wgs84.h"
#include "sphere/vector.h"

/* Up to this many degrees of longitude, an edge's bulge is only estimated. */
#define SHORT_EDGE_SPAN 2.0

/* Steradians by which a ring must miss halving the sphere: 4,000 m^2. */
#define HALVING_MARGIN 1e-10

/* Web maps end at 85.05 degrees, so an edge beyond this stands for a pole. */
#define POLAR_LATITUDE 85

/* A point, a line or a ring. */
typedef struct VertexList
{
	const Shape *shape;
	const double *ordinates;
	size_t count;
	size_t vertices_before; /* in the whole shape */
	bool is_ring;
} VertexList;

/* The index may be the count, which closes a ring. */
static inline Vertex
list_vertex(const VertexList *list, size_t index)
{
	return normalize_degrees(shape_vertex(list->shape, list->ordinates,
										  index < list->count ? index : 0));
}

static bool
fail_at_vertex(const VertexList *list, size_t index, ShapeErrorKind kind,
			   ShapeError *fault)
{
	*fault = (ShapeError){kind, list->vertices_before + index + 1,
						  shape_vertex(list->shape, list->ordinates, index)};
	return false;
}

/* Adds the latitude at which an arc turns, if it does between its ends. */
static Box
cover_bulge(Box box, Vector from, Vector to)
{
	const Vector normal = arc_normal(from, to);
	const double highest =
		atan2(hypot(normal.x, normal.y), fabs(normal.z)) / ONE_DEGREE;

	if (arc_spans(from, to, normal, (Vector){0, 0, 1}))
		box.ymax = greater(box.ymax, highest);
	if (arc_spans(from, to, normal, (Vector){0, 0, -1}))
		box.ymin = lesser(box.ymin, -highest);
	return box;
}

/* False if the ends are antipodes. */
static inline bool
measure_edge(Vertex from, Vertex to, Box *box)
{
	const double span = fabs(to.x - from.x);
	Vector ends[2];

	*box = box_of_segment(from, to);
	if (span <= SHORT_EDGE_SPAN && box->ymax - box->ymin < 90)
	{
		/* An arc bulges most at latitude 45, by about span^2 / 16 radians. */
		const double bulge = span * span * (ONE_DEGREE / 15);

		box->ymin -= box->ymin < 0 ? bulge : 0;
		box->ymax += box->ymax > 0 ? bulge : 0;
		return true;
	}

	ends[0] = vector_of_degrees(from);
	ends[1] = vector_of_degrees(to);
	*box = cover_bulge(*box, ends[0], ends[1]);
	if (span >= 180)
	{
		box->xmin = -180;
		box->xmax = 180;
	}
	return vector_length(vector_add(ends[0], ends[1])) * EARTH_RADIUS >
		   SPHERE_LEAST_SNAP;
}

/* Whether they are on one meridian, of which the poles are part. */
static bool
share_meridian(Vertex a, Vertex b)
{
	return fabs(a.y) == 90 || fabs(b.y) == 90 ||
		   fabs(remainder(a.x - b.x, 360)) < 1e-9;
}

/* The next vertex that is another point; or this one, if there is none. */
static Vertex
next_distinct_vertex(const VertexList *list, size_t index, bool forward)
{
	const Vertex start = list_vertex(list, index);

	for (size_t steps = list->is_ring ? list->count
						: forward	  ? list->count - 1 - index
									  : index;
		 steps > 0; steps--)
	{
		Vertex at;

		index = (forward ? index + 1 : index + list->count - 1) % list->count;
		at = list_vertex(list, index);
		if (at.y != start.y || !share_meridian(at, start))
			return at;
	}
	return start;
}

/*
 * On a flat map, an edge from longitude -180 to 180 runs along a parallel.  On
 * the sphere it has no length.  That is harmless where a line or a ring
 * crosses the antimeridian, and where a ring was slit to a pole.  But if the
 * path comes and goes along the meridian, or does nothing else, the parallel
 * was meant.
 */
static bool
check_full_turns(Host *host, const VertexList *list, ShapeError *fault)
{
	size_t first_turn = SIZE_MAX;
	bool leaves_meridian = false;
	bool is_new_place = true;
	Vertex meridian = {0, 90};

	for (size_t i = 0; i < list->count; i++)
	{
		const size_t next = i + 1 < list->count ? i + 1
							: list->is_ring		? 0
												: i;
		const Vertex at = list_vertex(list, i);
		const Vertex to = list_vertex(list, next);
		const bool stays = at.y == to.y && share_meridian(at, to);
		const bool is_turn =
			stays &&
			fabs(shape_vertex(list->shape, list->ordinates, i).x -
				 shape_vertex(list->shape, list->ordinates, next).x) > 359;

		host_poll_at(host, i);
		leaves_meridian |= !share_meridian(meridian, at);
		meridian = fabs(meridian.y) == 90 ? at : meridian;
		if (is_turn && is_new_place)
		{
			const Vertex before = next_distinct_vertex(list, i, false);
			const Vertex after = next_distinct_vertex(list, i, true);
			const double turns_back = (before.y - at.y) * (after.y - at.y);

			first_turn = first_turn < i ? first_turn : i;
			if (fabs(at.y) < POLAR_LATITUDE && share_meridian(before, at) &&
				share_meridian(after, at) &&
				(turns_back > 0 || (before.y == at.y && after.y == at.y)))
				return fail_at_vertex(list, i, SHAPE_ERROR_FULL_TURN_EDGE,
									  fault);
		}
		is_new_place = !stays || (is_new_place && !is_turn);
	}
	return first_turn == SIZE_MAX || leaves_meridian || !list->is_ring ||
		   fail_at_vertex(list, first_turn, SHAPE_ERROR_FULL_TURN_EDGE, fault);
}

static double
list_area(Host *host, const VertexList *ring, Vector apex)
{
	Vector from = vector_of_degrees(list_vertex(ring, 0));
	double area = 0;

	for (size_t i = 1; i <= ring->count; i++)
	{
		const Vector to = vector_of_degrees(list_vertex(ring, i));

		host_poll_at(host, i);
		area += triangle_area(apex, from, to);
		from = to;
	}
	return area;
}

/* Adds the poles that a ring encloses.  False if it halves the sphere. */
static bool
cover_poles(Host *host, const VertexList *ring, Box *box)
{
	const double area = list_area(host, ring, arbitrary_vector(0));

	if (2 * M_PI - fabs(remainder(area, 4 * M_PI)) < HALVING_MARGIN)
		return false;

	/* The test is unsure of a pole that is next to the ring. */
	if (box->ymax > 89.999 ||
		depth_from_area(list_area(host, ring, (Vector){0, 0, -1})) != 0)
		box->ymax = 90;
	if (box->ymin < -89.999 ||
		depth_from_area(list_area(host, ring, (Vector){0, 0, 1})) != 0)
		box->ymin = -90;
	return true;
}

static bool
measure_list(Host *host, const VertexList *list, Box *whole, ShapeError *fault)
{
	Box box = EMPTY_BOX;
	Vertex last = {0, 0};

	if (list->count == 0)
		return true;
	for (size_t i = 0; i < list->count + list->is_ring; i++)
	{
		const Vertex vertex = list_vertex(list, i);
		Box edge = box_of_vertex(vertex);

		host_poll_at(host, i);
		if (fabs(vertex.y) > 90)
			return fail_at_vertex(list, i, SHAPE_ERROR_LATITUDE, fault);
		if (i > 0 && !measure_edge(last, vertex, &edge))
			return fail_at_vertex(list, i - 1, SHAPE_ERROR_ANTIPODAL_EDGE,
								  fault);
		box = box_union(box, edge);
		last = vertex;
	}

	/* A ring within a narrower lune has its smaller side in there too. */
	if (list->is_ring && box.xmax - box.xmin > 179 &&
		!cover_poles(host, list, &box))
		return fail_at_vertex(list, 0, SHAPE_ERROR_HALVING_RING, fault);
	*whole = box_union(*whole, box);
	return true;
}

/* Turns the box of the coordinates into that on the sphere. */
static bool
measure_linear_shape(Host *host, const Shape *shape, Box *box,
					 ShapeError *fault)
{
	ShapeCursor cursor = shape_walk(shape);
	VertexList list = {.shape = shape};
	const bool may_go_round = box->xmax - box->xmin > 359;
	Element element;

	*box = EMPTY_BOX;
	for (size_t step = 0; shape_next(&cursor, &element); step++)
	{
		host_poll_at(host, step);
		list.ordinates = element.ordinates;
		list.is_ring = element.type == SHAPE_POLYGON;
		for (uint32_t i = 0; i < (list.is_ring ? element.count : 1); i++)
		{
			list.count =
				list.is_ring ? element.ring_sizes[i] : element.vertex_count;
			if ((may_go_round && !check_full_turns(host, &list, fault)) ||
				!measure_list(host, &list, box, fault))
				return false;
			list.ordinates += list.count * (size_t) shape->stride;
			list.vertices_before += list.count;
		}
	}
	*box = sphere_box_expand(*box, 0);
	return true;
}

bool
sphere_compute_box(Host *host, const Shape *shape, Box *box, ShapeError *fault)
{
	StoredShape twin;
	Shape view;
	bool is_fit;

	if (!shape_compute_box(shape, box, fault))
		return false;
	if (shape_is_linear(shape))
		return measure_linear_shape(host, shape, box, fault);

	twin = linearize_shape(host, shape);
	view = stored_shape_view(twin);
	is_fit = measure_linear_shape(host, &view, box, fault);
	host_release(host, twin.bytes);
	return is_fit;
}

Box
sphere_box_expand(Box box, double metres)
{
	const double angle = (metres + 2 * SPHERE_LEAST_SNAP) / LEAST_RADIUS;
	const double rise = angle / ONE_DEGREE;
	const double latitude = greater(-box.ymin, box.ymax);
	double spread = 360;

	if (box_is_empty(box))
		return box;

	/* A cap that holds no pole lies between two meridians. */
	if (latitude + rise < 90)
	{
		const double sine = angle / cos(latitude * ONE_DEGREE);

		if (sine < 1)
			spread = (sine < 1e-5 ? sine : asin(sine)) / ONE_DEGREE;
	}
	box = (Box){box.xmin - spread, greater(box.ymin - rise, -90),
				box.xmax + spread, lesser(box.ymax + rise, 90)};
	return box.xmin > -180 && box.xmax < 180
			   ? box
			   : (Box){-180, lesser(box.ymin, 90), 180,
					   greater(box.ymax, -90)};
}
