/*
 * gaps.c
 *	  Finds the faces of the sphere that geodetic areas leave uncovered.
 *
 * Edges that two areas share cancel, as in the plane.  The rest are put in a
 * chart of the whole sphere, and taken away from its frame.
 */
#include "sphere/gaps.h"

#include "graph/derive.h"
#include "graph/overlay.h"
#include "sphere/charted_pair.h"
#include "sphere/proximity.h"
#include "sphere/unproject.h"

static Vector
fixed_point(void)
{
	return arbitrary_vector(1);
}

void
sphere_cover_add(AreaCover *cover, const Prepared *area)
{
	const Cap cap = area->spherical->cap;

	edge_sum_add(&cover->edges, area);
	if (vector_angle(cap.centre, fixed_point()) <= cap.radius)
		cover->depth +=
			sphere_depth(cover->edges.host, area->spherical, fixed_point());
}

/* Of a polygon in a chart of the whole sphere, in steradians. */
static double
face_area(const Chart *chart, const Element *face)
{
	const Vertex *ring = (const Vertex *) face->ordinates;
	double area = 0;

	for (uint32_t i = 0; i < face->count; ring += face->ring_sizes[i++])
		area += (i == 0 ? 1 : -1) *
				chart_ring_area(chart, ring, face->ring_sizes[i]);
	return area;
}

static StoredShapeList
unproject_gaps(Host *lasting, Chart *chart, const Shape *faces)
{
	Host *host = chart->host;
	ShapeCursor cursor = shape_walk(faces);
	Element face;
	StoredShapeList gaps = {0};

	while (shape_next(&cursor, &face))
	{
		StoredShape planar;
		StoredShape geodetic;

		host->poll(host);
		if (face.vertex_count == 0 ||
			face_area(chart, &face) > 2 * M_PI + NEAR_HALF_SPHERE)
			continue;
		planar = derive_element(host, 0, faces, &face);
		geodetic = chart_unproject(chart, planar);
		*ARRAY_PUSH(lasting, gaps) = (StoredShape){
			host_copy(lasting, geodetic.bytes, geodetic.size), geodetic.size};
		host_release(host, geodetic.bytes);
		host_release(host, planar.bytes);
	}
	return gaps;
}

static StoredShapeList
find_gaps_in_chart(Host *lasting, Chart *chart, Prepared *covered)
{
	Host *host = chart->host;
	const StoredShape frame = derive_box(
		host, 0, (Box){-CHART_FRAME, -CHART_FRAME, CHART_FRAME, CHART_FRAME},
		EMPTY_BOX);
	Prepared *whole = prepare_stored(host, frame);
	const StoredShape uncovered =
		overlay_cells(host, whole, covered, BOUNDARY_MOD2, CELL_BIT(CELL_IE));
	const Shape faces = stored_shape_view(uncovered);
	const StoredShapeList gaps = unproject_gaps(lasting, chart, &faces);

	host_release(host, uncovered.bytes);
	prepared_free(whole);
	host_release(host, frame.bytes);
	return gaps;
}

Prepared *
sphere_cover_chart(Host *host, AreaCover *cover, int32_t srid, double snap,
				   Chart *chart)
{
	Prepared *outline;

	/* Edges that overlap in degrees need not on the sphere. */
	cover->edges.keeps_overlaps = true;
	outline = edge_sum_finish(&cover->edges);
	if (outline->chain_count == 0)
		return NULL;
	outline->srid = srid;
	spherical_build(outline);
	outline->spherical->anchor = (Anchor){fixed_point(), cover->depth};
	extend_cap_over_area(host, outline->spherical);
	return chart_alone(host, outline, snap, chart);
}

StoredShapeList
sphere_cover_gaps(Host *host, AreaCover *cover, int32_t srid, double snap)
{
	Chart chart;
	Prepared *covered = sphere_cover_chart(host, cover, srid, snap, &chart);
	StoredShapeList gaps = {0};

	if (covered != NULL)
	{
		gaps = find_gaps_in_chart(cover->edges.host, &chart, covered);
		prepared_free(covered);
		chart_free(&chart);
	}
	edge_sum_free(&cover->edges);
	return gaps;
}
