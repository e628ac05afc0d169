/*
 * partner_search.c
 *	  Finds the rows that a rule compares with the current one.
 */
#include "postgres.h"

#include "check/rules/partner_search.h"

static RowQuery
partner_query(const Pass *pass, const Row *row, Box box)
{
	return (RowQuery){.dimensions = pass->rule.other_dimensions,
					  .condition = {NULL, pass->snap},
					  .box = box,
					  .partner_of = row};
}

static void
start_search(Pass *pass, RowQuery query, bool must_meet, PartnerSearch *search)
{
	search->pass = pass;
	search->is_for_relation = query.condition.relation != NULL;
	search->must_meet = must_meet;
	search->has_contacts =
		must_meet && contact_table_find(pass, &search->contacts);
	row_search(pass->other, query, &search->rows);
}

void
search_window(Pass *pass, Box box, PartnerSearch *search)
{
	start_search(pass, partner_query(pass, pass->row, box), false, search);
}

void
search_partners(Pass *pass, Box box, PartnerSearch *search)
{
	start_search(pass, partner_query(pass, pass->row, box), true, search);
}

void
search_related(Pass *pass, PartnerSearch *search)
{
	RowQuery query = partner_query(pass, pass->row, pass->shape->box);

	query.condition.relation = &pass->relation;
	start_search(pass, query, pass->rule.locality != LOCALITY_LAYER, search);
}

static Row *
next_contact(PartnerSearch *search)
{
	const Pass *pass = search->pass;
	RowContacts *contacts = &search->contacts;

	while (contacts->next < contacts->end)
	{
		Row *row;

		search->rows.item = contacts->next++->other - contacts->first_other;
		row = pass->other->sound.rows[search->rows.item];
		if (box_intersects(row->box, search->rows.boxes.window) &&
			row_is_of(row, pass->rule.other_dimensions) &&
			rows_are_partners(pass->other, pass->row, row))
			return row;
	}
	return NULL;
}

Row *
next_partner(PartnerSearch *search)
{
	Pass *pass = search->pass;
	Row *row;

	do
	{
		row = search->has_contacts ? next_contact(search)
								   : row_next(&search->rows);
		pass->candidate_count += row != NULL && search->must_meet;
	} while (row != NULL && search->is_for_relation &&
			 !box_filter_covers(pass->box_filter, pass->shape->box, row->box,
								pass->box_snap));
	return row;
}

bool
is_mutual(Pass *pass, Row *partner)
{
	return rows_are_partners(pass->layer, partner, pass->row);
}

bool
leads_pair(Pass *pass, const PartnerSearch *search, Row *partner)
{
	return search->rows.item >= pass->next_item || !is_mutual(pass, partner);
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

double
distance_to_partner(Row *partner, void *context)
{
	DistanceFrom *from = context;
	Pass *pass = from->pass;
	const double distance =
		metric_distance(pass->host, pass->metric, from->shape,
						pass_partner(pass, partner), from->least);

	from->least = lesser(from->least, distance);
	return distance;
}

const char *
note_nearest(Pass *pass, Fault *fault, Prepared *shape)
{
	return note_nearest_by(pass, fault, shape->box, distance_to_partner,
						   &(DistanceFrom){pass, shape, INFINITY});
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
