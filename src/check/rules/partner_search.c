/*
 * partner_search.c
 *	  Finds the rows that a rule compares with the current one.
 */
#include "postgres.h"

#include "measure/shape_distance.h"
#include "check/rules/partner_search.h"

static RowQuery
partner_query(const Pass *pass, const Row *row, Box box)
{
	return (RowQuery){.dimensions = pass->rule.other_dimensions,
					  .condition = {NULL, pass->snap},
					  .box = box,
					  .partner_of = row};
}

void
search_partners(Pass *pass, Box box, RowSearch *search)
{
	row_search(pass->other, partner_query(pass, pass->row, box), search);
}

void
search_related(Pass *pass, RowSearch *search)
{
	RowQuery query = partner_query(pass, pass->row, pass->shape->box);

	query.condition.relation = &pass->relation;
	row_search(pass->other, query, search);
}

bool
is_mutual(Pass *pass, Row *partner)
{
	return rows_are_partners(pass->layer, partner, pass->row);
}

bool
leads_pair(Pass *pass, const RowSearch *search, Row *partner)
{
	return search->item >= pass->next_item || !is_mutual(pass, partner);
}

const char *
note_nearest_by(Pass *pass, Fault *fault, Box box, RowDistance measure,
				void *context)
{
	const Row *nearest =
		row_nearest(pass->other, partner_query(pass, fault->row, box), measure,
					context, &fault->nearest_distance);

	if (nearest == NULL)
		return "";
	fault->has_nearest = true;
	fault->nearest_id =
		nearest->key_is_null ? NULL : row_id(pass->other, nearest);
	return psprintf("; the nearest is %s, %.3g away",
					row_name(pass->other, nearest), fault->nearest_distance);
}

typedef struct DistanceFrom
{
	Pass *pass;
	Prepared *shape;
} DistanceFrom;

static double
distance_from_shape(Row *row, void *context)
{
	const DistanceFrom *from = context;

	return shapes_distance(from->pass->host, from->shape,
						   pass_partner(from->pass, row));
}

const char *
note_nearest(Pass *pass, Fault *fault, Prepared *shape)
{
	return note_nearest_by(pass, fault, shape->box, distance_from_shape,
						   &(DistanceFrom){pass, shape});
}

static int
compare_rows(const void *a, const void *b, void *layer)
{
	const Row *first = *(Row *const *) a;
	const Row *second = *(Row *const *) b;

	return first == second ? 0 : row_precedes(layer, first, second) ? -1 : 1;
}

void
sort_rows(Pass *pass, RowList *rows)
{
	ARRAY_SORT(pass->host, *rows, compare_rows, pass->other);
}

StoredShape
collect_rows(Pass *pass, Host *host, RowList rows)
{
	Builder builder = builder_start(host, pass->srid);

	if (rows.count != 1)
		builder_close(&builder, builder_open(&builder, SHAPE_COLLECTION),
					  rows.count);
	for (size_t i = 0; i < rows.count; i++)
		derive_append(&builder,
					  &layer_shape(pass->other, rows.items[i])->shape);
	return builder_finish(&builder);
}
