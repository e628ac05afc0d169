/*
 * contact_table.c
 *	  Lists the rows that each row meets, where boxes do not tell rows apart.
 *
 * Among contours, or long diagonal strips, nearly every pair of boxes meets. A
 * pass counts the candidates that its searches yield, and once they promise to
 * cost more than a plane sweep over all the rows, it makes that sweep.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "check/rules/contact_table.h"

/* With no more candidates than this for each row, boxes do well enough. */
#define USUAL_CANDIDATES 32

/* A sweep costs about as much for a vertex as testing this many candidates. */
#define CANDIDATES_PER_VERTEX 4

/* The first few rows say little about the rest. */
#define MAX_EXTRAPOLATION 64

typedef struct ContactTable
{
	double vertex_count; /* of both layers, roughly */
	bool was_tried;
	size_t *starts; /* of each row's contacts; NULL if there is no table */
	ShapeContactList contacts;
} ContactTable;

static double
estimate_vertices(const Layer *layer)
{
	double bytes = 0;

	for (size_t i = 0; i < layer->rows.count; i++)
		bytes += layer->rows.items[i].locator.size;
	return bytes / sizeof(Vertex);
}

static bool
add_layer(Pass *pass, ContactFinder *finder, Layer *layer)
{
	const double snap = pass->snap_effect == SNAP_ONLY_DENIES ? 0 : pass->snap;

	for (uint32 i = 0; i < layer->sound.tree.count; i++)
	{
		Row *row = layer->sound.rows[i];
		const double margin =
			radius_bound(metric_radius(pass->metric, snap), row->box);

		if (!contact_finder_add(finder, layer_shape(layer, row)->prepared,
								(Vertex){margin, margin}))
			return false;
	}
	return true;
}

static uint32
first_other(const Pass *pass)
{
	return pass->other == pass->layer ? 0 : pass->layer->sound.tree.count;
}

/* Keeps the contacts of the layer's rows with the other's. */
static void
store_contacts(Pass *pass, ContactTable *table, ShapeContactList found)
{
	ContextHost lasting = context_host(pass->context);
	const uint32 rows = pass->layer->sound.tree.count;
	size_t next = 0;

	table->starts = host_allocate(&lasting.host, (rows + 1) * sizeof(size_t));
	for (uint32 row = 0; row < rows; row++)
	{
		CHECK_FOR_INTERRUPTS();
		table->starts[row] = table->contacts.count;
		for (; next < found.count && found.items[next].shape == row; next++)
		{
			if (found.items[next].other >= first_other(pass))
				*ARRAY_PUSH(&lasting.host, table->contacts) =
					found.items[next];
		}
	}
	table->starts[rows] = table->contacts.count;
}

static void
try_sweep(Pass *pass, ContactTable *table)
{
	ContextHost memory = context_host(AllocSetContextCreate(
		pass->context, "de9im contacts", ALLOCSET_DEFAULT_SIZES));
	ContactFinder finder = {.sweep = {&memory.host},
							.room = (size_t) maintenance_work_mem * 1024};
	ShapeContactList found;

	table->was_tried = true;
	if (add_layer(pass, &finder, pass->layer) &&
		(pass->other == pass->layer ||
		 add_layer(pass, &finder, pass->other)) &&
		contact_finder_run(&finder, &found))
		store_contacts(pass, table, found);
	MemoryContextDelete(memory.context);
}

static bool
is_crowded(const Pass *pass)
{
	return pass->candidate_count > (uint64) USUAL_CANDIDATES * pass->next_item;
}

static bool
sweep_would_pay(const Pass *pass, const ContactTable *table)
{
	const double extrapolation =
		Min((double) pass->layer->sound.tree.count / pass->next_item,
			MAX_EXTRAPOLATION);

	return is_crowded(pass) && (double) pass->candidate_count * extrapolation >
								   CANDIDATES_PER_VERTEX * table->vertex_count;
}

bool
contact_table_find(Pass *pass, RowContacts *contacts)
{
	ContactTable *table = pass->contact_table;
	const uint32 row = pass->next_item - 1;

	if (table == NULL)
	{
		if (!is_crowded(pass) || pass->metric == METRIC_SPHERE)
			return false;
		table = pass->contact_table =
			MemoryContextAllocZero(pass->context, sizeof(ContactTable));
		table->vertex_count =
			estimate_vertices(pass->layer) +
			(pass->other != pass->layer ? estimate_vertices(pass->other) : 0);
	}
	if (!table->was_tried && sweep_would_pay(pass, table))
		try_sweep(pass, table);
	if (table->starts == NULL)
		return false;

	*contacts = (RowContacts){table->contacts.items + table->starts[row],
							  table->contacts.items + table->starts[row + 1],
							  first_other(pass)};
	return true;
}
