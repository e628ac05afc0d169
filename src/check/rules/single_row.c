/*
 * single_row.c
 *	  Rules that look at one row at a time.
 */
#include "postgres.h"

#include "measure/reach.h"
#include "check/rules/pass.h"
#include "valid/self_intersection.h"

static void
report_row(Pass *pass, StoredShape location, const char *complaint)
{
	pass_report(pass, (Fault){.row = pass->row,
							  .location = location,
							  .message = psprintf(
								  "%s %s", row_name(pass->layer, pass->row),
								  complaint)});
}

static void
report_self_intersections(Pass *pass, bool points_wanted)
{
	while (pass_next(pass))
	{
		const Shape places = stored_shape_view(
			find_self_intersections(pass->host, pass->shape, points_wanted));
		ShapeCursor cursor = shape_walk(&places);
		Element place;

		while (shape_next(&cursor, &place))
		{
			pass->host->poll(pass->host);
			if (place.vertex_count > 0)
				report_row(
					pass,
					derive_element(pass->host, pass->srid, &places, &place),
					place.type == SHAPE_POINT ? "crosses or touches itself"
											  : "overlaps itself");
		}
	}
}

void
check_self_overlaps(Pass *pass)
{
	report_self_intersections(pass, false);
}

void
check_self_intersections(Pass *pass)
{
	report_self_intersections(pass, true);
}

void
check_single_part(Pass *pass)
{
	while (pass_next(pass))
	{
		const Shape *shape = &pass->figure->shape;
		ShapeCursor cursor = shape_walk(shape);
		Element element;
		size_t parts = 0;

		while (shape_next(&cursor, &element))
			parts += element.vertex_count > 0;
		if (parts > 1)
			report_row(pass, derive_copy(pass->host, shape),
					   psprintf("has %zu parts", parts));
	}
}

static bool
lines_collapse(const Prepared *lines, double tolerance)
{
	for (uint32 i = 0; i < lines->chain_count; i++)
	{
		const Box box = lines->chains[i].box;

		if (hypot(box.xmax - box.xmin, box.ymax - box.ymin) >= tolerance)
			return false;
	}
	return true;
}

/*
 * A quick test that most areas pass.  If no circle of radius r fits, strips
 * of width r along the edges and a disc's worth for each hole cover the area.
 * The factor of two leaves room for rounding.
 */
static bool
is_plainly_wider(const Prepared *area, double width)
{
	const double radius = width / 2;
	double twice_area = 0;
	double strips = 0;

	for (uint32 i = 0; i < area->chain_count; i++)
	{
		const Chain *ring = &area->chains[i];
		const Vertex *v = ring->vertices;

		strips += ring->is_hole ? M_PI * radius * radius : 0;
		for (uint32 j = 0; j < ring->segments; j++)
		{
			twice_area += ring->winding * (v[j + 1].y - v[j].y) *
						  (v[j].x - v[0].x + (v[j + 1].x - v[0].x));
			strips += radius * hypot(v[j + 1].x - v[j].x, v[j + 1].y - v[j].y);
		}
	}
	return isfinite(twice_area) && twice_area / 2 > 2 * strips;
}

static bool
area_collapses(Host *host, Prepared *area, double tolerance)
{
	return !is_plainly_wider(area, tolerance) &&
		   inscribed_circle_diameter(host, area) < tolerance;
}

/* Here the tolerance is the cluster tolerance, and hides nothing. */
void
check_large_enough(Pass *pass)
{
	const double tolerance = pass->tolerance;

	while (tolerance > 0 && pass_next(pass))
	{
		const bool is_area = pass->shape->dimension == 2;

		if (is_area
				? area_collapses(pass->host,
								 layer_area(pass->layer, pass->row), tolerance)
				: lines_collapse(pass->shape, tolerance))
			report_row(pass, derive_copy(pass->host, &pass->figure->shape),
					   is_area ? "is nowhere as wide as the tolerance"
							   : "spans less than the tolerance");
	}
}
