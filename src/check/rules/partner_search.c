/*
 * partner_search.c
 *	  Finds the rows that a rule compares with the current one.
 */
#include "postgres.h"

#include "check/rules/partner_search.h"

#include "geometry/linearize.h"

/* To reject a row by its box takes this share of the time to relate it. */
#define BOX_FILTER_WORK (1.0 / 32)

static RowQuery
partner_query(const Pass *pass, const Row *row, Box box)
{
	return (RowQuery){.dimensions = pass->rule.other_dimensions,
					  .condition = {NULL, pass->snap},
					  .box = box,
					  .partner_of = row};
}

static void
start_search(Pass *pass, RowQuery query, ContactTable *table, uint32 subject,
			 PartnerSearch *search)
{
	search->pass = pass;
	search->is_for_relation = query.condition.relation != NULL;
	search->table = table;
	search->has_contacts =
		table != NULL && contact_table_find(table, subject, &search->contacts);
	row_search(pass->other, query, &search->rows);
}

void
search_partners_in(Pass *pass, Box box, PartnerSearch *search)
{
	start_search(pass, partner_query(pass, pass->row, box), NULL, 0, search);
}

void
search_partners(Pass *pass, Box box, PartnerSearch *search)
{
	start_search(pass, partner_query(pass, pass->row, box), &pass->contacts,
				 pass->next_item - 1, search);
}

void
search_related(Pass *pass, PartnerSearch *search)
{
	const bool must_meet = pass->rule.locality != LOCALITY_LAYER;
	RowQuery query = partner_query(pass, pass->row, pass->shape->box);

	query.condition.relation = &pass->relation;
	start_search(pass, query, must_meet ? &pass->contacts : NULL,
				 pass->next_item - 1, search);
}

void
search_around(Pass *pass, ContactTable *table, uint32 subject, Box box,
			  PartnerSearch *search)
{
	start_search(pass, partner_query(pass, NULL, box), table, subject, search);
}

static Row *
next_contact(PartnerSearch *search)
{
	RowSearch *rows = &search->rows;

	while (search->contacts.next < search->contacts.end)
	{
		Row *row;

		rows->item = *search->contacts.next++;
		row = rows->layer->sound_rows[rows->item];
		if (box_intersects(row->box, rows->boxes.window) &&
			row_is_of(row, rows->dimensions) &&
			(rows->partner_of == NULL ||
			 rows_are_partners(rows->layer, rows->partner_of, row)))
			return row;
	}
	return NULL;
}

Row *
next_partner(PartnerSearch *search)
{
	const Pass *pass = search->pass;

	for (;;)
	{
		Row *row = search->has_contacts ? next_contact(search)
										: row_next(&search->rows);
		const bool fits = row == NULL || !search->is_for_relation ||
						  box_filter_covers(pass->box_filter, pass->shape->box,
											row->box, pass->box_snap);

		if (row != NULL && search->table != NULL)
			search->table->box_work += fits ? 1 : BOX_FILTER_WORK;
		if (fits)
			return row;
	}
}

bool
is_mutual(Pass *pass, Row *partner)
{
	return rows_are_partners(pass->layer, partner, pass->row);
}

bool
leads_pair(Pass *pass, const PartnerSearch *search, Row *partner)
{
	Assert(pass->layer == pass->other &&
		   pass->layer->sound_rows[search->rows.item] == partner);
	return search->rows.item >= pass->next_item || !is_mutual(pass, partner);
}

Row *
find_nearest(Pass *pass, Fault *fault, Box box, RowDistance measure,
			 void *context)
{
	return row_nearest(pass->other, partner_query(pass, fault->row, box),
					   measure, context, &fault->nearest_distance);
}

const char *
note_nearest_row(Pass *pass, Fault *fault, const Row *nearest)
{
	if (nearest == NULL)
		return "";
	fault->has_nearest = true;
	fault->nearest_id =
		nearest->key_is_null ? NULL : row_id(pass->other, nearest);
	return psprintf("; the nearest is %s, %.3g away",
					row_name(pass->other, nearest), fault->nearest_distance);
}

double
distance_to_partner(Row *partner, void *context)
{
	DistanceFrom *from = context;
	Pass *pass = from->pass;
	const double distance = pass->metric->distance(
		pass->host, from->shape, pass_partner(pass, partner), from->least);

	from->least = lesser(from->least, distance);
	return distance;
}

const char *
note_nearest(Pass *pass, Fault *fault, Prepared *shape)
{
	return note_nearest_row(
		pass, fault,
		find_nearest(pass, fault, shape->box, distance_to_partner,
					 &(DistanceFrom){pass, shape, INFINITY}));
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
		linearize_into(&builder,
					   &layer_shape(pass->other, rows.items[i])->shape);
	return builder_finish(&builder);
}
