/*
 * inspect.c
 *	  Tells sound rows from bad ones, and mends those that are only invalid.
 */
#include "postgres.h"

#include "valid/validate.h"
#include "graph/derive.h"
#include "check/layer/index_keys.h"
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

static const char *
describe_shape_error(const ShapeError *fault)
{
	switch (fault->kind)
	{
		case SHAPE_ERROR_NOT_FINITE:
			return psprintf("is invalid: vertex %zu is not finite",
							fault->vertex_number);
		case SHAPE_ERROR_LATITUDE:
			return psprintf("is invalid: vertex %zu has a latitude past 90",
							fault->vertex_number);
		case SHAPE_ERROR_ANTIPODAL_EDGE:
			return psprintf(
				"is invalid: the edge from vertex %zu joins antipodes",
				fault->vertex_number);
		case SHAPE_ERROR_FULL_TURN_EDGE:
			return psprintf(
				"is invalid: the edge from vertex %zu goes right round the globe",
				fault->vertex_number);
		case SHAPE_ERROR_HALVING_RING:
			return "is invalid: a ring halves the sphere";
		default:
			return "has arcs too large or too many to be related";
	}
}

static RowFault
unrelatable_fault(Host *host, const Shape *shape, Row *row)
{
	Vertex place = box_finite_vertices(shape, &row->box);
	ShapeError fault;
	Box box;

	metric_of_shape(shape)->compute_box(host, shape, &box, &fault);
	if (fault.kind == SHAPE_ERROR_ANTIPODAL_EDGE ||
		fault.kind == SHAPE_ERROR_FULL_TURN_EDGE ||
		fault.kind == SHAPE_ERROR_LATITUDE)
		place = fault.vertex;

	/* The fault's location must itself have a valid latitude. */
	if (shape->geodetic && vertex_is_finite(place))
		place.y = lesser(greater(place.y, -90), 90);
	return (RowFault){ROW_FAULT_UNREADABLE, describe_shape_error(&fault),
					  point_if_finite(host, row->srid, place)};
}

static const char *
describe_other_srid(int32 own, int32 common)
{
	if (srid_is_geodetic(own) != srid_is_geodetic(common))
		return srid_is_geodetic(own) ? "is geography, but its layer is planar"
									 : "is planar, but its layer is geography";
	return psprintf("has SRID %d, but its layer has %d", srid_untagged(own),
					srid_untagged(common));
}

RowFault
inspect_row(Layer *layer, Row *row, int32 srid)
{
	Host *host = scratch_host(layer->scratch);
	const CachedShape *cached;
	ValidityFaultList faults;

	if (row->state == ROW_NULL)
		return (RowFault){ROW_FAULT_ABSENT, "has a NULL geometry"};
	if (row->state == ROW_UNREADABLE)
		return (RowFault){
			ROW_FAULT_UNREADABLE,
			psprintf(
				"is unreadable: %s",
				(char *) store_get(&layer->store, row->locator, host).bytes)};
	if (row->srid == NO_SRID)
		return (RowFault){ROW_FAULT_ABSENT, "has an empty geometry"};
	if (row->srid != srid)
		return (RowFault){ROW_FAULT_SRID,
						  describe_other_srid(row->srid, srid)};

	cached = layer_shape(layer, row);
	if (cached->prepared == NULL)
		return unrelatable_fault(host, &cached->shape, row);
	row->box = cached->prepared->box;
	row->dimension = (int8) cached->prepared->dimension;
	if (!box_covers(layer->metric->range, row->box))
		return (RowFault){
			ROW_FAULT_INVALID,
			"has coordinates that are not longitude and latitude",
			derive_copy(host, &cached->shape)};

	faults =
		layer->metric->validate(host, &cached->shape, cached->prepared, 1);
	row->exceeds_key =
		(faults.count > 0 || cached->shape.type >= SHAPE_COLLECTION ||
		 !stored_box_covers(&cached->shape, row->box, 0)) &&
		shape_exceeds_key(&cached->shape, layer->scan->source->keys);
	if (faults.count == 0)
		return (RowFault){ROW_FAULT_NONE};
	return (RowFault){ROW_FAULT_INVALID,
					  psprintf("is invalid: %s",
							   validity_fault_reason(faults.items[0].kind)),
					  faults.items[0].has_place
						  ? point_if_finite(host, srid, faults.items[0].place)
						  : NO_SHAPE,
					  true,
					  faults.items[0].kind == INVALID_RING_CROSSES_ITSELF};
}

bool
measure_loops(Layer *layer, Row *row, double *width)
{
	Host *host = scratch_host(layer->scratch);
	const Metric *metric = layer->metric;
	const CachedShape *cached = layer_shape(layer, row);
	const ValidityFaultList faults =
		metric->validate(host, &cached->shape, cached->prepared, SIZE_MAX);
	StoredShape loops;
	Prepared *prepared;

	for (size_t i = 0; i < faults.count; i++)
	{
		if (faults.items[i].kind != INVALID_RING_CROSSES_ITSELF)
			return false;
	}
	loops = metric->find_loops(host, &cached->shape);
	if (loops.bytes == NULL ||
		(prepared = prepare_any_stored(host, loops)) == NULL)
		return false;

	/* Rounding the crossings may leave nothing of them. */
	*width = prepared->dimension == 2
				 ? 2 * metric->reach(host, prepared, prepared)
				 : 0;
	return true;
}

void
mend_row(Layer *layer, Row *row)
{
	const Prepared *valid = layer_mend(layer, row)->prepared;

	row->box = valid->box;
	row->dimension = (int8) valid->dimension;
}
