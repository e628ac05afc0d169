/*
 * snapped_shape.c
 *	  Gives a snapped shape the stored form.
 *
 * Snapped rings may touch themselves, so an area is traced anew.  Lines are
 * kept as they are, since their ends decide their boundary.
 */
#include "overlay/snapped_shape.h"

#include "overlay/overlay.h"

static int
compare_elements(const void *a, const void *b, void *context)
{
	const uint32_t first = ((const Chain *) a)->element;
	const uint32_t second = ((const Chain *) b)->element;

	return (first > second) - (first < second);
}

static StoredShape
store_lines_and_points(Host *host, const Prepared *shape)
{
	Builder builder = builder_start(host, shape->srid);
	ARRAY(Chain) lines = {0};
	size_t points = 0;

	for (uint32_t i = 0; i < shape->chain_count; i++)
		*ARRAY_PUSH(host, lines) = shape->chains[i];
	ARRAY_SORT(host, lines, compare_elements, NULL);
	for (uint32_t i = 0; i < shape->point_count; i++)
		points += shape->points[i].ends == 0;

	if (lines.count + points > 1)
		builder_close(
			&builder,
			builder_open(&builder, lines.count == 0 ? SHAPE_MULTIPOINT
								   : points == 0	? SHAPE_MULTILINESTRING
													: SHAPE_COLLECTION),
			lines.count + points);
	for (size_t i = 0; i < lines.count; i++)
	{
		host_poll_at(host, i);
		builder_add_line(&builder, lines.items[i].vertices,
						 lines.items[i].segments + 1);
	}
	for (uint32_t i = 0; i < shape->point_count; i++)
	{
		host_poll_at(host, i);
		if (shape->points[i].ends == 0)
			builder_add_point(&builder, shape->points[i].at);
	}
	host_release(host, lines.items);
	return builder_finish(&builder);
}

StoredShape
store_snapped(Host *host, Prepared *snapped)
{
	if (snapped->dimension < 2)
		return store_lines_and_points(host, snapped);
	return overlay_cells(host, snapped, snapped, BOUNDARY_MOD2,
						 CELL_BIT(CELL_II) | CELL_BIT(CELL_BB));
}
