/*
 * relate.c
 *	  The DE-9IM matrix of two geodetic shapes.
 *
 * If no facets of the two are near each other, one vertex of each part tells
 * where the whole part lies.  Any other pair goes into a chart, and the planar
 * engine gathers what is to be seen in the chart's window.
 */
#include "sphere/relate.h"

#include "sphere/charted_pair.h"
#include "sphere/proximity.h"

/* The cells of a ring, chain or end that lies in one region of the other. */
static Matrix
ring_evidence(Region around)
{
	return MATRIX_OF(CELL_OF(INTERIOR, around), 2) |
		   MATRIX_OF(CELL_OF(BOUNDARY, around), 1) |
		   MATRIX_OF(CELL_OF(EXTERIOR, around), 2);
}

static Matrix
chain_evidence(const Chain *chain, Region around)
{
	return chain->winding != 0 ? ring_evidence(around)
							   : MATRIX_OF(CELL_OF(INTERIOR, around), 1);
}

static Matrix
end_evidence(Region around)
{
	return MATRIX_OF(CELL_OF(BOUNDARY, around), 0);
}

static bool
has_line_boundary(const Prepared *shape, BoundaryRule rule)
{
	return shape->dimension >= 1 &&
		   !box_is_empty(prepared_end_box(shape, rule));
}

/* The cells of a shape that lies wholly in one region of the other. */
static Matrix
whole_evidence(const Prepared *shape, BoundaryRule rule, Region around)
{
	if (shape->dimension == 2)
		return ring_evidence(around);
	return MATRIX_OF(CELL_OF(INTERIOR, around), shape->dimension) |
		   (has_line_boundary(shape, rule) ? end_evidence(around) : 0);
}

/* The parts of a shape that are in an area whose rings they keep away from. */
typedef struct PartCensus
{
	Host *host;
	const SphericalShape *area;
	uint32_t chains;
	uint32_t points;
} PartCensus;

static bool
count_part_inside(void *context, const ArcRun *run)
{
	PartCensus *census = context;

	if ((run->chain == NULL || run_starts_chain(run)) &&
		sphere_depth(census->host, census->area, run->vectors[0]) != 0)
		++*(run->chain != NULL ? &census->chains : &census->points);
	return true;
}

static bool
is_inside(Host *host, const Prepared *area, Vertex degrees)
{
	return box_covers_vertex(area->box, degrees) &&
		   sphere_depth(host, area->spherical, vector_of_degrees(degrees)) !=
			   0;
}

/* Whether a point of the lines' boundary is in that region of the area. */
static bool
has_end_in(Host *host, const Prepared *lines, const Prepared *area,
		   BoundaryRule rule, Region region)
{
	const Box strip = region == INTERIOR ? area->box : lines->box;
	const PointOrEndpoint *end = lines->points + lines->point_count;

	for (const PointOrEndpoint *point =
			 prepared_points_from(lines, strip.xmin);
		 point < end && point->at.x <= strip.xmax; point++)
	{
		host_poll_at(host, (size_t) (end - point));
		if (ends_are_boundary(point->ends, rule) &&
			is_inside(host, area, point->at) == (region == INTERIOR))
			return true;
	}
	return false;
}

/* The cells of a shape near no facet of the other.  Neither needs a union. */
static Matrix
evidence_apart(Host *host, const Prepared *shape, const SphericalShape *view,
			   const Prepared *other, BoundaryRule rule)
{
	PartCensus inside = {host, other->spherical};
	Matrix evidence = 0;

	if (other->dimension < 2)
		return whole_evidence(shape, rule, EXTERIOR);
	visit_runs_in_cap(host, view, inside.area->cap, count_part_inside,
					  &inside);

	if (inside.points > 0)
		evidence |= MATRIX_OF(CELL_II, 0);
	if (inside.points < view->point_members)
		evidence |= MATRIX_OF(CELL_IE, 0);
	if (shape->chain_count == 0)
		return evidence;
	if (inside.chains == 0 || inside.chains == shape->chain_count)
		return evidence |
			   whole_evidence(shape, rule,
							  inside.chains > 0 ? INTERIOR : EXTERIOR);
	for (int i = 0; i < 2; i++)
	{
		const Region region = i == 0 ? INTERIOR : EXTERIOR;

		evidence |= chain_evidence(shape->chains, region);
		if (has_end_in(host, shape, other, rule, region))
			evidence |= end_evidence(region);
	}
	return evidence;
}

static bool
is_outside(Cap cap, Vertex degrees)
{
	return vector_angle(cap.centre, vector_of_degrees(degrees)) > cap.radius;
}

/* The cells of the parts that start outside a cap around the other shape. */
static Matrix
evidence_outside(Host *host, const Prepared *shape, Cap cap, BoundaryRule rule)
{
	const Matrix most = whole_evidence(shape, rule, EXTERIOR);
	Matrix evidence = MATRIX_OF(CELL_EE, 2);

	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		const Matrix shown = chain_evidence(&shape->chains[i], EXTERIOR);

		host_poll_at(host, i);
		if ((shown & ~evidence) &&
			is_outside(cap, shape->chains[i].vertices[0]))
			evidence |= shown;
		if (matrix_cell(evidence, CELL_IE) == shape->dimension)
			break;
	}
	for (uint32_t i = 0; i < shape->point_count && (most & ~evidence); i++)
	{
		const PointOrEndpoint *point = &shape->points[i];
		const Matrix shown =
			MATRIX_OF(CELL_IE, point->ends > 0) |
			(ends_are_boundary(point->ends, rule) ? end_evidence(EXTERIOR)
												  : 0);

		host_poll_at(host, i);
		if ((shown & ~evidence) && is_outside(cap, point->at))
			evidence |= shown;
	}
	return evidence;
}

static Matrix
relate_in_chart(Host *host, const Prepared *const shapes[2], BoundaryRule rule,
				SpatialCondition condition)
{
	RelateWindow window = {
		.dimensions = {shapes[0]->dimension, shapes[1]->dimension}};
	ChartedPair pair;
	Matrix matrix;

	chart_pair(host, shapes[0], shapes[1],
			   (ChartRequest){condition.distance, {true, true}, false}, &pair);
	if (pair.chart.clips)
	{
		Matrix outside =
			evidence_outside(host, shapes[pair.clipped], pair.focus, rule);

		if (!box_covers(pair.chart.window,
						pair.shapes[pair.clipped]->area_box))
			outside |= ring_evidence(EXTERIOR);
		window.known = pair.clipped == 0 ? outside : matrix_transpose(outside);
	}
	window.box = pair.chart.window;
	matrix = relate_in_window(host, pair.shapes[0], pair.shapes[1], rule,
							  condition.relation, &window);
	charted_pair_free(&pair);
	return matrix;
}

/* The matrix is complete only in the bits that the relation depends on. */
static Matrix
relate_on_sphere(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
				 SpatialCondition condition)
{
	const double snap = sphere_snap(condition.distance);
	LonePoint storage[2];
	const SphericalShape *views[2] = {spherical_view(a, &storage[0]),
									  spherical_view(b, &storage[1])};

	if (!a->needs_union && !b->needs_union)
	{
		if (!facets_within_distance(host, views[0], views[1], snap))
			return evidence_apart(host, a, views[0], b, rule) |
				   matrix_transpose(
					   evidence_apart(host, b, views[1], a, rule)) |
				   (a->dimension < 2 && b->dimension < 2
						? MATRIX_OF(CELL_EE, 2)
						: 0);
	}
	else if (views[0]->area + views[1]->area < 3 * M_PI &&
			 !sphere_within_distance(host, a, b, snap))
		return whole_evidence(a, rule, EXTERIOR) |
			   matrix_transpose(whole_evidence(b, rule, EXTERIOR)) |
			   MATRIX_OF(CELL_EE, 2);
	return relate_in_chart(host, (const Prepared *[]){a, b}, rule, condition);
}

Matrix
sphere_matrix(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
			  double snap)
{
	return relate_on_sphere(host, a, b, rule, (SpatialCondition){NULL, snap});
}

bool
sphere_condition_holds(Host *host, SpatialCondition condition, Prepared *a,
					   Prepared *b, BoundaryRule rule)
{
	if (relation_is_intersects(condition.relation))
		return sphere_within_distance(host, a, b, condition.distance);
	return relation_evaluate(condition.relation,
							 relate_on_sphere(host, a, b, rule, condition),
							 a->dimension, b->dimension);
}
