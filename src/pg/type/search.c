/*
 * search.c
 *	  What a search does with shapes that cannot be related.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "pg/type/arguments.h"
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

static char *
shape_excerpt(const Shape *shape)
{
	return span_excerpt(span_of(output_text(shape)));
}

static void
add_detail(void *detail)
{
	errdetail_internal("%s", (const char *) detail);
}

void
search_reject_pair(BoxFilter filter, Datum a, Datum b, double distance)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	ErrorContextCallback callback = {error_context_stack, add_detail};
	bool not_finite[2];
	const ShapeHeader headers[2] = {search_get_header(a, &not_finite[0]),
									search_get_header(b, &not_finite[1])};
	Shape shapes[2];

	/* PostGIS's index gives such a shape an endless box, which none covers. */
	if ((filter.covers[0] && not_finite[1]) ||
		(filter.covers[1] && not_finite[0]) ||
		!search_window_admits(search_window(filter, headers[1], distance),
							  headers[0].box))
		return;

	shapes[0] = datum_get_shape(a);
	shapes[1] = datum_get_shape(b);
	callback.arg =
		psprintf("The shapes are %s and %s.", shape_excerpt(&shapes[0]),
				 shape_excerpt(&shapes[1]));
	error_context_stack = &callback;
	check_same_srid(headers[0].srid, headers[1].srid);
	for (int i = 0; i < 2; i++)
	{
		callback.arg = psprintf("The shape is %s.", shape_excerpt(&shapes[i]));
		prepare_or_raise(&memory.host, &shapes[i]);
	}
	error_context_stack = callback.previous;
	elog(ERROR, "rejected a pair of shapes that can be related");
}

void
search_warn_of_srids(int32 srid_a, int32 srid_b)
{
	/* Their boxes have nothing to do with each other. */
	if (srid_is_geodetic(srid_a) != srid_is_geodetic(srid_b))
		check_same_srid(srid_a, srid_b);

	srid_a = srid_untagged(srid_a);
	srid_b = srid_untagged(srid_b);
	ereport(
		WARNING, errcode(ERRCODE_WARNING),
		errmsg("searching among shapes with different SRIDs, %d and %d",
			   Min(srid_a, srid_b), Max(srid_a, srid_b)),
		errdetail(
			"Such shapes do not match if their boxes rule it out, and raise an error otherwise."));
}

void
search_warn_not_finite(Datum datum)
{
	const Shape shape = datum_get_shape(datum);

	ereport(
		WARNING, errcode(ERRCODE_WARNING),
		errmsg("searching with a shape that is not finite: %s",
			   shape_excerpt(&shape)),
		errdetail(
			"Such a shape does not match if the box of its finite vertices rules it out, and raises an error otherwise."));
}
