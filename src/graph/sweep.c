/*
 * sweep.c
 *	  The Bentley-Ottmann plane sweep, exact, over monotone chains.
 *
 * Its time grows with the vertices and crossings alone, where a search by
 * boxes is quadratic for nested rings and long diagonals.  All that meets in a
 * point is one event, as in de Berg et al., Computational Geometry, chapter 2.
 *
 * The status is a treap of slots, each of which holds a chain.  A binary heap
 * has one entry for each slot: the end of its segment, or else the place where
 * that crosses the one above.  So a crossing takes no memory until it is next.
 */
#include "graph/sweep.h"

#include "geometry/orientation.h"

typedef enum Side
{
	BELOW,
	ABOVE
} Side;

typedef struct SweepSlot
{
	ExactPoint next_event;
	MonotoneChain *chain;
	struct SweepSlot *neighbours[2]; /* by Side, as are the children */
	struct SweepSlot *children[2];
	struct SweepSlot *parent;
	size_t queue_index;
	uint32_t priority;
} SweepSlot;

typedef struct QueuedSlot
{
	Vertex key; /* of its event, for speed; y is NaN if that is no vertex */
	SweepSlot *slot;
} QueuedSlot;

void
sweep_add(Sweep *sweep, const Vertex *vertices, size_t segments, int winding,
		  uint32_t owner)
{
	if (segments == 0)
		*ARRAY_PUSH(sweep->host, sweep->chains) =
			(MonotoneChain){vertices, vertices, 0, 0, owner};
	for (size_t start = 0, end = 0; start < segments; start = end)
	{
		const int order = vertex_compare(vertices[start], vertices[start + 1]);

		do
			host_poll_at(sweep->host, ++end);
		while (end < segments &&
			   vertex_compare(vertices[end], vertices[end + 1]) == order);
		*ARRAY_PUSH(sweep->host, sweep->chains) =
			order < 0 ? (MonotoneChain){&vertices[start], &vertices[end], 1,
										winding, owner}
					  : (MonotoneChain){&vertices[end], &vertices[start], -1,
										-winding, owner};
	}
}

/* 1 if the point is above the chain's segment, -1 if below, 0 if on it. */
static inline int
side_of_chain(const MonotoneChain *chain, const ExactPoint *point)
{
	const Vertex high = *monotone_chain_high(chain);

	if (point->first != NULL)
		return chain->step *
			   exact_point_orient(monotone_chain_segment(chain), point);
	return vertex_equal(high, point->rounded)
			   ? 0
			   : orient(*chain->low, high, point->rounded);
}

static inline bool
is_earlier(const ExactPoint *a, const ExactPoint *b)
{
	if (a->box.xmin != b->box.xmin)
		return a->box.xmin < b->box.xmin;
	return exact_point_compare(a, b) < 0;
}

static inline bool
is_due_before(const QueuedSlot *a, const QueuedSlot *b)
{
	if (a->key.x != b->key.x)
		return a->key.x < b->key.x;
	if (!isnan(a->key.y + b->key.y))
		return a->key.y < b->key.y;
	return is_earlier(&a->slot->next_event, &b->slot->next_event);
}

static inline void
queue_put(Sweep *sweep, size_t index, QueuedSlot entry)
{
	sweep->queue.items[index] = entry;
	entry.slot->queue_index = index;
}

/* Moves a slot up or down the heap, to where its event belongs. */
static void
queue_sift(Sweep *sweep, SweepSlot *slot)
{
	const QueuedSlot *heap = sweep->queue.items;
	const ExactPoint *event = &slot->next_event;
	const QueuedSlot entry = {
		{event->box.xmin, event->first == NULL ? event->box.ymin : NAN}, slot};
	size_t index = slot->queue_index;

	for (; index > 0 && is_due_before(&entry, &heap[(index - 1) / 2]);
		 index = (index - 1) / 2)
		queue_put(sweep, index, heap[(index - 1) / 2]);
	for (size_t child; (child = 2 * index + 1) < sweep->queue.count;
		 index = child)
	{
		child += child + 1 < sweep->queue.count &&
				 is_due_before(&heap[child + 1], &heap[child]);
		if (!is_due_before(&heap[child], &entry))
			break;
		queue_put(sweep, index, heap[child]);
	}
	queue_put(sweep, index, entry);
}

/* Whether neighbours on the sweep line cross ahead, inside both segments. */
static inline bool
will_cross(const MonotoneChain *lower, const MonotoneChain *upper)
{
	const Vertex a[] = {*lower->low, *monotone_chain_high(lower)};
	const Vertex b[] = {*upper->low, *monotone_chain_high(upper)};

	return greater(a[0].y, a[1].y) > lesser(b[0].y, b[1].y) &&
		   !vertex_equal(a[1], b[1]) && orient(b[0], b[1], a[1]) > 0 &&
		   orient(a[0], a[1], b[1]) < 0;
}

static void
schedule(Sweep *sweep, SweepSlot *slot, bool may_cross)
{
	const SweepSlot *above = slot->neighbours[ABOVE];

	slot->next_event =
		may_cross && above != NULL && will_cross(slot->chain, above->chain)
			? exact_point_of_crossing(monotone_chain_segment(slot->chain),
									  monotone_chain_segment(above->chain))
			: exact_point_of_vertex(*monotone_chain_high(slot->chain));
	queue_sift(sweep, slot);
}

/* The pointer through which the tree reaches the slot. */
static inline SweepSlot **
link_to(Sweep *sweep, const SweepSlot *slot)
{
	SweepSlot *parent = slot->parent;

	return parent == NULL ? &sweep->root
						  : &parent->children[parent->children[ABOVE] == slot];
}

/* Makes a slot the parent of its parent. */
static void
rotate_up(Sweep *sweep, SweepSlot *slot)
{
	SweepSlot *parent = slot->parent;
	const Side side = parent->children[ABOVE] == slot ? ABOVE : BELOW;
	SweepSlot *between = slot->children[!side];

	*link_to(sweep, parent) = slot;
	slot->parent = parent->parent;
	slot->children[!side] = parent;
	parent->parent = slot;
	parent->children[side] = between;
	if (between != NULL)
		between->parent = parent;
}

static void
link_neighbours(SweepSlot *below, SweepSlot *above)
{
	if (below != NULL)
		below->neighbours[ABOVE] = above;
	if (above != NULL)
		above->neighbours[BELOW] = below;
}

/* Adds a slot for the chain between two neighbours, which may be NULL. */
static SweepSlot *
insert_slot(Sweep *sweep, SweepSlot *below, SweepSlot *above,
			MonotoneChain *chain)
{
	SweepSlot *slot = host_allocate(sweep->host, sizeof(SweepSlot));
	const bool hangs_from_below =
		below != NULL && below->children[ABOVE] == NULL;

	/* A linear congruential generator, so that every run is the same. */
	sweep->seed = sweep->seed * 1664525 + 1013904223;
	*slot = (SweepSlot){.chain = chain,
						.parent = hangs_from_below ? below : above,
						.queue_index = sweep->queue.count,
						.priority = sweep->seed};
	link_neighbours(below, slot);
	link_neighbours(slot, above);
	if (slot->parent == NULL)
		sweep->root = slot;
	else
		slot->parent->children[hangs_from_below ? ABOVE : BELOW] = slot;
	while (slot->parent != NULL && slot->parent->priority < slot->priority)
		rotate_up(sweep, slot);

	*ARRAY_PUSH(sweep->host, sweep->queue) = (QueuedSlot){.slot = slot};
	schedule(sweep, slot, false);
	return slot;
}

static void
remove_slot(Sweep *sweep, SweepSlot *slot)
{
	SweepSlot *const *children = slot->children;
	SweepSlot *last = sweep->queue.items[--sweep->queue.count].slot;
	SweepSlot *child;

	while (children[BELOW] != NULL && children[ABOVE] != NULL)
		rotate_up(
			sweep,
			children[children[ABOVE]->priority > children[BELOW]->priority]);
	child = children[children[ABOVE] != NULL];
	*link_to(sweep, slot) = child;
	if (child != NULL)
		child->parent = slot->parent;
	link_neighbours(slot->neighbours[BELOW], slot->neighbours[ABOVE]);

	if (last != slot)
	{
		last->queue_index = slot->queue_index;
		queue_sift(sweep, last);
	}
	host_release(sweep->host, slot);
}

/* The highest slot below the event, and the next above that. */
static void
search_status(const Sweep *sweep, SweepSlot *around[2])
{
	around[BELOW] = around[ABOVE] = NULL;
	for (SweepSlot *slot = sweep->root; slot != NULL;)
	{
		const bool is_below = side_of_chain(slot->chain, &sweep->event.at) > 0;

		around[is_below ? BELOW : ABOVE] = slot;
		slot = slot->children[is_below ? ABOVE : BELOW];
	}
}

/*
 * Sets the event's point, and finds the slots that search_status would.
 * Returns false if there are no more events.
 */
static bool
choose_event(Sweep *sweep, SweepSlot *around[2])
{
	ExactPoint *at = &sweep->event.at;
	SweepSlot *slot =
		sweep->queue.count > 0 ? sweep->queue.items[0].slot : NULL;

	if (sweep->started < sweep->chains.count)
	{
		*at = exact_point_of_vertex(*sweep->chains.items[sweep->started].low);
		if (slot == NULL || is_earlier(at, &slot->next_event))
		{
			search_status(sweep, around);
			return true;
		}
	}
	if (slot == NULL)
		return false;
	*at = slot->next_event;
	while (slot->neighbours[BELOW] != NULL &&
		   side_of_chain(slot->neighbours[BELOW]->chain, at) == 0)
		slot = slot->neighbours[BELOW];
	around[BELOW] = slot->neighbours[BELOW];
	around[ABOVE] = slot;
	return true;
}

/* Lists the chains at the event, from this slot up, and moves them past it. */
static void
list_chains(Sweep *sweep, const SweepSlot *slot)
{
	Host *host = sweep->host;
	SweepEvent *event = &sweep->event;

	event->arriving.count = event->leaving.count = event->points.count = 0;
	event->passing = 0;
	for (; slot != NULL && side_of_chain(slot->chain, &event->at) == 0;
		 slot = slot->neighbours[ABOVE])
	{
		MonotoneChain *chain = slot->chain;

		host_poll_at(host, event->arriving.count);
		*ARRAY_PUSH(host, event->arriving) = chain;
		if (exact_point_is(&event->at, *monotone_chain_high(chain)))
			chain->low += chain->step;
		else
			event->passing++;
		if (chain->low != chain->last)
			*ARRAY_PUSH(host, event->leaving) = chain;
	}
	while (
		sweep->started < sweep->chains.count &&
		exact_point_is(&event->at, *sweep->chains.items[sweep->started].low))
	{
		MonotoneChain *chain = &sweep->chains.items[sweep->started++];
		MonotoneChainList *list =
			chain->step != 0 ? &event->leaving : &event->points;

		host_poll_at(host, sweep->started);
		*ARRAY_PUSH(host, *list) = chain;
	}
}

static int
compare_slopes(const void *a, const void *b, void *context)
{
	const MonotoneChain *first = *(MonotoneChain *const *) a;
	const MonotoneChain *second = *(MonotoneChain *const *) b;
	const Vertex ends[] = {*monotone_chain_high(first),
						   *monotone_chain_high(second)};

	/* Both leave the same point, so a common end is a common slope. */
	if (vertex_equal(ends[0], ends[1]))
		return 0;
	return -cross_sign(*first->low, ends[0], *second->low, ends[1]);
}

static void
sort_leaving(Sweep *sweep)
{
	MonotoneChainList leaving = sweep->event.leaving;

	ARRAY_SORT(sweep->host, leaving, compare_slopes, NULL);
	for (size_t i = 0; i < leaving.count; i++)
		leaving.items[i]->overlaps_previous =
			i > 0 && compare_slopes(&leaving.items[i - 1], &leaving.items[i],
									NULL) == 0;
}

/* Puts the leaving chains in the slots of the arriving ones. */
static void
update_status(Sweep *sweep, SweepSlot *const around[2])
{
	const MonotoneChainList leaving = sweep->event.leaving;
	SweepSlot *filled = around[BELOW];
	SweepSlot *next = around[ABOVE];
	size_t placed = 0;

	for (size_t i = 0; next != NULL && i < sweep->event.arriving.count; i++)
	{
		SweepSlot *slot = next;

		host_poll_at(sweep->host, i);
		next = slot->neighbours[ABOVE];
		if (placed == leaving.count)
		{
			remove_slot(sweep, slot);
			continue;
		}
		filled = slot;
		slot->chain = leaving.items[placed++];
		if (placed < leaving.count)
			schedule(sweep, slot, false);
	}
	for (; placed < leaving.count; placed++)
	{
		host_poll_at(sweep->host, placed);
		filled = insert_slot(sweep, filled, next, leaving.items[placed]);
	}

	if (filled != around[BELOW])
		schedule(sweep, filled, true);
	if (around[BELOW] != NULL)
		schedule(sweep, around[BELOW], true);
}

static int
compare_starts(const void *a, const void *b, void *context)
{
	return vertex_compare(*((const MonotoneChain *) a)->low,
						  *((const MonotoneChain *) b)->low);
}

const SweepEvent *
sweep_next(Sweep *sweep)
{
	SweepSlot *around[2];

	if (sweep->started == 0)
		ARRAY_SORT(sweep->host, sweep->chains, compare_starts, NULL);
	if (!choose_event(sweep, around))
		return NULL;
	host_poll_at(sweep->host, sweep->event_count++);

	sweep->event.below = around[BELOW] != NULL ? around[BELOW]->chain : NULL;
	list_chains(sweep, around[ABOVE]);
	sort_leaving(sweep);
	update_status(sweep, around);
	return &sweep->event;
}

void
sweep_free(Sweep *sweep)
{
	Host *host = sweep->host;

	for (size_t i = 0; i < sweep->queue.count; i++)
		host_release(host, sweep->queue.items[i].slot);
	host_release(host, sweep->queue.items);
	host_release(host, sweep->chains.items);
	host_release(host, sweep->event.arriving.items);
	host_release(host, sweep->event.leaving.items);
	host_release(host, sweep->event.points.items);
}
