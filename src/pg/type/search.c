/*
 * search.c
 *	  What a search does with shapes that cannot be related.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "pg/type/disclosure.h"
#include "pg/type/output.h"
#include "pg/type/search.h"

/* Returns false, and leaves the box alone, if all vertices are finite. */
static bool
measure_finite_part(const Shape *shape, Box *box)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;
	Box finite = EMPTY_BOX;
	bool is_partial = false;

	while (shape_next(&cursor, &element))
	{
		CHECK_FOR_INTERRUPTS();
		for (size_t i = 0; i < element.vertex_count; i++)
		{
			const Vertex vertex = shape_vertex(shape, element.ordinates, i);

			if (!vertex_is_finite(vertex))
				is_partial = true;
			else if (i < element_outline_size(&element))
				finite = box_union(finite, box_of_vertex(vertex));
		}
	}
	if (is_partial)
		*box = box_as_stored(finite);
	return is_partial;
}

ShapeHeader
search_get_header(Datum datum, bool *not_finite)
{
	ShapeHeader header = datum_get_header(datum);

	*not_finite = false;
	if (unlikely(box_covers(header.box, EVERYWHERE)))
	{
		struct varlena *value = PG_DETOAST_DATUM(datum);
		const Shape shape = varlena_get_shape(value);

		*not_finite = measure_finite_part(&shape, &header.box);
		if (PointerGetDatum(value) != datum)
			pfree(value);
	}
	return header;
}

static void
add_detail(void *detail)
{
	errdetail_internal("%s", (const char *) detail);
}

static void
raise_with_shapes(const Datum values[2], const ShapeHeader headers[2])
{
	ContextHost memory = context_host(CurrentMemoryContext);
	ErrorContextCallback callback = {error_context_stack, add_detail};
	const Shape shapes[2] = {datum_get_shape(values[0]),
							 datum_get_shape(values[1])};
	const char *texts[2] = {output_excerpt(&shapes[0]),
							output_excerpt(&shapes[1])};

	if (errors_may_show_values())
		error_context_stack = &callback;
	callback.arg = psprintf("The shapes are %s and %s.", texts[0], texts[1]);
	check_same_srid(headers[0].srid, headers[1].srid);
	for (int i = 0; i < 2; i++)
	{
		callback.arg = psprintf("The shape is %s.", texts[i]);
		prepare_or_raise(&memory.host, &shapes[i]);
	}
	error_context_stack = callback.previous;
	elog(ERROR, "rejected a pair of shapes that can be related");
}

void
search_reject_pair(BoxFilter filter, Datum a, Datum b, double distance)
{
	bool not_finite[2];
	const ShapeHeader headers[2] = {search_get_header(a, &not_finite[0]),
									search_get_header(b, &not_finite[1])};

	/* PostGIS's index gives such a shape an endless box, which none covers. */
	const bool cannot_cover = (filter.covers[0] && not_finite[1]) ||
							  (filter.covers[1] && not_finite[0]);

	if (headers_conflict(headers[0], headers[1]) ||
		(!cannot_cover &&
		 search_window_admits(search_window(filter, headers[1], distance),
							  headers[0].box)))
		raise_with_shapes((Datum[]){a, b}, headers);
}

void
search_warn_not_finite(Datum datum)
{
	const Shape shape = datum_get_shape(datum);

	ereport(
		WARNING, errcode(ERRCODE_WARNING),
		errors_may_show_values()
			? errmsg("searching with a shape that is not finite: %s",
					 output_excerpt(&shape))
			: errmsg("searching with a shape that is not finite"),
		errdetail(
			"Such a shape does not match if the box of its finite vertices rules it out, and raises an error otherwise."));
}
