/*
 * contacts.c
 *	  Finds which of many shapes meet, by one plane sweep over all of them.
 *
 * Shapes meet where their edges do, or else one covers the point at which a
 * part of the other begins.  So each chain on the sweep line carries a list of
 * the areas that lie just above it.
 *
 * Shapes that are only near have a vertex near an edge or a vertex.  A cross
 * drawn on each vertex turns that into a meeting.
 */
#include "graph/contacts.h"

#include "prepared/distance.h"

/* Past this many steps for each vertex, the contacts are dense. */
#define MAX_STEPS_PER_VERTEX 16

/* A cell of a list of shapes.  Lists share their tails, and 0 is the empty
 * one. */
typedef struct CoverCell
{
	uint32_t shape;
	size_t rest;
} CoverCell;

typedef struct ContactSearch
{
	Host *host;
	ARRAY(CoverCell) cells;
	ShapeContactList contacts;
	uint32_t *last_partners; /* by shape; they spare most repeats */
	ARRAY(uint32_t) present; /* the shapes at the current event */
	size_t steps;
} ContactSearch;

static void
add_path(ContactFinder *finder, const Vertex *vertices, size_t segments,
		 int winding)
{
	const size_t size = (segments + 1) * sizeof(Vertex);
	const size_t chains_before = finder->sweep.chains.count;

	sweep_add(&finder->sweep,
			  memcpy(host_allocate(finder->sweep.host, size), vertices, size),
			  segments, winding, finder->shape_count);
	finder->vertex_count += segments + 1;
	finder->used += size + (finder->sweep.chains.count - chains_before) *
							   sizeof(MonotoneChain);
}

/* A line within the margin of a point cuts an axis within 1.42 times that. */
static void
add_cross(ContactFinder *finder, Vertex at, double margin)
{
	const Box arms = box_expand(box_of_vertex(at), 1.5 * margin);

	add_path(finder, (Vertex[]){{arms.xmin, at.y}, {arms.xmax, at.y}}, 1, 0);
	add_path(finder, (Vertex[]){{at.x, arms.ymin}, {at.x, arms.ymax}}, 1, 0);
}

bool
contact_finder_add(ContactFinder *finder, const Prepared *shape, double margin)
{
	const bool has_margin = margin > 0;

	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		const Chain *chain = &shape->chains[i];

		host_poll_at(finder->sweep.host, i);
		add_path(finder, chain->vertices, chain->segments, chain->winding);
		for (uint32_t j = 0;
			 has_margin && j < chain->segments && finder->used <= finder->room;
			 j++)
			add_cross(finder, chain->vertices[j], margin);
	}
	for (uint32_t i = 0; i < shape->point_count; i++)
	{
		host_poll_at(finder->sweep.host, i);
		if (has_margin)
			add_cross(finder, shape->points[i].at, margin);
		else if (shape->points[i].ends == 0)
			add_path(finder, &shape->points[i].at, 0, 0);
	}
	finder->shape_count++;
	return finder->used <= finder->room;
}

static void
note_contact(ContactSearch *search, uint32_t a, uint32_t b)
{
	host_poll_at(search->host, search->steps++);
	if (a == b || search->last_partners[a] == b ||
		search->last_partners[b] == a)
		return;
	search->last_partners[a] = b;
	search->last_partners[b] = a;
	*ARRAY_PUSH(search->host, search->contacts) = (ShapeContact){a, b};
	*ARRAY_PUSH(search->host, search->contacts) = (ShapeContact){b, a};
}

static size_t
add_to_cover(ContactSearch *search, size_t cover, uint32_t shape)
{
	host_poll_at(search->host, search->steps++);
	*ARRAY_PUSH(search->host, search->cells) = (CoverCell){shape, cover};
	return search->cells.count - 1;
}

/* The cells before the shape's are copied; usually there are none. */
static size_t
remove_from_cover(ContactSearch *search, size_t cover, uint32_t shape)
{
	size_t found = cover;
	size_t result;

	while (found != 0 && search->cells.items[found].shape != shape)
		found = search->cells.items[found].rest;
	result = search->cells.items[found].rest;
	for (; cover != found; cover = search->cells.items[cover].rest)
		result =
			add_to_cover(search, result, search->cells.items[cover].shape);
	return result;
}

static void
list_owners(ContactSearch *search, MonotoneChainList chains)
{
	for (size_t i = 0; i < chains.count; i++)
	{
		const uint32_t owner = chains.items[i]->owner;

		if (search->present.count == 0 ||
			search->present.items[search->present.count - 1] != owner)
			*ARRAY_PUSH(search->host, search->present) = owner;
	}
}

static void
visit_event(ContactSearch *search, const SweepEvent *event, size_t max_steps)
{
	size_t cover = event->below != NULL ? event->below->label : 0;

	search->present.count = 0;
	list_owners(search, event->arriving);
	list_owners(search, event->leaving);
	list_owners(search, event->points);
	for (size_t i = 0; i < search->present.count && search->steps <= max_steps;
		 i++)
	{
		const uint32_t shape = search->present.items[i];

		for (size_t j = 0; j < i; j++)
			note_contact(search, shape, search->present.items[j]);
		for (size_t cell = cover; cell != 0;
			 cell = search->cells.items[cell].rest)
			note_contact(search, shape, search->cells.items[cell].shape);
	}

	/* At a bend in one chain, what lies above it stays the same. */
	if (event->arriving.count == 1 && event->leaving.count == 1 &&
		event->arriving.items[0] == event->leaving.items[0])
		return;
	for (size_t i = 0; i < event->leaving.count && search->steps <= max_steps;
		 i++)
	{
		MonotoneChain *chain = event->leaving.items[i];

		if (chain->winding != 0)
			cover = chain->winding > 0
						? add_to_cover(search, cover, chain->owner)
						: remove_from_cover(search, cover, chain->owner);
		chain->label = cover;
	}
}

static int
compare_contacts(const void *a, const void *b, void *context)
{
	const ShapeContact *first = a;
	const ShapeContact *second = b;

	if (first->shape != second->shape)
		return first->shape < second->shape ? -1 : 1;
	return (first->other > second->other) - (first->other < second->other);
}

static void
drop_repeats(Host *host, ShapeContactList *contacts)
{
	ShapeContact *items = contacts->items;
	size_t kept = 0;

	ARRAY_SORT(host, *contacts, compare_contacts, NULL);
	for (size_t i = 0; i < contacts->count; i++)
	{
		if (kept == 0 || compare_contacts(&items[kept - 1], &items[i], NULL))
			items[kept++] = items[i];
	}
	contacts->count = kept;
}

bool
contact_finder_run(ContactFinder *finder, ShapeContactList *contacts)
{
	Host *host = finder->sweep.host;
	const size_t max_steps = MAX_STEPS_PER_VERTEX * finder->vertex_count;
	ContactSearch search = {host};
	const SweepEvent *event;

	search.last_partners =
		host_allocate(host, finder->shape_count * sizeof(uint32_t));
	for (uint32_t i = 0; i < finder->shape_count; i++)
		search.last_partners[i] = i;
	*ARRAY_PUSH(host, search.cells) = (CoverCell){0, 0};

	while ((event = sweep_next(&finder->sweep)) != NULL)
	{
		visit_event(&search, event, max_steps);
		if (++search.steps > max_steps ||
			finder->used + search.cells.count * sizeof(CoverCell) +
					search.contacts.count * sizeof(ShapeContact) >
				finder->room)
			return false;
	}
	drop_repeats(host, &search.contacts);
	*contacts = search.contacts;
	return true;
}
