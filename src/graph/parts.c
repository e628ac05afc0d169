/*
 * parts.c
 *	  Selects parts of a shape: some of its members, or its edges in a window.
 */
#include "graph/parts.h"

/* The simplest type for one member, or for several. */
static StoredShape
collect_parts(Host *host, int32_t srid, const StoredShape *parts, size_t count)
{
	Builder builder = builder_start(host, srid);
	const ShapeType first = stored_shape_view(parts[0]).type;
	ShapeType parent = SHAPE_MULTIPOINT + (first - SHAPE_POINT);

	for (size_t i = 1; i < count; i++)
	{
		if (stored_shape_view(parts[i]).type != first)
			parent = SHAPE_COLLECTION;
	}
	if (count > 1)
		builder_close(&builder, builder_open(&builder, parent), count);
	for (size_t i = 0; i < count; i++)
	{
		const Shape part = stored_shape_view(parts[i]);

		derive_append(&builder, &part);
	}
	return builder_finish(&builder);
}

StoredShape
select_parts(Host *host, const Shape *shape, PartFilter passes, void *context)
{
	ARRAY(StoredShape) kept = {0};
	ShapeCursor cursor = shape_walk(shape);
	Element element;
	bool dropped_any = false;
	StoredShape selection = NO_SHAPE;

	while (shape_next(&cursor, &element))
	{
		StoredShape stored;
		bool is_kept;

		if (element.vertex_count == 0)
			continue;
		host->poll(host);
		stored =
			derive_element(host, shape_tagged_srid(shape), shape, &element);
		is_kept = passes(context, stored);
		if (is_kept)
			*ARRAY_PUSH(host, kept) = stored;
		else
			host_release(host, stored.bytes);
		dropped_any |= !is_kept;
	}

	if (dropped_any && kept.count > 0)
		selection = collect_parts(host, shape_tagged_srid(shape), kept.items,
								  kept.count);
	for (size_t i = 0; i < kept.count; i++)
		host_release(host, kept.items[i].bytes);
	host_release(host, kept.items);
	return selection;
}

size_t
append_outline(Builder *builder, const Prepared *shape, Box window)
{
	const PointOrEndpoint *end = shape->points + shape->point_count;
	size_t count = 0;
	BoxSearch search;
	uint32_t item;

	boxtree_search(&shape->tree, window, &search);
	for (; boxtree_next(&search, &item); count++)
		builder_add_line(builder, shape->runs[item].vertices,
						 shape->runs[item].segments + 1);
	for (const PointOrEndpoint *point =
			 prepared_points_from(shape, window.xmin);
		 point < end && point->at.x <= window.xmax; point++)
	{
		if (point->ends == 0 && box_covers_vertex(window, point->at))
		{
			builder_add_point(builder, point->at);
			count++;
		}
	}
	return count;
}
