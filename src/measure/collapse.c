/*
 * collapse.c
 *	  Tells whether a shape is too small or too thin for a cluster tolerance.
 */
#include "measure/collapse.h"

#include "measure/lonlat_measure.h"
#include "measure/reach.h"

bool
lines_collapse(const Prepared *lines, Radius tolerance)
{
	for (uint32_t i = 0; i < lines->chain_count; i++)
	{
		const Box box = lines->chains[i].box;

		if (radius_measure(tolerance, (Vertex){box.xmin, box.ymin},
						   (Vertex){box.xmax, box.ymax}) >= tolerance.length)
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

	for (uint32_t i = 0; i < area->chain_count; i++)
	{
		const Chain *ring = &area->chains[i];
		const Vertex *v = ring->vertices;

		strips += ring->is_hole ? M_PI * radius * radius : 0;
		for (uint32_t j = 0; j < ring->segments; j++)
		{
			twice_area += ring->winding * (v[j + 1].y - v[j].y) *
						  (v[j].x - v[0].x + (v[j + 1].x - v[0].x));
			strips += radius * hypot(v[j + 1].x - v[j].x, v[j + 1].y - v[j].y);
		}
	}
	return isfinite(twice_area) && twice_area / 2 > 2 * strips;
}

bool
area_collapses(Host *host, Prepared *area, Radius tolerance)
{
	if (is_plainly_wider(area, radius_bound(tolerance, area->box)))
		return false;
	return (tolerance.in_metres
				? 2 * lonlat_directed_hausdorff(host, area, area)
				: inscribed_circle_diameter(host, area)) < tolerance.length;
}
