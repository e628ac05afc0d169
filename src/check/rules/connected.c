/*
 * connected.c
 *	  The rule that a layer's rows form one network.
 *
 * Union-find over the pairs that meet gives the connected components.  Each
 * but the largest is an island.
 */
#include "postgres.h"

#include "check/rules/partner_search.h"

/* A row in the forest. */
typedef struct NetworkRow
{
	uint32 parent;
	uint32 next; /* in a circular list of the component's rows */
	uint32 size; /* of the component, if this is its root */
} NetworkRow;

/* Rows are numbered by their places in the layer. */
typedef struct Network
{
	Pass *pass;
	NetworkRow *forest;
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

static void
join_partners(Network *network)
{
	Pass *pass = network->pass;
	PartnerSearch search;
	Row *partner;

	search_partners(pass, pass->row->box, &search);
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
} Island;

static double
distance_from_island(Row *row, void *context)
{
	Island *island = context;

	return find_root(island->network, row) == island->root
			   ? INFINITY
			   : distance_to_partner(row, &island->from);
}

static void
report_island(const Network *network, uint32 root)
{
	Pass *pass = network->pass;
	const RowList rows = list_component(network, root);
	Fault fault = {rows.items[0],
				   .location = collect_rows(pass, pass->host, rows)};
	Prepared *shape = prepare_any_stored(pass->host, fault.location);
	Island island = {network, root, {pass, shape, INFINITY}};
	const char *nearest = note_nearest_by(pass, &fault, shape->box,
										  distance_from_island, &island);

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
		pass, host_allocate(&lasting.host, count * sizeof(NetworkRow))};
	RowList rows = {0};
	uint32 main_root;

	for (uint32 i = 0; i < count; i++)
		network.forest[i] = (NetworkRow){i, i, 1};
	while (pass_next(pass))
	{
		*ARRAY_PUSH(&lasting.host, rows) = pass->row;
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
