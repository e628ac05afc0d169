/*
 * parts.c
 *	  Selects parts of a shape: some of its members, or its edges in a window.
 */
#include "graph/parts.h"

StoredShape
select_parts(Host *host, const Shape *shape, PartFilter passes, void *context)
{
	ARRAY(Element) kept = {0};
	ShapeCursor cursor = shape_walk(shape);
	Element element;
	bool dropped_any = false;
	StoredShape selection = NO_SHAPE;

	while (shape_next(&cursor, &element))
	{
		StoredShape stored;

		if (element.vertex_count == 0)
			continue;
		host->poll(host);
		stored =
			derive_element(host, shape_tagged_srid(shape), shape, &element);
		if (passes(context, stored))
			*ARRAY_PUSH(host, kept) = element;
		else
			dropped_any = true;
		host_release(host, stored.bytes);
	}

	if (dropped_any && kept.count > 0)
		selection = derive_elements(host, shape, kept.items, kept.count);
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
