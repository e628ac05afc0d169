/*
 * derive.c
 *	  Shapes made from other shapes: copies, members, the union of areas, the
 *	  boundary and the line ends.
 */
#include "graph/derive.h"

#include "geometry/linearize.h"
#include "graph/overlay.h"

StoredShape
derive_point(Host *host, int32_t srid, Vertex vertex)
{
	Builder builder = builder_start(host, srid);

	builder_add_point(&builder, vertex);
	return builder_finish(&builder);
}

/* A collection's members are not written: they are elements of their own. */
static void
append_element(Builder *builder, const Shape *shape, const Element *element)
{
	const size_t opened = builder_open(builder, element->type);
	Vertex *copy =
		(Vertex *) builder_add_vertices(builder, element->vertex_count);

	for (size_t i = 0; i < element->vertex_count; i++)
		copy[i] = shape_vertex(shape, element->ordinates, i);
	for (uint32_t i = 0; element->type == SHAPE_POLYGON && i < element->count;
		 i++)
		builder_end_ring(builder, element->ring_sizes[i]);
	builder_close(builder, opened, element->count);
}

StoredShape
derive_box(Host *host, int32_t srid, Box shell, Box hole)
{
	const Box boxes[] = {shell, hole};
	const size_t count = box_is_empty(hole) ? 1 : 2;
	Builder builder = builder_start(host, srid);
	const size_t polygon = builder_open(&builder, SHAPE_POLYGON);

	for (size_t i = 0; i < count; i++)
	{
		const Box b = boxes[i];
		const Vertex ring[] = {{b.xmin, b.ymin},
							   {b.xmax, b.ymin},
							   {b.xmax, b.ymax},
							   {b.xmin, b.ymax},
							   {b.xmin, b.ymin}};

		builder_add_ring(&builder, ring, sizeof(ring) / sizeof(*ring));
	}
	builder_close(&builder, polygon, count);
	return builder_finish(&builder);
}

StoredShape
derive_copy(Host *host, const Shape *shape)
{
	return linearize_shape(host, shape);
}

StoredShape
derive_element(Host *host, int32_t srid, const Shape *shape,
			   const Element *element)
{
	Builder builder = builder_start(host, srid);

	append_element(&builder, shape, element);
	return builder_finish(&builder);
}

/* For a point, a line or a polygon. */
static int
element_dimension(const Element *element)
{
	return (int) element->type - SHAPE_POINT;
}

StoredShape
derive_elements(Host *host, const Shape *shape, const Element *elements,
				size_t count)
{
	Builder builder = builder_start(host, shape_tagged_srid(shape));
	ShapeType parent = SHAPE_MULTIPOINT + element_dimension(elements);

	for (size_t i = 1; i < count; i++)
	{
		if (elements[i].type != elements->type)
			parent = SHAPE_COLLECTION;
	}
	if (count > 1)
		builder_close(&builder, builder_open(&builder, parent), count);
	for (size_t i = 0; i < count; i++)
		append_element(&builder, shape, &elements[i]);
	return builder_finish(&builder);
}

StoredShape
derive_at_least(Host *host, const Shape *shape, int dimension)
{
	ARRAY(Element) kept = {0};
	ShapeCursor cursor = shape_walk(shape);
	Element element;
	StoredShape result = NO_SHAPE;

	while (shape_next(&cursor, &element))
	{
		if (element.vertex_count > 0 &&
			element_dimension(&element) >= dimension)
			*ARRAY_PUSH(host, kept) = element;
	}
	if (kept.count > 0)
		result = derive_elements(host, shape, kept.items, kept.count);
	host_release(host, kept.items);
	return result;
}

StoredShape
derive_clipped(Host *host, Prepared *shape, Box box)
{
	const StoredShape stored = derive_box(host, shape->srid, box, EMPTY_BOX);
	Prepared *clip = prepare_stored(host, stored);
	const StoredShape clipped =
		overlay_cells(host, shape, clip, BOUNDARY_MOD2,
					  CELL_BIT(CELL_II) | CELL_BIT(CELL_IB) |
						  CELL_BIT(CELL_BI) | CELL_BIT(CELL_BB));

	prepared_free(clip);
	host_release(host, stored.bytes);
	return clipped;
}

StoredShape
keep_only_areas(Host *host, StoredShape whole)
{
	const Shape view = stored_shape_view(whole);
	const StoredShape areas = derive_at_least(host, &view, 2);

	if (areas.bytes == NULL)
		return whole;
	host_release(host, whole.bytes);
	return areas;
}

StoredShape
derive_area(Host *host, Prepared *shape)
{
	return keep_only_areas(
		host,
		overlay_cells(host, shape, shape, BOUNDARY_MOD2, CELL_BIT(CELL_II)));
}

StoredShape
derive_boundary(Host *host, Prepared *area)
{
	Builder builder;
	Prepared *dissolved = NULL;
	StoredShape stored = NO_SHAPE;

	if (area->needs_union)
	{
		stored = derive_area(host, area);
		area = dissolved = prepare_stored(host, stored);
	}

	builder = builder_start(host, area->srid);
	builder_close(&builder, builder_open(&builder, SHAPE_MULTILINESTRING),
				  area->chain_count);
	for (uint32_t i = 0; i < area->chain_count; i++)
	{
		host_poll_at(host, i);
		builder_add_line(&builder, area->chains[i].vertices,
						 area->chains[i].segments + 1);
	}

	prepared_free(dissolved);
	host_release(host, stored.bytes);
	return builder_finish(&builder);
}

StoredShape
derive_ends(Host *host, const Prepared *lines)
{
	Builder builder = builder_start(host, lines->srid);
	const size_t opened = builder_open(&builder, SHAPE_MULTIPOINT);
	size_t count = 0;

	for (uint32_t i = 0; i < lines->point_count; i++)
	{
		host_poll_at(host, i);
		if (lines->points[i].ends > 0)
		{
			builder_add_point(&builder, lines->points[i].at);
			count++;
		}
	}
	builder_close(&builder, opened, count);
	return builder_finish(&builder);
}
