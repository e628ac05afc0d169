/*
 * union.c
 *	  Rules that each row needs a relation with all that it meets, together.
 */
#include "postgres.h"

#include "overlay/overlay.h"
#include "overlay/parts.h"
#include "measure/reach.h"
#include "check/rules/pass.h"

/* The first look around a fault goes this many times less far than it could.
 */
#define FIRST_LOOK 16

/* The last collection made: neighbouring rows often need the same one. */
typedef struct Collection
{
	ContextHost memory;
	RowList rows;
	Prepared *prepared;
} Collection;

static bool
one_partner_covers(Pass *pass)
{
	RowSearch search;
	Row *partner;

	row_search(
		pass->other,
		(RowQuery){pass->rule.other_dimensions, .box = pass->shape->box},
		&search);
	while ((partner = row_next(&search)) != NULL)
	{
		if (partner != pass->row &&
			box_covers(partner->box, pass->shape->box) &&
			pass_holds(pass, pass->shape, pass_partner(pass, partner)))
			return true;
	}
	return false;
}

static int
compare_rows(const void *a, const void *b, void *layer)
{
	const Row *first = *(Row *const *) a;
	const Row *second = *(Row *const *) b;

	return first == second ? 0 : row_precedes(layer, first, second) ? -1 : 1;
}

static void
add_rows_in(Pass *pass, Box window, RowList *rows)
{
	RowSearch search;
	Row *row;

	row_search(pass->other,
			   (RowQuery){pass->rule.other_dimensions, .box = window},
			   &search);
	while ((row = row_next(&search)) != NULL)
	{
		if (row != pass->row)
			*ARRAY_PUSH(pass->host, *rows) = row;
	}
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
		add_rows_in(pass, shape->box, &rows);
	for (uint32 i = 0; shape->dimension == 0 && i < shape->point_count; i++)
		add_rows_in(pass, box_of_vertex(shape->points[i].at), &rows);
	ARRAY_SORT(pass->host, rows, compare_rows, pass->other);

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
	Builder builder;

	if (rows.count == 1)
		return pass_partner(pass, rows.items[0]);
	if (rows.count == collection->rows.count &&
		memcmp(rows.items, collection->rows.items, size) == 0)
		return collection->prepared;

	MemoryContextReset(collection->memory.context);
	collection->rows = rows;
	collection->rows.items =
		memcpy(host_allocate(host, size), rows.items, size);

	builder = builder_start(host, pass->srid);
	builder_close(&builder, builder_open(&builder, SHAPE_COLLECTION),
				  rows.count);
	for (size_t i = 0; i < rows.count; i++)
		derive_append(&builder,
					  &layer_shape(pass->other, rows.items[i])->shape);
	collection->prepared = prepare_stored(host, builder_finish(&builder));
	return collection->prepared;
}

/*
 * All that the other layer has within a margin of the box.  Outlines are
 * enough to measure to from outside.
 */
static Prepared *
prepare_surroundings(Pass *pass, Box box, double margin)
{
	const Box window = box_intersection(
		WHOLE_PLANE, (Box){box.xmin - margin, box.ymin - margin,
						   box.xmax + margin, box.ymax + margin});
	Builder builder = builder_start(pass->host, pass->srid);
	const size_t opened = builder_open(&builder, SHAPE_COLLECTION);
	RowList rows = {0};
	size_t count = 0;

	add_rows_in(pass, window, &rows);
	for (size_t i = 0; i < rows.count; i++)
		count += append_outline(&builder, pass_partner(pass, rows.items[i]),
								window);
	builder_close(&builder, opened, count);
	return prepare_stored(pass->host, builder_finish(&builder));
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

		margin = lesser(
			reach, greater(4 * margin, greater(reach / FIRST_LOOK, DBL_MIN)));
		surroundings = prepare_surroundings(pass, part->box, margin);
		if (surroundings->dimension >= 0)
			reach = lesser(reach,
						   directed_hausdorff(pass->host, part, surroundings));
	}
	return reach;
}

static void
report_uncovered(Pass *pass, Fault fault, Box place, bool meets_any)
{
	static const char *const subjects[] = {
		[ASPECT_WHOLE] = "",
		[ASPECT_BOUNDARY] = "the boundary of ",
		[ASPECT_ENDS] = "an end of ",
	};

	fault.message = psprintf(
		"%s%s is not %scovered by %s%s%s", subjects[pass->layer->aspect],
		row_name(pass->layer, pass->row),
		meets_any && pass->layer->aspect != ASPECT_ENDS ? "wholly " : "",
		pass->other == pass->layer				 ? "the other rows of "
		: pass->other->aspect == ASPECT_BOUNDARY ? "the boundaries of "
												 : "",
		pass->other->name, left_out_caveat(pass->other, place));
	pass_report(pass, fault);
}

static void
report_mismatch(Pass *pass, Fault fault, bool meets_any)
{
	const char *row = row_name(pass->layer, pass->row);
	const char *caveat = left_out_caveat(pass->other, pass->row->box);

	fault.message =
		meets_any
			? psprintf(
				  "%s lacks the relation \"%s\" to the rows of %s that it meets%s",
				  row, pass->rule.relation, pass->other->name, caveat)
			: psprintf("%s meets no %srow of %s%s", row,
					   pass->other == pass->layer ? "other " : "",
					   pass->other->name, caveat);
	pass_report(pass, fault);
}

static void
report_row(Pass *pass, RowList partners, Prepared *together)
{
	Fault fault = {pass->row, partners.count == 1 ? partners.items[0] : NULL};
	Prepared *part;

	if (together != NULL)
		fault.matrix =
			relate_matrix(pass->host, pass->shape, together, pass->boundary);
	if (together != NULL && relation_confines(&pass->relation) &&
		(fault.matrix & MATRIX_A_OUTSIDE_B))
	{
		fault.location = overlay_cells(pass->host, pass->shape, together,
									   pass->boundary, CELLS_A_OUTSIDE_B);
		part = prepare_stored(pass->host, fault.location);
		fault.has_reach = true;
		fault.reach = directed_hausdorff(pass->host, part, together);
		if (pass_tolerates(pass, fault.reach))
			return;
		fault.reach = reach_from_layer(pass, part, fault.reach);
		report_uncovered(pass, fault, part->box, true);
		return;
	}

	fault.location = derive_copy(pass->host, &pass->figure->shape);
	if (relation_is_coveredby(&pass->relation))
		report_uncovered(pass, fault, pass->row->box, false);
	else
		report_mismatch(pass, fault, together != NULL);
}

void
check_union(Pass *pass)
{
	const bool one_may_do = relation_is_coveredby(&pass->relation);
	Collection collection = {context_host(AllocSetContextCreate(
		pass->context, "de9im collection", ALLOCSET_DEFAULT_SIZES))};

	while (pass_next(pass))
	{
		RowList partners;
		Prepared *together;

		if (one_may_do && one_partner_covers(pass))
			continue;
		partners = find_partners(pass);
		together =
			partners.count > 0 ? collect(pass, &collection, partners) : NULL;
		if (together == NULL || !pass_holds(pass, pass->shape, together))
			report_row(pass, partners, together);
	}
}
