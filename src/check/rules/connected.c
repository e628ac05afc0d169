/*
 * connected.c
 *	  The rule that a layer's rows form one network.
 *
 * Union-find over the pairs that meet gives the connected components.  Each
 * but the largest is an island.  Where many rows are stacked, nearly all pairs
 * are joined already, so a search skips whole subtrees of its own component.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "check/rules/partner_search.h"

/*
 * How many different shapes with one box are remembered, to find their copies.
 */
#define MAX_ORIGINALS 16

/* A row in the forest. */
typedef struct NetworkRow
{
	uint32 parent;
	uint32 next;  /* in a circular list of the component's rows */
	uint32 size;  /* of the component, if this is its root */
	uint32 item;  /* in the layer's index */
	bool is_copy; /* of another row's shape */
} NetworkRow;

/* Rows are numbered by their places in the layer. */
typedef struct Network
{
	Pass *pass;
	NetworkRow *forest;

	/* For each item of the index: those from it to this one are joined. */
	uint32 *joined_to;

	/* Recent rows that have the current row's box. */
	Row *originals[MAX_ORIGINALS];
	int original_count;

	/*
	 * Where boxes are crowded, an island's nearest row is first looked for
	 * among those within a margin.  The next table has a wider one, from the
	 * distances that were found otherwise, and is made once it would pay.
	 */
	ContactTable near;
	ContactTable next_near;
	double missed_distances;
	uint32 misses;
} Network;

static inline uint32
row_number(const Network *network, const Row *row)
{
	return (uint32) (row - network->pass->layer->rows.items);
}

static inline Row *
numbered_row(const Network *network, uint32 number)
{
	return &network->pass->layer->rows.items[number];
}

/* With path halving. */
static uint32
find_root(const Network *network, const Row *row)
{
	NetworkRow *forest = network->forest;
	uint32 i = row_number(network, row);

	for (; forest[i].parent != i; i = forest[i].parent)
		forest[i].parent = forest[forest[i].parent].parent;
	return i;
}

static void
unite(Network *network, uint32 a, uint32 b)
{
	NetworkRow *forest = network->forest;
	const uint32 root = forest[a].size >= forest[b].size ? a : b;
	const uint32 child = root == a ? b : a;
	const uint32 after_root = forest[root].next;

	Assert(a != b && forest[a].parent == a && forest[b].parent == b);
	forest[child].parent = root;
	forest[root].size += forest[child].size;
	forest[root].next = forest[child].next;
	forest[child].next = after_root;
}

/* A BoxPruner: whether all the items are in the current row's component. */
static bool
are_joined(const void *context, Box box, uint32 first, uint32 last)
{
	const Network *network = context;
	Row *const *rows = network->pass->layer->sound_rows;
	const uint32 root = find_root(network, network->pass->row);
	uint32 *end = &network->joined_to[first];

	if (find_root(network, rows[first]) != root)
		return false;
	while (*end < last && find_root(network, rows[*end + 1]) == root)
		*end = network->joined_to[*end + 1];
	return *end >= last;
}

/* An earlier row of the same shape, which has met all that this one would. */
static Row *
find_original(Network *network)
{
	Pass *pass = network->pass;
	const Shape *own = &pass->cached->shape;

	if (network->original_count > 0 &&
		!box_equal(network->originals[0]->box, pass->row->box))
		network->original_count = 0;
	for (int i = 0; i < network->original_count; i++)
	{
		const Shape *other =
			&layer_shape(pass->layer, network->originals[i])->shape;

		if (other->stride == own->stride &&
			other->end - other->body == own->end - own->body &&
			memcmp(other->body, own->body, own->end - own->body) == 0)
			return network->originals[i];
	}
	if (network->original_count < MAX_ORIGINALS)
		network->originals[network->original_count++] = pass->row;
	return NULL;
}

static void
join_partners(Network *network)
{
	Pass *pass = network->pass;
	Row *partner =
		pass->layer->pair_filter == NULL ? find_original(network) : NULL;
	PartnerSearch search;

	if (partner != NULL)
	{
		network->forest[row_number(network, pass->row)].is_copy = true;
		if (find_root(network, partner) != find_root(network, pass->row))
			unite(network, find_root(network, partner),
				  find_root(network, pass->row));
		return;
	}
	search_partners(pass, pass->row->box, &search);
	search.rows.skips = are_joined;
	search.rows.skip_context = network;
	while ((partner = next_partner(&search)) != NULL)
	{
		const uint32 a = find_root(network, pass->row);
		const uint32 b = find_root(network, partner);

		if (a != b && leads_pair(pass, &search, partner) &&
			pass_meets(pass, partner))
			unite(network, a, b);
	}
}

/* The component's rows, in the order of their keys. */
static RowList
list_component(const Network *network, uint32 root)
{
	Pass *pass = network->pass;
	RowList rows = {0};
	uint32 i = root;

	do
	{
		host_poll_at(pass->host, rows.count);
		*ARRAY_PUSH(pass->host, rows) = numbered_row(network, i);
		i = network->forest[i].next;
	} while (i != root);
	Assert(rows.count == network->forest[root].size);
	sort_rows(pass, &rows);
	return rows;
}

typedef struct Island
{
	const Network *network;
	uint32 root;
	DistanceFrom from;
	size_t candidates;
} Island;

static double
distance_from_island(Row *row, void *context)
{
	Island *island = context;

	island->candidates++;
	return find_root(island->network, row) == island->root
			   ? INFINITY
			   : distance_to_partner(row, &island->from);
}

/* The island's shape, to measure from.  Copies would only slow that down. */
static Prepared *
prepare_island(const Network *network, RowList rows, StoredShape whole)
{
	Pass *pass = network->pass;
	RowList originals = {0};

	for (size_t i = 0; i < rows.count; i++)
	{
		if (!network->forest[row_number(network, rows.items[i])].is_copy)
			*ARRAY_PUSH(pass->host, originals) = rows.items[i];
	}
	return prepare_any_stored(pass->host,
							  originals.count < rows.count
								  ? collect_rows(pass, pass->host, originals)
								  : whole);
}

/* NULL unless the table shows which row is the nearest. */
static Row *
find_nearest_contact(Network *network, Island *island, RowList rows,
					 Fault *fault)
{
	Layer *layer = network->pass->layer;
	Row *nearest = NULL;
	ItemRange contacts;

	fault->nearest_distance = island->from.least = network->near.margin;
	for (size_t i = 0; i < rows.count; i++)
	{
		contact_table_find(
			&network->near,
			network->forest[row_number(network, rows.items[i])].item,
			&contacts);
		while (contacts.next < contacts.end)
		{
			Row *row = layer->sound_rows[*contacts.next++];
			const double distance =
				row_is_of(row, network->pass->rule.other_dimensions) &&
						rows_are_partners(layer, fault->row, row)
					? distance_from_island(row, island)
					: INFINITY;

			CHECK_FOR_INTERRUPTS();
			if (distance < fault->nearest_distance ||
				(distance == fault->nearest_distance &&
				 (nearest == NULL || row_precedes(layer, row, nearest))))
			{
				nearest = row;
				fault->nearest_distance = distance;
			}
		}
	}
	return nearest;
}

static ContactTable
start_near_table(const Pass *pass)
{
	return (ContactTable){.context = pass->context,
						  .other = pass->layer,
						  .layer = pass->layer,
						  .subject_count = pass->layer->sound.tree.count};
}

static void
note_miss(Network *network, const Island *island, double distance)
{
	ContactTable *next = &network->next_near;
	ItemRange contacts;

	network->missed_distances += distance;
	next->margin = 2 * network->missed_distances / ++network->misses;
	next->box_work += (double) island->candidates;
	if (next->margin < DBL_MAX / 4 &&
		contact_table_find(next, network->forest[island->root].item,
						   &contacts))
	{
		contact_table_free(&network->near);
		network->near = *next;
		*next = start_near_table(network->pass);
		network->missed_distances = network->misses = 0;
	}
}

static Row *
find_nearest_row(Network *network, Island *island, RowList rows, Fault *fault)
{
	Row *nearest = network->near.starts != NULL
					   ? find_nearest_contact(network, island, rows, fault)
					   : NULL;

	if (nearest != NULL)
		return nearest;
	island->from.least = INFINITY;
	nearest = find_nearest(network->pass, fault, island->from.shape->box,
						   distance_from_island, island);
	if (nearest != NULL)
		note_miss(network, island, fault->nearest_distance);
	return nearest;
}

static void
report_island(Network *network, uint32 root)
{
	Pass *pass = network->pass;
	const RowList rows = list_component(network, root);
	Fault fault = {rows.items[0],
				   .location = collect_rows(pass, pass->host, rows)};
	Prepared *shape = prepare_island(network, rows, fault.location);
	Island island = {network, root, {pass, shape, INFINITY}};
	const char *nearest = note_nearest_row(
		pass, &fault, find_nearest_row(network, &island, rows, &fault));

	fault.message = psprintf(
		"%s%s is cut off from the rest%s%s", row_name(pass->layer, fault.row),
		rows.count > 1 ? psprintf(", with %zu more,", rows.count - 1) : "",
		nearest, left_out_caveat(pass->layer, shape->box));
	pass_report(pass, fault);
}

/* The root of the largest component; of equals, that with the first key. */
static uint32
find_main_root(const Network *network, RowList rows)
{
	const Row *best = rows.items[0];

	for (size_t i = 1; i < rows.count; i++)
	{
		const uint32 size =
			network->forest[find_root(network, rows.items[i])].size;
		const uint32 best_size =
			network->forest[find_root(network, best)].size;

		host_poll_at(network->pass->host, i);
		if (size > best_size ||
			(size == best_size &&
			 row_precedes(network->pass->layer, rows.items[i], best)))
			best = rows.items[i];
	}
	return find_root(network, best);
}

void
check_connected(Pass *pass)
{
	ContextHost lasting = context_host(pass->context);
	const size_t count = pass->layer->rows.count;
	Network network = {
		pass, host_allocate(&lasting.host, count * sizeof(NetworkRow)),
		host_allocate(&lasting.host, count * sizeof(uint32)),
		.next_near = start_near_table(pass)};
	RowList rows = {0};
	uint32 main_root;

	for (uint32 i = 0; i < count; i++)
	{
		network.forest[i] = (NetworkRow){i, i, 1};
		network.joined_to[i] = i;
	}
	while (pass_next(pass))
	{
		*ARRAY_PUSH(&lasting.host, rows) = pass->row;
		network.forest[row_number(&network, pass->row)].item =
			pass->next_item - 1;
		join_partners(&network);
	}
	if (rows.count == 0)
		return;

	main_root = find_main_root(&network, rows);
	progress_stage(pass->layer->progress, "listing the islands of",
				   pass->layer->name, rows.count);
	for (size_t i = 0; i < rows.count; i++)
	{
		const uint32 number = row_number(&network, rows.items[i]);

		scratch_next_row(pass->layer->scratch);
		if (network.forest[number].parent == number && number != main_root)
			report_island(&network, number);
	}
}
