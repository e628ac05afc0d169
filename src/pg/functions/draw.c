/*
 * draw.c
 *	  The SQL function that draws two shapes and their matrix.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "pg/type/datum.h"
#include "render/diagram.h"

PG_FUNCTION_INFO_V1(de9im_draw);
Datum
de9im_draw(PG_FUNCTION_ARGS)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	Host *host = &memory.host;
	const Shape shape_a = datum_get_shape(PG_GETARG_DATUM(0));
	const Shape shape_b = datum_get_shape(PG_GETARG_DATUM(1));
	Markup svg = {host};
	Prepared *a;
	Prepared *b;

	check_same_srid(shape_a.srid, shape_b.srid);
	a = prepare_or_raise(host, &shape_a);
	b = prepare_or_raise(host, &shape_b);
	diagram_write(host, a, b, &svg);
	prepared_free(a);
	prepared_free(b);
	PG_RETURN_TEXT_P(cstring_to_text_with_len(svg.text, (int) svg.length));
}
