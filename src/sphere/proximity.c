/*
 * proximity.c
 *	  Point location and distances on the sphere.
 *
 * A point is located by the rings that cross the arc from it to the shape's
 * anchor.  Distances are found by branch and bound over two trees: the sphere
 * gives the bounds, and the ellipsoid measures what they leave.  Floating
 * point is enough, because whatever is within a micrometre counts as touching.
 */
#include "sphere/proximity.h"

#include "index/nearest_first.h"
#include "sphere/ellipsoid.h"

/* More than the rounding error of a dot product of unit vectors. */
#define DOT_ERROR 1e-14

/* The arc from a point to the anchor. */
typedef struct AnchorRay
{
	Host *host;
	const SphericalShape *shape;
	Vector left;	 /* the normal of its plane */
	Vector forward;	 /* its direction at the point */
	Vector backward; /* the opposite of that at the anchor */
} AnchorRay;

/* The greatest dot product of the direction with a vector in the box. */
static inline double
box_support(const VectorBox *box, Vector direction)
{
	return greater(box->low.x * direction.x, box->high.x * direction.x) +
		   greater(box->low.y * direction.y, box->high.y * direction.y) +
		   greater(box->low.z * direction.z, box->high.z * direction.z);
}

static inline bool
ray_may_reach(const AnchorRay *ray, const VectorBox *box)
{
	return lesser(box_support(box, ray->left),
				  box_support(box, vector_scale(ray->left, -1))) >
			   -DOT_ERROR &&
		   box_support(box, ray->forward) > -DOT_ERROR;
}

static int
count_run_crossings(const AnchorRay *ray, const ArcRun *run)
{
	const Vector *v = run->vectors;
	double from = vector_dot(ray->left, v[0]);
	int sum = 0;

	for (uint32_t i = 0; i < run->segments; i++)
	{
		const double to = vector_dot(ray->left, v[i + 1]);
		const int rise = (to > 0) - (from > 0);

		if (rise != 0)
		{
			const Vector cut = arc_cut(v[i], from, v[i + 1], to);

			if (vector_dot(cut, ray->forward) > 0 &&
				vector_dot(cut, ray->backward) > 0)
				sum += rise * run->chain->winding;
		}
		from = to;
	}
	return sum;
}

static int
count_crossings(const AnchorRay *ray, int level, uint32_t node)
{
	const SphericalShape *shape = ray->shape;
	int sum = 0;

	if (level == 0)
		return count_run_crossings(ray, &shape->runs[node]);
	if (level == 3)
		ray->host->poll(ray->host);
	for (uint32_t child = node * BOXTREE_FANOUT;
		 child < spherical_children_end(shape, level, node); child++)
	{
		if (ray_may_reach(ray, &shape->boxes[level - 1][child]))
			sum += count_crossings(ray, level - 1, child);
	}
	return sum;
}

int
sphere_depth(Host *host, const SphericalShape *shape, Vector point)
{
	const Anchor *anchor = &shape->anchor;
	AnchorRay ray = {host, shape, arc_normal(point, anchor->at)};

	/* At the anchor or opposite it, any direction will do. */
	if (vector_dot(ray.left, ray.left) < 1e-24)
	{
		if (vector_dot(point, anchor->at) > 0)
			return anchor->depth;
		ray.left =
			vector_cross(point, fabs(point.z) < 0.5 ? (Vector){0, 0, 1}
													: (Vector){1, 0, 0});
	}
	ray.left = vector_normalize(ray.left);
	ray.forward = vector_cross(ray.left, point);
	ray.backward = vector_cross(anchor->at, ray.left);
	return anchor->depth + count_crossings(&ray, shape->levels - 1, 0);
}

void
extend_cap_over_area(Host *host, SphericalShape *shape)
{
	if (sphere_depth(host, shape, vector_scale(shape->cap.centre, -1)) != 0)
		shape->cap.radius = M_PI;
}

typedef struct CapSearch
{
	Host *host;
	const SphericalShape *shape;
	VectorBox centre;
	double limit; /* of a chord's square */
	RunVisitor visit;
	void *context;
} CapSearch;

static bool
search_nodes(const CapSearch *search, int level, uint32_t first, uint32_t end)
{
	const SphericalShape *shape = search->shape;

	if (level == 2)
		search->host->poll(search->host);
	for (uint32_t node = first; node < end; node++)
	{
		if (vector_box_gap_square(&shape->boxes[level][node],
								  &search->centre) > search->limit)
			continue;
		if (level == 0
				? !search->visit(search->context, &shape->runs[node])
				: !search_nodes(search, level - 1, node * BOXTREE_FANOUT,
								spherical_children_end(shape, level, node)))
			return false;
	}
	return true;
}

bool
visit_runs_in_cap(Host *host, const SphericalShape *shape, Cap cap,
				  RunVisitor visit, void *context)
{
	const double chord = chord_bound(cap.radius);
	const CapSearch search = {host,			 shape, {cap.centre, cap.centre},
							  chord * chord, visit, context};

	return shape->levels == 0 ||
		   search_nodes(&search, shape->levels - 1, 0, 1);
}

/* One arc of a run, or its point. */
typedef struct ArcFacet
{
	Vector from;
	Vector to;
	VectorBox box;
} ArcFacet;

static inline uint32_t
arc_facet_count(const ArcRun *run)
{
	return run->segments > 0 ? run->segments : 1;
}

static inline ArcFacet
arc_facet(const ArcRun *run, uint32_t place)
{
	const Vector from = run->vectors[place];
	const Vector to = run->vectors[place + (run->segments > 0)];

	return (ArcFacet){
		from, to,
		vector_box_bulge(vector_box_add((VectorBox){from, from}, to),
						 chord_square(from, to))};
}

/* A quick test, against the square of a chord. */
static inline bool
facet_may_be_within(const ArcFacet *facet, Vector point, double limit)
{
	const Vector normal = arc_normal(facet->from, facet->to);
	const double height = vector_dot(normal, point);

	return height * height <= limit * vector_dot(normal, normal) &&
		   (lesser(chord_square(facet->from, point),
				   chord_square(facet->to, point)) <= limit ||
			arc_spans(facet->from, facet->to, normal, point));
}

static bool
run_misses_cap(void *context, const ArcRun *run)
{
	const Cap *cap = context;
	const double chord = chord_bound(cap->radius);

	for (uint32_t i = 0; i < arc_facet_count(run); i++)
	{
		const ArcFacet facet = arc_facet(run, i);

		if (facet_may_be_within(&facet, cap->centre, chord * chord) &&
			arc_distance(facet.from, facet.to, cap->centre) <= cap->radius)
			return false;
	}
	return true;
}

bool
facets_reach_cap(Host *host, const SphericalShape *shape, Cap cap)
{
	return !visit_runs_in_cap(host, shape, cap, run_misses_cap, &cap);
}

/* A far pair that waits for PROJ, since a nearer one may yet rule it out. */
typedef struct FarPair
{
	Vector from;
	Vector to;
	Vector point;
	double least;
} FarPair;

#define MAX_FAR_PAIRS 64

typedef struct ArcPairSearch
{
	Host *host;
	const SphericalShape *shapes[2];
	bool wants_least; /* otherwise the first pair found ends the search */
	bool has_found;
	double metres; /* the bound, and then the least distance found */

	/* Squared chords: above limit is too far, and up to enough is near. */
	double limit;
	double enough;
	size_t steps;

	FarPair *far_pairs; /* only if it wants the least */
	int far_count;
} ArcPairSearch;

static void
set_bound(ArcPairSearch *search, double metres)
{
	const double chord = chord_bound(metres / LEAST_RADIUS);

	search->metres = metres;
	search->limit = chord * chord;
}

/* Like the functions that call it, returns false to end the search. */
static inline bool
offer_distance(ArcPairSearch *search, double metres)
{
	if (metres > search->metres)
		return true;
	search->has_found = true;
	set_bound(search, metres);
	return search->wants_least && metres > SPHERE_LEAST_SNAP;
}

/* The latest go first, since they tend to be the nearest. */
static void
measure_far_pairs(ArcPairSearch *search)
{
	while (search->far_count > 0)
	{
		const FarPair *pair = &search->far_pairs[--search->far_count];

		if (pair->least <= search->metres)
			offer_distance(search, ellipsoid_arc_distance(pair->from, pair->to,
														  pair->point));
	}
}

static void
defer_far_pair(ArcPairSearch *search, FarPair pair, double greatest)
{
	int kept = 0;

	if (greatest < search->metres)
		set_bound(search, greatest);

	/* A vertex comes once for each of its edges. */
	for (int i = 0; i < search->far_count; i++)
	{
		const FarPair *old = &search->far_pairs[i];

		if (old->least <= search->metres &&
			!(vector_equal(old->point, pair.point) &&
			  vector_equal(old->from, pair.from) &&
			  vector_equal(old->to, pair.to)))
			search->far_pairs[kept++] = *old;
	}
	search->far_pairs[kept] = pair;
	search->far_count = kept + 1;
	if (search->far_count == MAX_FAR_PAIRS)
		measure_far_pairs(search);
}

static inline bool
measure_to(ArcPairSearch *search, const ArcFacet *facet, Vector point)
{
	DistanceBounds bounds;

	if (!facet_may_be_within(facet, point, search->limit))
		return true;
	if (lesser(chord_square(facet->from, point),
			   chord_square(facet->to, point)) <= search->enough)
		return offer_distance(search, 0);
	bounds = ellipsoid_arc_bounds(facet->from, facet->to, point);
	if (bounds.least > search->metres)
		return true;
	if (!search->wants_least || bounds.greatest == INFINITY)
		return offer_distance(
			search, ellipsoid_arc_distance(facet->from, facet->to, point));
	defer_far_pair(search,
				   (FarPair){facet->from, facet->to, point, bounds.least},
				   bounds.greatest);
	return true;
}

/* Between two points the distance is PROJ's, but bounds decide most tests. */
static bool
measure_points(ArcPairSearch *search, const ArcRun *a, const ArcRun *b)
{
	const double square = chord_square(a->vectors[0], b->vectors[0]);
	DistanceBounds bounds;

	if (square > search->limit)
		return true;
	if (square <= search->enough)
		return offer_distance(search, 0);
	bounds = ellipsoid_bounds(a->vectors[0], b->vectors[0]);
	if (bounds.least > search->metres)
		return true;
	if (!search->wants_least && bounds.greatest <= search->metres)
		return offer_distance(search, 0);
	return offer_distance(search,
						  geodesic_length(a->degrees[0], b->degrees[0]));
}

/*
 * The sphere is unsure of 1% of a distance, in which dense shapes have very
 * many pairs.  So boxes smaller than that are bounded on the ellipsoid.
 */
static double
tighten_gap(const ArcPairSearch *search, const VectorBox *a,
			const VectorBox *b, double radii)
{
	const Vector from = vector_normalize(vector_add(a->low, a->high));
	const Vector to = vector_normalize(vector_add(b->low, b->high));
	const DistanceBounds bounds = ellipsoid_bounds(from, to);
	const double slack = radii * GREATEST_RADIUS;
	const double least = (bounds.greatest - bounds.least < slack
							  ? bounds.least
							  : ellipsoid_distance(from, to)) *
							 (1 - 2 * ELLIPSOID_ERROR) -
						 slack;
	const double chord = 2 * sin(lesser(least / LEAST_RADIUS, M_PI) / 2);

	return least > search->metres ? INFINITY : chord * chord;
}

/* A lower bound on the distance between two boxes, in the unit of limit. */
static inline double
gap_square(const ArcPairSearch *search, const VectorBox *a, const VectorBox *b)
{
	const double square = vector_box_gap_square(a, b);
	double radii;

	if (square > search->limit || square <= search->enough)
		return square;
	radii = (sqrt(chord_square(a->low, a->high)) +
			 sqrt(chord_square(b->low, b->high))) /
			2;
	return radii > 0 && radii * radii < square * 1e-5
			   ? tighten_gap(search, a, b, radii + 1e-14)
			   : square;
}

/* Arcs that do not cross are nearest at an end of one. */
static bool
measure_arcs(ArcPairSearch *search, const ArcFacet *a, const ArcFacet *b)
{
	const Vector normal = arc_normal(a->from, a->to);
	const double from = vector_dot(normal, b->from);
	const double to = vector_dot(normal, b->to);

	if ((from > 0) != (to > 0) &&
		arc_spans(a->from, a->to, normal, arc_cut(b->from, from, b->to, to)))
		return offer_distance(search, 0);
	return measure_to(search, a, b->from) && measure_to(search, a, b->to) &&
		   measure_to(search, b, a->from) && measure_to(search, b, a->to);
}

static bool
search_run_pair(ArcPairSearch *search, uint32_t item_a, uint32_t item_b)
{
	const ArcRun *a = &search->shapes[0]->runs[item_a];
	const ArcRun *b = &search->shapes[1]->runs[item_b];
	ArcFacet near[RUN_SEGMENTS];
	uint32_t count = 0;

	host_poll_at(search->host, search->steps++);
	if (a->segments == 0 && b->segments == 0)
		return measure_points(search, a, b);
	for (uint32_t i = 0; i < arc_facet_count(b); i++)
	{
		near[count] = arc_facet(b, i);
		count +=
			gap_square(search, &near[count].box,
					   &search->shapes[0]->boxes[0][item_a]) <= search->limit;
	}
	for (uint32_t i = 0; count > 0 && i < arc_facet_count(a); i++)
	{
		const ArcFacet own = arc_facet(a, i);

		for (const ArcFacet *other = near; other < near + count; other++)
		{
			if (a->segments > 0 && b->segments > 0 &&
				gap_square(search, &own.box, &other->box) > search->limit)
				continue;
			if (a->segments == 0   ? !measure_to(search, other, own.from)
				: b->segments == 0 ? !measure_to(search, &own, other->from)
								   : !measure_arcs(search, &own, other))
				return false;
		}
	}
	return true;
}

static inline double
squared_diagonal(void *context, int side, Subtree subtree)
{
	const ArcPairSearch *search = context;
	const VectorBox *box =
		&search->shapes[side]->boxes[subtree.height][subtree.index];

	return chord_square(box->low, box->high);
}

static inline unsigned
measure_children(void *context, const Subtree pair[2], int side,
				 double squares[BOXTREE_FANOUT])
{
	const ArcPairSearch *search = context;
	const SphericalShape *shape = search->shapes[side];
	const Subtree node = pair[side];
	const uint32_t first = node.index * BOXTREE_FANOUT;
	const uint32_t count =
		spherical_children_end(shape, node.height, node.index) - first;
	const VectorBox *other =
		&search->shapes[!side]->boxes[pair[!side].height][pair[!side].index];
	unsigned slots = 0;

	for (uint32_t slot = 0; slot < count; slot++)
	{
		squares[slot] = gap_square(
			search, &shape->boxes[node.height - 1][first + slot], other);
		slots |= (unsigned) (squares[slot] <= search->limit) << slot;
	}
	return slots;
}

static void
search_shapes(ArcPairSearch *search, double metres)
{
	const Subtree a = {search->shapes[0]->levels - 1, 0};
	const Subtree b = {search->shapes[1]->levels - 1, 0};
	const double angle =
		lesser(search->wants_least ? 0 : metres / GREATEST_RADIUS, 2);

	/* At most the chord of that angle, whatever the rounding. */
	const double chord =
		greater(angle - angle * angle * angle / 24 - 1e-14, 0);
	NearestSearch runs;

	set_bound(search, metres);
	search->enough = chord * chord;
	if (a.height < 0 || b.height < 0)
		return;
	nearest_search_pair(a, b, &runs);
	while (nearest_next_pair(&runs, search->limit, measure_children,
							 squared_diagonal, search))
	{
		if (!search_run_pair(search, runs.pair[0].index, runs.pair[1].index))
			return;
	}
}

bool
facets_within_distance(Host *host, const SphericalShape *a,
					   const SphericalShape *b, double metres)
{
	ArcPairSearch search = {host, {a, b}, .wants_least = false};

	search_shapes(&search, metres);
	return search.has_found;
}

double
facets_distance(Host *host, const SphericalShape *a, const SphericalShape *b,
				double limit)
{
	FarPair far_pairs[MAX_FAR_PAIRS];
	ArcPairSearch search = {
		host, {a, b}, .wants_least = true, .far_pairs = far_pairs};

	search_shapes(&search, sphere_snap(limit));
	measure_far_pairs(&search);
	if (!search.has_found)
		return INFINITY;
	return search.metres > SPHERE_LEAST_SNAP ? search.metres : 0;
}

typedef struct AreaProbe
{
	Host *host;
	const SphericalShape *area;
} AreaProbe;

static bool
starts_outside(void *context, const ArcRun *run)
{
	const AreaProbe *probe = context;

	return (run->chain != NULL && !run_starts_chain(run)) ||
		   sphere_depth(probe->host, probe->area, run->vectors[0]) == 0;
}

/* Whether a point member, or the start of a chain, is in the area. */
static bool
has_part_inside(Host *host, const SphericalShape *shape,
				const SphericalShape *area)
{
	AreaProbe probe = {host, area};

	return !visit_runs_in_cap(host, shape, area->cap, starts_outside, &probe);
}

bool
sphere_within_distance(Host *host, Prepared *a, Prepared *b, double metres)
{
	LonePoint storage[2];
	const SphericalShape *first = spherical_view(a, &storage[0]);
	const SphericalShape *second = spherical_view(b, &storage[1]);

	return (b->dimension == 2 && has_part_inside(host, first, second)) ||
		   facets_within_distance(host, first, second, sphere_snap(metres)) ||
		   (a->dimension == 2 && has_part_inside(host, second, first));
}

double
sphere_distance(Host *host, Prepared *a, Prepared *b, double limit)
{
	LonePoint storage[2];
	const SphericalShape *first = spherical_view(a, &storage[0]);
	const SphericalShape *second = spherical_view(b, &storage[1]);

	if ((b->dimension == 2 && has_part_inside(host, first, second)) ||
		(a->dimension == 2 && has_part_inside(host, second, first)))
		return 0;
	return facets_distance(host, first, second, limit);
}
