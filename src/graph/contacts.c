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
 *
 * Where a meeting at a point is ignored, shapes that share more than that
 * point have an edge that leaves it along, or inside, the other shape.
 */
#include "graph/contacts.h"

#include "geometry/order.h"
#include "prepared/distance.h"

/* Past this many steps for each vertex, the contacts are dense. */
#define MAX_STEPS_PER_VERTEX 16

/* The low bits of a path's owner.  The others are its shape's number. */
typedef enum PathKind
{
	PATH_FACETS,
	PATH_LEVEL_ARM, /* of a cross */
	PATH_UPRIGHT_ARM,
	PATH_MEMBER, /* not known to be a boundary, or to have true vertices */
	PATH_BOUNDARY_END /* a point that marks the end of a line */
} PathKind;

#define PATH_KIND_BITS 3

/* Paths at an event go by kind, and by may_be_ignored. */
#define PATH_CLASSES (2 * PATH_BOUNDARY_END)

/* A cell of a list of shapes.  Lists share their tails; 0 is the empty one. */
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
	const ContactFinder *finder;
	size_t *last_ends; /* by shape: the last event that was a boundary end */
	size_t event_number;
	ARRAY(uint32_t) present[PATH_CLASSES]; /* the shapes at this event */
	unsigned classes;					   /* a bit for each that has some */
	size_t steps;
	size_t max_steps;
} ContactSearch;

static inline uint32_t
shape_of(const MonotoneChain *chain)
{
	return chain->owner >> PATH_KIND_BITS;
}

static inline PathKind
kind_of(const MonotoneChain *chain)
{
	return chain->owner & ((1 << PATH_KIND_BITS) - 1);
}

static void
add_path(ContactFinder *finder, const Vertex *vertices, size_t segments,
		 int winding, PathKind kind)
{
	const size_t size = (segments + 1) * sizeof(Vertex);
	const size_t chains_before = finder->sweep.chains.count;

	sweep_add(&finder->sweep, host_copy(finder->sweep.host, vertices, size),
			  segments, winding, finder->shape_count << PATH_KIND_BITS | kind);
	finder->vertex_count += segments + 1;
	finder->used += size + (finder->sweep.chains.count - chains_before) *
							   sizeof(MonotoneChain);
}

/* With a vertex at its centre, a cross matches the others there. */
static void
add_arm(ContactFinder *finder, const Vertex ends[2], Vertex centre,
		PathKind kind)
{
	if (finder->ignored == IGNORE_MATCHED && !vertex_equal(ends[0], centre) &&
		!vertex_equal(ends[1], centre))
		add_path(finder, (Vertex[]){ends[0], centre, ends[1]}, 2, 0, kind);
	else
		add_path(finder, ends, 1, 0, kind);
}

/* A line within the margin of a point cuts an axis within 1.42 times that. */
static void
add_cross(ContactFinder *finder, Vertex at, double margin)
{
	const Box arms = box_expand(box_of_vertex(at), 1.5 * margin);
	const Vertex level[] = {{arms.xmin, at.y}, {arms.xmax, at.y}};
	const Vertex upright[] = {{at.x, arms.ymin}, {at.x, arms.ymax}};

	add_arm(finder, level, at, PATH_LEVEL_ARM);
	add_arm(finder, upright, at, PATH_UPRIGHT_ARM);
}

bool
contact_finder_add(ContactFinder *finder, const Prepared *shape, double margin)
{
	const bool has_margin = margin > 0;
	const bool matches_vertices = finder->ignored == IGNORE_MATCHED;
	const PathKind kind =
		shape->needs_union ||
				(matches_vertices && shape->linear_twin.bytes != NULL)
			? PATH_MEMBER
			: PATH_FACETS;

	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		const Chain *chain = &shape->chains[i];

		host_poll_at(finder->sweep.host, i);
		add_path(finder, chain->vertices, chain->segments,
				 matches_vertices ? 0 : chain->winding, kind);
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
			add_path(finder, &shape->points[i].at, 0, 0, PATH_FACETS);
		if (finder->ignored != IGNORE_NONE && !shape->needs_union &&
			ends_are_boundary(shape->points[i].ends, finder->rule))
			add_path(finder, &shape->points[i].at, 0, 0, PATH_BOUNDARY_END);
	}
	if (has_margin && finder->ignored == IGNORE_POINTS)
		finder->ignored = IGNORE_BOUNDARY_POINTS;
	finder->shape_count++;
	return finder->used <= finder->room &&
		   finder->shape_count <= UINT32_MAX >> PATH_KIND_BITS;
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
note_cover(ContactSearch *search, uint32_t shape, size_t cover)
{
	for (; cover != 0; cover = search->cells.items[cover].rest)
		note_contact(search, shape, search->cells.items[cover].shape);
}

static bool
may_be_ignored(const ContactSearch *search, const MonotoneChain *chain)
{
	/* A chain with a vertex at the event has moved on to it. */
	if (search->finder->ignored == IGNORE_MATCHED)
		return kind_of(chain) != PATH_MEMBER &&
			   exact_point_is(&search->finder->sweep.event.at, *chain->low);
	if (search->finder->ignored != IGNORE_BOUNDARY_POINTS)
		return search->finder->ignored == IGNORE_POINTS;
	return (chain->winding != 0 && kind_of(chain) == PATH_FACETS) ||
		   search->last_ends[shape_of(chain)] == search->event_number;
}

static void
classify_paths(ContactSearch *search, MonotoneChainList chains)
{
	for (size_t i = 0; i < chains.count; i++)
	{
		const MonotoneChain *chain = chains.items[i];
		const unsigned class =
			2 * kind_of(chain) + may_be_ignored(search, chain);

		if (kind_of(chain) == PATH_BOUNDARY_END)
			continue;
		if (!(search->classes >> class & 1))
			search->present[class].count = 0;
		else if (search->present[class].items[search->present[class].count -
											  1] == shape_of(chain))
			continue;
		search->classes |= 1U << class;
		*ARRAY_PUSH(search->host, search->present[class]) = shape_of(chain);
	}
}

/*
 * Crosses that overlap also meet at right angles, so parallel arms do not
 * count.  Edges that only cross have no vertex to match.
 */
static bool
classes_meet(const ContactSearch *search, unsigned a, unsigned b)
{
	if (search->finder->ignored == IGNORE_MATCHED && a == 2 * PATH_FACETS &&
		b == a)
		return false;
	return !(a & b & 1) && !(a / 2 == b / 2 && (a / 2 == PATH_LEVEL_ARM ||
												a / 2 == PATH_UPRIGHT_ARM));
}

/* Pairs each shape of the class with the cover, and with those before it. */
static void
note_class(ContactSearch *search, unsigned class, size_t cover)
{
	for (size_t i = 0; i < search->present[class].count &&
					   search->steps <= search->max_steps;
		 i++)
	{
		const uint32_t shape = search->present[class].items[i];

		note_cover(search, shape, cover);
		for (unsigned left = search->classes & ((2U << class) - 1); left != 0;
			 left &= left - 1)
		{
			const unsigned other = (unsigned) __builtin_ctz(left);
			const size_t count =
				other == class ? i : search->present[other].count;

			for (size_t j = 0; j < count && classes_meet(search, class, other);
				 j++)
				note_contact(search, shape, search->present[other].items[j]);
		}
	}
}

/* Gives each chain its cover, and notes what it runs along or inside. */
static void
visit_leaving(ContactSearch *search, MonotoneChainList chains, size_t cover)
{
	const bool ignores = search->finder->ignored != IGNORE_NONE &&
						 search->finder->ignored != IGNORE_MATCHED;
	size_t bundle = 0;

	for (size_t i = 0; i < chains.count && search->steps <= search->max_steps;
		 i++)
	{
		MonotoneChain *chain = chains.items[i];
		const uint32_t shape = shape_of(chain);

		if (!chain->overlaps_previous)
			bundle = i;
		if (ignores &&
			(kind_of(chain) == PATH_FACETS || kind_of(chain) == PATH_MEMBER))
		{
			note_cover(search, shape, cover);
			for (size_t j = bundle; j < i; j++)
				note_contact(search, shape, shape_of(chains.items[j]));
		}
		if (chain->winding != 0)
			cover = chain->winding > 0
						? add_to_cover(search, cover, shape)
						: remove_from_cover(search, cover, shape);
		chain->label = cover;
	}
}

static void
visit_event(ContactSearch *search, const SweepEvent *event)
{
	const size_t cover = event->below != NULL ? event->below->label : 0;

	search->event_number++;
	for (size_t i = 0; i < event->points.count; i++)
	{
		if (kind_of(event->points.items[i]) == PATH_BOUNDARY_END)
			search->last_ends[shape_of(event->points.items[i])] =
				search->event_number;
	}
	search->classes = 0;
	classify_paths(search, event->arriving);
	classify_paths(search, event->leaving);
	classify_paths(search, event->points);
	for (unsigned left = search->classes; left != 0; left &= left - 1)
		note_class(search, (unsigned) __builtin_ctz(left), cover);

	/* At a bend in one chain, what lies above it stays the same. */
	if (event->arriving.count != 1 || event->leaving.count != 1 ||
		event->arriving.items[0] != event->leaving.items[0])
		visit_leaving(search, event->leaving, cover);
}

static int
compare_contacts(const void *a, const void *b, void *context)
{
	const ShapeContact *first = a;
	const ShapeContact *second = b;

	if (first->shape != second->shape)
		return first->shape < second->shape ? -1 : 1;
	return COMPARE(first->other, second->other);
}

bool
contact_finder_run(ContactFinder *finder, ShapeContactList *contacts)
{
	Host *host = finder->sweep.host;
	ContactSearch search = {host, .finder = finder,
							.max_steps =
								MAX_STEPS_PER_VERTEX * finder->vertex_count};
	const SweepEvent *event;

	search.last_ends =
		host_allocate_zeros(host, finder->shape_count * sizeof(size_t));
	search.last_partners =
		host_allocate(host, finder->shape_count * sizeof(uint32_t));
	for (uint32_t i = 0; i < finder->shape_count; i++)
		search.last_partners[i] = i;
	*ARRAY_PUSH(host, search.cells) = (CoverCell){0, 0};

	while ((event = sweep_next(&finder->sweep)) != NULL)
	{
		visit_event(&search, event);
		if (++search.steps > search.max_steps ||
			finder->used + search.cells.count * sizeof(CoverCell) +
					search.contacts.count * sizeof(ShapeContact) >
				finder->room)
			return false;
	}
	ARRAY_SORT_DISTINCT(host, search.contacts, compare_contacts);
	*contacts = search.contacts;
	return true;
}
