/*
 * snapped_shape.c
 *	  Gives a snapped shape the stored form.
 *
 * Snapped rings may touch themselves, so an area is traced anew.  Lines are
 * kept as they are, since their ends decide their boundary.
 */
#include "graph/snapped_shape.h"

#include "geometry/linearize.h"
#include "geometry/order.h"
#include "graph/derive.h"
#include "graph/overlay.h"

static ShapeType
collection_type(const Prepared *shape)
{
	if (shape->dimension == 0)
		return SHAPE_MULTIPOINT;
	return shape->dimension == 1 && box_is_empty(shape->point_box)
			   ? SHAPE_MULTILINESTRING
			   : SHAPE_COLLECTION;
}

static void
add_area(Builder *builder, Prepared *shape)
{
	const StoredShape area = derive_area(builder->host, shape);
	const Shape view = stored_shape_view(area);

	linearize_into(builder, &view);
	host_release(builder->host, area.bytes);
}

static StoredShape
store_members(Host *host, Prepared *shape)
{
	Builder builder = builder_start(host, shape->srid);
	ARRAY(Chain) lines = {0};
	size_t count = shape->dimension == 2;

	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		if (shape->chains[i].winding == 0)
			*ARRAY_PUSH(host, lines) = shape->chains[i];
	}
	ARRAY_SORT_BY(host, lines, element);
	count += lines.count;
	for (uint32_t i = 0; i < shape->point_count; i++)
		count += shape->points[i].ends == 0;

	if (count > 1)
		builder_close(&builder, builder_open(&builder, collection_type(shape)),
					  count);
	if (shape->dimension == 2)
		add_area(&builder, shape);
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
store_snapped(Host *host, Prepared *snapped, const Prepared *original)
{
	if (snapped->dimension < 2 || !box_is_empty(original->line_box))
		return store_members(host, snapped);

	/* This also joins up collapsed edges, and drops those that are hidden. */
	return overlay_cells(host, snapped, snapped, BOUNDARY_MOD2,
						 CELL_BIT(CELL_II) | CELL_BIT(CELL_BB));
}
