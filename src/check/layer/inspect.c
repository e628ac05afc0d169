/*
 * inspect.c
 *	  Tells sound rows from bad ones.
 */
#include "postgres.h"

#include "valid/validate.h"
#include "overlay/derive.h"
#include "check/layer/inspect.h"

/*
 * Boxes the finite vertices of a shape that cannot be related, and gives the
 * first of them.
 */
static Vertex
box_finite_vertices(const Shape *shape, Box *box)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;
	Vertex first = {NAN, NAN};

	while (shape_next(&cursor, &element))
	{
		for (size_t i = 0; i < element.vertex_count; i++)
		{
			const Vertex vertex = shape_vertex(shape, element.ordinates, i);

			if (!vertex_is_finite(vertex))
				continue;
			if (box_is_empty(*box))
				first = vertex;
			*box = box_union(*box, box_of_vertex(vertex));
		}
	}
	return first;
}

static StoredShape
point_if_finite(Host *host, int32 srid, Vertex vertex)
{
	return vertex_is_finite(vertex) ? derive_point(host, srid, vertex)
									: NO_SHAPE;
}

static RowFault
obstacle_flaw(Host *host, const Shape *shape, Row *row)
{
	const Vertex first = box_finite_vertices(shape, &row->box);
	ShapeFault obstacle;
	Box box;

	shape_measure(shape, &box, &obstacle);
	return (RowFault){ROW_FAULT_UNREADABLE,
					  obstacle.kind == SHAPE_FAULT_TYPE
						  ? psprintf("holds a %s, which cannot be related",
									 shape_types[obstacle.type].name)
						  : psprintf("is invalid: vertex %zu is not finite",
									 obstacle.vertex_number),
					  point_if_finite(host, shape->srid, first)};
}

RowFault
inspect_row(Layer *layer, Row *row, int32 srid)
{
	Host *host = progress_host(layer->progress);
	const CachedShape *figure;
	ValidityFaultList defects;

	if (row->state == ROW_NULL)
		return (RowFault){ROW_FAULT_ABSENT, "has a NULL geometry"};
	if (row->state == ROW_UNREADABLE)
		return (RowFault){
			ROW_FAULT_UNREADABLE,
			psprintf(
				"is unreadable: %s",
				(char *) store_get(&layer->store, row->ticket, host).bytes)};
	if (row->srid == NO_SRID)
		return (RowFault){ROW_FAULT_ABSENT, "has an empty geometry"};
	if (row->srid != srid)
		return (RowFault){
			ROW_FAULT_SRID,
			psprintf("has SRID %d, but its layer has %d", row->srid, srid)};

	figure = layer_shape(layer, row);
	if (figure->prepared == NULL)
		return obstacle_flaw(host, &figure->shape, row);
	row->box = figure->prepared->box;
	row->dimension = (int8) figure->prepared->dimension;

	defects = validate_shape(host, &figure->shape, figure->prepared, 1);
	if (defects.count == 0)
		return (RowFault){ROW_FAULT_NONE};
	return (RowFault){ROW_FAULT_INVALID,
					  psprintf("is invalid: %s",
							   validity_fault_reason(defects.items[0].kind)),
					  defects.items[0].has_place
						  ? point_if_finite(host, srid, defects.items[0].place)
						  : NO_SHAPE};
}
