/*
 * contact_table.c
 *	  Lists the rows that each shape meets, where boxes do not tell rows apart.
 *
 * Among contours, or long diagonal strips, nearly every pair of boxes meets.
 * The searches count the candidates that they yield, and once those promise to
 * cost more than a plane sweep over all the shapes, that sweep is made.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "graph/derive.h"
#include "metric/local_plane.h"
#include "check/rules/contact_table.h"

/* With no more candidates than this for each subject, boxes do well enough. */
#define USUAL_CANDIDATES 32

/* A sweep costs about as much for a vertex as testing this many candidates. */
#define CANDIDATES_PER_VERTEX 2

/* With a margin, each vertex gets a cross, and is this many times the work. */
#define CROSS_FACTOR 6

/* The first few subjects say little about the rest. */
#define MAX_EXTRAPOLATION 64

/* The sweep needs straight edges, and so on the sphere a chart. */
typedef struct ContactSweep
{
	ContactFinder finder;
	LocalPlane plane;
} ContactSweep;

static double
table_margin(const ContactTable *table)
{
	return table->is_exact
			   ? 0
			   : greater(table->margin, table->other->metric->least_snap);
}

static double
layer_bytes(const Layer *layer)
{
	double bytes = 0;

	for (size_t i = 0; i < layer->rows.count; i++)
		bytes += layer->rows.items[i].locator.size;
	return bytes;
}

static double
estimate_vertices(const ContactTable *table)
{
	double bytes = layer_bytes(table->other);

	if (table->layer != NULL && table->layer != table->other)
		bytes += layer_bytes(table->layer);
	for (uint32 i = 0; table->layer == NULL && i < table->subject_count; i++)
		bytes += (double) table->shapes[i].size;
	return bytes / sizeof(Vertex);
}

static bool
sweep_would_pay(ContactTable *table, uint32 subjects_done)
{
	if (table->box_work <= (double) USUAL_CANDIDATES * subjects_done)
		return false;
	if (table->vertex_count == 0)
		table->vertex_count = estimate_vertices(table);
	return table->box_work * Min((double) table->subject_count / subjects_done,
								 MAX_EXTRAPOLATION) >
		   table->vertex_count * CANDIDATES_PER_VERTEX *
			   (table_margin(table) > 0 ? CROSS_FACTOR : 1);
}

static bool
add_shape(const ContactTable *table, ContactSweep *sweep, Prepared *shape)
{
	Prepared *planar = plane_project(&sweep->plane, shape);
	const double margin = table_margin(table);
	const double bound =
		plane_length_bound(&sweep->plane, margin, planar->box);

	/* Crosses of many sizes on one vertex would take quadratic time. */
	const bool has_room =
		contact_finder_add(&sweep->finder, planar,
						   bound == margin ? margin : exp2(ceil(log2(bound))));

	if (planar != shape)
		prepared_free(planar);
	return has_room;
}

static bool
add_layer(const ContactTable *table, ContactSweep *sweep, Layer *layer)
{
	for (uint32 i = 0; i < layer->sound.tree.count; i++)
	{
		if (!add_shape(table, sweep,
					   layer_shape(layer, layer->sound_rows[i])->prepared))
			return false;
	}
	return true;
}

static bool
add_subjects(const ContactTable *table, ContactSweep *sweep)
{
	bool has_room = true;

	if (table->layer != NULL)
		return add_layer(table, sweep, table->layer);
	for (uint32 i = 0; has_room && i < table->subject_count; i++)
	{
		Prepared *shape =
			prepare_any_stored(sweep->finder.sweep.host, table->shapes[i]);

		CHECK_FOR_INTERRUPTS();
		has_room = add_shape(table, sweep, shape);
		prepared_free(shape);
	}
	return has_room;
}

/* Keeps the contacts of the subjects with the other layer's rows. */
static void
store_contacts(ContactTable *table, ShapeContactList found)
{
	ContextHost lasting = context_host(table->context);
	const uint32 count = table->subject_count;
	const uint32 first_row = table->layer == table->other ? 0 : count;
	size_t next = 0;

	table->starts =
		host_allocate(&lasting.host, ((size_t) count + 1) * sizeof(size_t));
	for (uint32 subject = 0; subject < count; subject++)
	{
		CHECK_FOR_INTERRUPTS();
		table->starts[subject] = table->items.count;
		for (; next < found.count && found.items[next].shape == subject;
			 next++)
		{
			if (found.items[next].other >= first_row)
				*ARRAY_PUSH(&lasting.host, table->items) =
					found.items[next].other - first_row;
		}
	}
	table->starts[count] = table->items.count;
}

static void
try_sweep(ContactTable *table, uint32 subject)
{
	ContextHost memory = context_host(AllocSetContextCreate(
		table->context, "de9im contacts", ALLOCSET_DEFAULT_SIZES));
	ContactSweep sweep = {{.sweep = {&memory.host},
						   .room = (size_t) maintenance_work_mem * 1024,
						   .ignored = table->ignored,
						   .rule = table->rule}};
	const Prepared *focus =
		table->layer != NULL
			? layer_shape(table->layer, table->layer->sound_rows[subject])
				  ->prepared
			: prepare_any_stored(&memory.host, table->shapes[subject]);
	ShapeContactList found;

	table->was_tried = true;
	plane_around(&memory.host, table->other->metric, focus, INFINITY,
				 &sweep.plane);
	sweep.plane.chart.remembers = false;
	if (add_subjects(table, &sweep) &&
		(table->layer == table->other ||
		 add_layer(table, &sweep, table->other)) &&
		contact_finder_run(&sweep.finder, &found))
	{
		store_contacts(table, found);
		elog(DEBUG1, "swept layer \"%s\" for contacts within %g",
			 table->other->name, table->margin);
	}
	MemoryContextDelete(memory.context);
}

bool
contact_table_find(ContactTable *table, uint32 subject, ItemRange *found)
{
	if (!table->was_tried && sweep_would_pay(table, subject + 1))
		try_sweep(table, subject);
	if (table->starts == NULL)
		return false;
	*found = (ItemRange){table->items.items + table->starts[subject],
						 table->items.items + table->starts[subject + 1]};
	return true;
}

void
contact_table_free(ContactTable *table)
{
	ContextHost lasting = context_host(table->context);

	host_release(&lasting.host, table->starts);
	host_release(&lasting.host, table->items.items);
}
