/*
 * single_row.c
 *	  Rules that look at one row at a time.
 */
#include "postgres.h"

#include "measure/collapse.h"
#include "valid/self_intersection.h"
#include "valid/spike.h"
#include "metric/local_plane.h"
#include "check/rules/pass.h"

static void
report_row(Pass *pass, StoredShape location, const char *complaint)
{
	pass_report(pass, (Fault){.row = pass->row,
							  .location = location,
							  .message = psprintf(
								  "%s %s", row_name(pass->layer, pass->row),
								  complaint)});
}

/* One row can have millions of these, so each is made in memory of its own. */
typedef struct CrossingReport
{
	Pass *pass;
	ContextHost memory;
	LocalPlane plane;
} CrossingReport;

static void
report_crossing(void *context, Vertex at)
{
	CrossingReport *report = context;
	MemoryContext caller = MemoryContextSwitchTo(report->memory.context);

	report_row(report->pass,
			   derive_point(&report->memory.host, report->pass->srid,
							plane_unproject_vertex(&report->plane, at)),
			   "crosses or touches itself");
	MemoryContextSwitchTo(caller);
	MemoryContextReset(report->memory.context);
}

static void
report_row_intersections(CrossingReport *report, VertexVisitor visit_point)
{
	Pass *pass = report->pass;
	LocalPlane *plane = &report->plane;
	Prepared *lines = plane->metric->snap_to_itself(
		pass->host, plane_project(plane, pass->shape), plane->snap);
	const Shape overlaps = stored_shape_view(
		find_self_intersections(pass->host, lines, visit_point, report));
	ShapeCursor cursor = shape_walk(&overlaps);
	Element line;

	while (shape_next(&cursor, &line))
	{
		pass->host->poll(pass->host);
		if (line.vertex_count > 0)
			report_row(
				pass,
				plane_unproject(plane, derive_element(pass->host, lines->srid,
													  &overlaps, &line)),
				"overlaps itself");
	}
}

static void
report_self_intersections(Pass *pass, VertexVisitor visit_point)
{
	CrossingReport report = {
		pass, context_host(AllocSetContextCreate(
				  pass->context, "de9im crossing", ALLOCSET_DEFAULT_SIZES))};

	while (pass_next(pass))
	{
		plane_around(pass->host, pass->metric, pass->shape, pass->snap,
					 &report.plane);
		report_row_intersections(&report, visit_point);
	}
}

void
check_self_overlaps(Pass *pass)
{
	report_self_intersections(pass, NULL);
}

void
check_self_intersections(Pass *pass)
{
	report_self_intersections(pass, report_crossing);
}

void
check_spikes(Pass *pass)
{
	while (pass_next(pass))
	{
		const SpikeList spikes = find_spikes(pass->host, pass->shape,
											 pass->metric->ruler, pass->snap);

		for (size_t i = 0; i < spikes.count; i++)
		{
			pass->host->poll(pass->host);
			pass_report(
				pass, (Fault){.row = pass->row,
							  .location = derive_point(pass->host, pass->srid,
													   spikes.items[i].tip),
							  .has_reach = true,
							  .reach = spikes.items[i].length,
							  .message =
								  psprintf("%s has a spike",
										   row_name(pass->layer, pass->row))});
		}
	}
}

void
check_single_part(Pass *pass)
{
	while (pass_next(pass))
	{
		const Shape *shape = &pass->cached->shape;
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
row_collapses(Pass *pass, double length)
{
	LocalPlane plane;
	Radius tolerance;

	plane_around(pass->host, pass->metric, pass->shape, pass->snap, &plane);
	tolerance = metric_radius(plane.metric, length);
	if (pass->shape->dimension < 2)
		return lines_collapse(plane_project(&plane, pass->shape), tolerance);
	return area_collapses(
		pass->host, plane_project(&plane, layer_area(pass->layer, pass->row)),
		tolerance);
}

/* Here the tolerance, or a greater snap, is the least size of a row. */
void
check_large_enough(Pass *pass)
{
	const double tolerance = greater(pass->tolerance, pass->snap);

	while (tolerance > 0 && pass_next(pass))
	{
		if (row_collapses(pass, tolerance))
			report_row(pass, derive_copy(pass->host, &pass->cached->shape),
					   pass->shape->dimension == 2
						   ? "is nowhere as wide as the tolerance"
						   : "spans less than the tolerance");
	}
}
