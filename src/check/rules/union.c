/*
 * union.c
 *	  Rules that each row needs a relation with the union of its partners.
 */
#include "postgres.h"

#include "graph/parts.h"
#include "check/rules/location.h"
#include "check/rules/partner_search.h"

/* The first window around a fault has this share of the greatest margin. */
#define FIRST_MARGIN (1.0 / 16)

/* The last collection made: neighbouring rows often need the same one. */
typedef struct Collection
{
	ContextHost memory;
	RowList rows;
	Prepared *prepared;
	Prepared *snapped; /* to itself, once that is needed */
} Collection;

/* The part of the current row that is at fault is measured against these. */
typedef struct Cover
{
	Pass *pass;
	Prepared *together;
} Cover;

static bool
one_partner_covers(Pass *pass)
{
	PartnerSearch search;
	Row *partner;

	search_related(pass, &search);
	while ((partner = next_partner(&search)) != NULL)
	{
		if (pass_holds(pass, pass->shape, pass_partner(pass, partner)))
			return true;
	}
	return false;
}

static void
add_partners_in(Pass *pass, Box window, RowList *rows)
{
	PartnerSearch search;
	Row *row;

	search_partners(pass, window, &search);
	while ((row = next_partner(&search)) != NULL)
		*ARRAY_PUSH(pass->host, *rows) = row;
}

/* The partners that the row meets, in the order of their keys. */
static RowList
find_partners(Pass *pass)
{
	const Prepared *shape = pass->shape;
	RowList rows = {0};
	size_t kept = 0;
	const Row *previous = NULL;

	/* A long line's ends are near far fewer rows than its box is. */
	if (shape->dimension > 0)
		add_partners_in(pass, shape->box, &rows);
	for (uint32 i = 0; shape->dimension == 0 && i < shape->point_count; i++)
		add_partners_in(pass, box_of_vertex(shape->points[i].at), &rows);
	sort_rows(pass, &rows);

	for (size_t i = 0; i < rows.count; i++)
	{
		Row *row = rows.items[i];

		if (row != previous && pass_meets(pass, row))
			rows.items[kept++] = row;
		previous = row;
	}
	rows.count = kept;
	return rows;
}

static Prepared *
collect(Pass *pass, Collection *collection, RowList rows)
{
	Host *host = &collection->memory.host;
	const size_t size = rows.count * sizeof(Row *);

	if (rows.count == 1)
		return pass_partner(pass, rows.items[0]);
	if (rows.count == collection->rows.count &&
		memcmp(rows.items, collection->rows.items, size) == 0)
		return collection->prepared;

	MemoryContextReset(collection->memory.context);
	collection->rows = rows;
	collection->rows.items = host_copy(host, rows.items, size);

	collection->prepared =
		prepare_any_stored(host, collect_rows(pass, host, rows));
	collection->snapped = NULL;
	return collection->prepared;
}

/*
 * Closes the cracks between the partners.  Points have none, and to merge them
 * could move one out of the row's reach.  The same goes for a row of points
 * that only has to be covered.
 */
static Prepared *
close_cracks(Pass *pass, Collection *collection, Prepared *together)
{
	if (pass->snap == 0 || pass->metric->snap_to_itself == NULL ||
		together != collection->prepared || together->dimension == 0 ||
		(pass->shape->dimension == 0 && pass->snap_effect == SNAP_ONLY_GRANTS))
		return together;
	if (collection->snapped == NULL)
		collection->snapped = pass->metric->snap_to_itself(
			&collection->memory.host, together, pass->snap);
	return collection->snapped;
}

/*
 * All that the other layer has within a margin of the box.  Outlines are
 * enough to measure to from outside.
 */
static Prepared *
prepare_surroundings(Pass *pass, Box box, double margin)
{
	const Box window = pass->metric->expand(box, margin);
	Builder builder = builder_start(pass->host, pass->srid);
	const size_t opened = builder_open(&builder, SHAPE_COLLECTION);
	PartnerSearch search;
	Row *row;
	size_t count = 0;

	search_partners_in(pass, window, &search);
	while ((row = next_partner(&search)) != NULL)
		count += pass->metric->append_outline(&builder,
											  pass_partner(pass, row), window);
	builder_close(&builder, opened, count);
	return prepare_any_stored(pass->host, builder_finish(&builder));
}

/*
 * A row that the part does not meet may be the nearest to some point of it.
 * Given a bound on the reach, looks ever further until nothing unseen could
 * lower it.
 */
static double
reach_from_layer(Pass *pass, Prepared *part, double reach)
{
	double margin = 0;

	while (margin < reach)
	{
		Prepared *surroundings;

		margin =
			lesser(reach, greater(4 * margin,
								  greater(reach * FIRST_MARGIN, DBL_MIN)));
		surroundings = prepare_surroundings(pass, part->box, margin);
		if (surroundings->dimension >= 0)
			reach = lesser(reach, pass_reach(pass, part, surroundings));
	}
	return reach;
}

static double
measure_uncovered(void *context, Prepared *part)
{
	const Cover *cover = context;
	Pass *pass = cover->pass;
	const double bound = pass_reach(pass, part, cover->together);

	return pass_tolerates(pass, bound) ? bound
									   : reach_from_layer(pass, part, bound);
}

/* The part is what is not covered, which may be the whole row. */
static void
report_uncovered(Pass *pass, Fault fault, Prepared *part, bool meets_any)
{
	static const char *const subjects[] = {
		[ASPECT_WHOLE] = "",
		[ASPECT_BOUNDARY] = "the boundary of ",
		[ASPECT_ENDS] = "an end of ",
	};
	const char *nearest = !meets_any || part->dimension == 0
							  ? note_nearest(pass, &fault, part)
							  : "";

	fault.message = psprintf(
		"%s%s is not %scovered by %s%s%s%s", subjects[pass->layer->aspect],
		row_name(pass->layer, pass->row),
		meets_any && pass->layer->aspect != ASPECT_ENDS ? "wholly " : "",
		pass->other == pass->layer				 ? "the other rows of "
		: pass->other->aspect == ASPECT_BOUNDARY ? "the boundaries of "
												 : "",
		pass->other->name, nearest, left_out_caveat(pass->other, part->box));
	pass_report(pass, fault);
}

static void
report_partly_uncovered(Pass *pass, Fault fault, Prepared *together)
{
	Cover cover = {pass, together};

	fault.has_reach = true;
	fault.reach = measure_uncovered(
		&cover, prepare_any_stored(pass->host, fault.location));
	if (pass_tolerates(pass, fault.reach))
		return;
	trim_location(pass, &fault, measure_uncovered, &cover);
	report_uncovered(pass, fault,
					 prepare_any_stored(pass->host, fault.location), true);
}

static void
report_mismatch(Pass *pass, Fault fault, bool meets_any)
{
	const char *row = row_name(pass->layer, pass->row);
	const char *caveat = left_out_caveat(pass->other, pass->row->box);
	const char *nearest =
		meets_any ? "" : note_nearest(pass, &fault, pass->shape);

	fault.message =
		meets_any
			? psprintf(
				  "%s lacks the relation \"%s\" to the rows of %s that it meets%s",
				  row, pass->rule.relation, pass->other->name, caveat)
			: psprintf("%s meets no %srow of %s%s%s", row,
					   pass->other == pass->layer ? "other " : "",
					   pass->other->name, nearest, caveat);
	pass_report(pass, fault);
}

/* together is NULL if the row meets no partner. */
static void
report_row(Pass *pass, RowList partners, Prepared *together)
{
	Fault fault = {pass->row, partners.count == 1 ? partners.items[0] : NULL};

	if (together != NULL)
		fault.matrix = pass_matrix(pass, pass->shape, together);
	if ((fault.matrix & MATRIX_A_OUTSIDE_B) &&
		relation_confines(&pass->relation))
		fault.location =
			locate_cells(pass, pass->shape, together, CELLS_A_OUTSIDE_B);
	if (fault.location.bytes != NULL)
	{
		report_partly_uncovered(pass, fault, together);
		return;
	}

	fault.location = derive_copy(pass->host, &pass->cached->shape);
	if (relation_is_coveredby(&pass->relation))
		report_uncovered(pass, fault, pass->shape, false);
	else
		report_mismatch(pass, fault, together != NULL);
}

static void
check_row(Pass *pass, Collection *collection)
{
	const RowList partners = find_partners(pass);
	Prepared *together =
		partners.count > 0 ? collect(pass, collection, partners) : NULL;

	if (together != NULL)
	{
		if (pass->snap_effect == SNAP_ONLY_GRANTS &&
			pass_holds_exactly(pass, pass->shape, together))
			return;
		together = close_cracks(pass, collection, together);
		if (pass_holds_snapped(pass, pass->shape, together))
			return;
	}
	report_row(pass, partners, together);
}

void
check_union(Pass *pass)
{
	const bool one_may_do = relation_is_coveredby(&pass->relation);
	Collection collection = {context_host(AllocSetContextCreate(
		pass->context, "de9im collection", ALLOCSET_DEFAULT_SIZES))};

	while (pass_next(pass))
	{
		if (!one_may_do || !one_partner_covers(pass))
			check_row(pass, &collection);
	}
}
