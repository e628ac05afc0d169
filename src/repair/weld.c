/*
 * weld.c
 *	  Repairs a group of areas by welds, and hands on what they leave.
 *
 * Each result is checked.  A row that fails has all its welds dropped, which
 * leaves its faults to the graph, and only the rows near it are done again.
 */
#include "repair/weld.h"

#include "geometry/order.h"
#include "graph/derive.h"
#include "index/hilbert.h"
#include "valid/make_valid.h"

/* After so many failures the graph takes the whole group. */
#define MAX_ATTEMPTS 12

/* A row that is thinner is left to the graph, which measures what it loses. */
#define MAX_SHARE_SWEPT 0.25

/* The rows that are near a fault after the welds, as a group. */
typedef struct Remainder
{
	RepairGroup group;
	NumberList rows; /* as the welder numbers them */
	double *shares_lost;
} Remainder;

static bool
is_valid(Host *host, const Shape *shape, Prepared *area)
{
	const ValidityFaultList faults = validate_shape(host, shape, area, 1);

	host_release(host, faults.items);
	return faults.count == 0 && area->dimension == 2;
}

static WeldRow
start_row(Host *host, RepairRow *given)
{
	const Shape *shape = &given->shape;
	ShapeError error;
	WeldRow row = {given, prepare_shape(host, shape, &error)};
	StoredShape made_valid;

	if ((shape->type == SHAPE_POLYGON || shape->type == SHAPE_MULTIPOLYGON) &&
		is_valid(host, shape, row.old_area))
		row.first_corners =
			host_allocate(host, row.old_area->chain_count * sizeof(uint32_t));
	else if ((made_valid = make_valid(host, shape)).bytes != NULL)
		row.old_area = prepare_stored(host, made_valid);
	row.area = row.old_area;
	row.needs_places = true;
	return row;
}

static Box
box_of_row(const void *row)
{
	const Shape *shape = &((const WeldRow *) row)->given->shape;
	ShapeError error;
	Box box;

	shape_compute_box(shape, &box, &error);
	return box;
}

static Box
with_room_to_move(const Welder *welder, Box box)
{
	return box_expand_by_radius(box, welder->group->max_move);
}

static Welder
start_welder(RepairGroup *group)
{
	Host *host = group->host;
	Welder welder = {group, host, {host, group->metric}};

	for (uint32_t i = 0; i < group->row_count; i++)
		*ARRAY_PUSH(host, welder.rows) = (WeldRow){&group->rows[i]};
	hilbert_sort(host, welder.rows.items, welder.rows.count, sizeof(WeldRow),
				 box_of_row);
	boxtree_start(&welder.tree,
				  host_allocate(host, boxtree_size(welder.rows.count)));
	for (uint32_t i = 0; i < welder.rows.count; i++)
	{
		WeldRow *row = &welder.rows.items[i];

		host->poll(host);
		*row = start_row(host, row->given);
		boxtree_add(&welder.tree, with_room_to_move(&welder, box_of_row(row)));
	}
	boxtree_finish(&welder.tree);
	return welder;
}

/* Finds all rows that can face this one, however the two are welded. */
static void
search_neighbours(const Welder *welder, uint32_t row, BoxSearch *search)
{
	boxtree_search(
		&welder->tree,
		repair_window(welder->group, boxtree_item(&welder->tree, row)),
		search);
}

static bool
is_welded(const WeldRow *row)
{
	return row->welded.bytes != NULL;
}

static void
update_shape(Welder *welder, WeldRow *row)
{
	Shape shape;

	if (is_welded(row))
	{
		prepared_free(row->area);
		host_release(welder->host, row->welded.bytes);
	}
	row->welded = NO_SHAPE;
	row->area = row->old_area;
	row->needs_shape = false;
	row->mended = rules_welded(welder, row);
	if (row->mended == 0)
		return;
	row->welded = write_welded_row(welder, row);
	row->area = prepare_stored(welder->host, row->welded);
	row->share_swept = area_swept(welder, row) / row->size;
	shape = stored_shape_view(row->welded);
	row->has_failed =
		!(row->share_swept >= 0 && row->share_swept < MAX_SHARE_SWEPT) ||
		!is_valid(welder->host, &shape, row->area);
}

/* Returns whether no row has failed. */
static bool
drop_failed_welds(Welder *welder)
{
	bool holds = true;

	for (uint32_t i = 0; i < welder->rows.count; i++)
	{
		WeldRow *row = &welder->rows.items[i];

		host_poll_at(welder->host, i);
		if (row->has_failed)
			drop_welds(welder, row);
		holds &= !row->has_failed;
		row->has_failed = false;
	}
	return holds;
}

static bool
update_shapes(Welder *welder, bool is_first)
{
	for (uint32_t i = 0; i < welder->rows.count; i++)
	{
		BoxSearch search;
		uint32_t other;

		welder->host->poll(welder->host);
		if (!welder->rows.items[i].needs_shape)
			continue;
		update_shape(welder, &welder->rows.items[i]);
		search_neighbours(welder, i, &search);
		while (!is_first && boxtree_next(&search, &other))
			welder->rows.items[other].needs_places = true;
	}
	return drop_failed_welds(welder);
}

/* A weld may reshape an overlap of peers, but adds none. */
static void
verify_pair(const Welder *welder, WeldRow *a, WeldRow *b)
{
	if ((!is_welded(a) && !is_welded(b)) ||
		!areas_overlap(welder->host, a->area, b->area) ||
		(rows_are_peers(a, b) &&
		 areas_overlap(welder->host, a->old_area, b->old_area)))
		return;
	a->has_failed |= is_welded(a);
	b->has_failed |= is_welded(b);
}

static bool
takes_part(const WeldRow *row)
{
	return row->area->dimension == 2 && row->given->role != ROLE_FILTERED;
}

static void
find_places(Welder *welder, uint32_t number)
{
	WeldRow *row = &welder->rows.items[number];
	Suspects suspects = suspects_start(welder->host, welder->group, row->area);
	BoxSearch search;
	uint32_t item;

	search_neighbours(welder, number, &search);
	while (boxtree_next(&search, &item))
	{
		WeldRow *other = &welder->rows.items[item];
		const size_t count = suspects.places.count;

		welder->host->poll(welder->host);
		if (item == number || other->area->dimension != 2 ||
			!box_intersects(row->area->box, other->area->box))
			continue;
		if (takes_part(other))
			suspects_compare(&suspects, other->area, item < number);
		if (!takes_part(other) || suspects.places.count > count)
			verify_pair(welder, row, other);
	}
	search_neighbours(welder, number, &search);
	while (suspects.unsettled > 0 && boxtree_next(&search, &item))
	{
		if (takes_part(&welder->rows.items[item]))
			suspects_look_across(&suspects, welder->rows.items[item].area);
	}
	host_release(welder->host, row->places.items);
	row->places = suspects_finish(&suspects);
}

static bool
update_places(Welder *welder)
{
	for (uint32_t i = 0; i < welder->rows.count; i++)
	{
		WeldRow *row = &welder->rows.items[i];

		welder->host->poll(welder->host);
		if (row->needs_places && takes_part(row))
			find_places(welder, i);
		row->needs_places = false;
	}
	return drop_failed_welds(welder);
}

/* Only the graph makes a row valid, or matches its arcs. */
static BoxTree
index_places(const Welder *welder)
{
	Host *host = welder->host;
	ARRAY(Box) boxes = {0};
	BoxTree tree;

	for (uint32_t i = 0; i < welder->rows.count; i++)
	{
		const WeldRow *row = &welder->rows.items[i];

		host_poll_at(host, i);
		if (row->first_corners == NULL)
			*ARRAY_PUSH(host, boxes) = boxtree_item(&welder->tree, i);
		for (size_t k = 0; k < row->places.count; k++)
			*ARRAY_PUSH(host, boxes) =
				with_room_to_move(welder, row->places.items[k].box);
	}
	boxtree_start(&tree, host_allocate(host, boxtree_size(boxes.count)));
	for (size_t i = 0; i < boxes.count; i++)
		boxtree_add(&tree, boxes.items[i]);
	boxtree_finish(&tree);
	host_release(host, boxes.items);
	return tree;
}

/* They stay within the group's own, beyond which it lacks rows. */
static RepairFaultList
list_faults_left(const Welder *welder)
{
	const RepairGroup *group = welder->group;
	const BoxTree places = index_places(welder);
	RepairFaultList left = {0};

	for (size_t i = 0; i < group->fault_count; i++)
	{
		RepairFault fault = group->faults[i];
		Box near = EMPTY_BOX;
		BoxSearch search;
		uint32_t item;

		welder->host->poll(welder->host);
		boxtree_search(&places, fault.box, &search);
		while (!box_covers(near, fault.box) && boxtree_next(&search, &item))
			near =
				box_union(near, box_intersection(fault.box,
												 boxtree_item(&places, item)));
		fault.box = near;
		if (!box_is_empty(near))
			*ARRAY_PUSH(welder->host, left) = fault;
	}
	host_release(welder->host, places.nodes);
	return left;
}

static int
compare_keys(const void *a, const void *b, void *context)
{
	const WeldRow *rows = context;
	const RepairRow *first = rows[*(const uint32_t *) a].given;
	const RepairRow *second = rows[*(const uint32_t *) b].given;

	return COMPARE(first, second);
}

static Remainder
gather_remainder(const Welder *welder)
{
	Host *host = welder->host;
	const RepairFaultList faults = list_faults_left(welder);
	bool *is_near = host_allocate_zeros(host, welder->rows.count);
	Remainder rest = {*welder->group};

	for (size_t i = 0; i < faults.count; i++)
	{
		BoxSearch search;
		uint32_t row;

		host->poll(host);
		boxtree_search(&welder->tree,
					   repair_window(welder->group, faults.items[i].box),
					   &search);
		while (boxtree_next(&search, &row))
		{
			if (!is_near[row])
				*ARRAY_PUSH(host, rest.rows) = row;
			is_near[row] = true;
		}
	}
	host_release(host, is_near);
	ARRAY_SORT(host, rest.rows, compare_keys, welder->rows.items);

	rest.shares_lost =
		host_allocate(host, (rest.rows.count + 1) * sizeof(double));
	rest.group.faults = faults.items;
	rest.group.fault_count = faults.count;
	rest.group.row_count = (uint32_t) rest.rows.count;
	rest.group.rows =
		host_allocate(host, (rest.rows.count + 1) * sizeof(RepairRow));
	for (size_t i = 0; i < rest.rows.count; i++)
	{
		const WeldRow *row = &welder->rows.items[rest.rows.items[i]];

		rest.group.rows[i] = *row->given;
		rest.group.rows[i].votes = row->votes;
		if (is_welded(row))
			rest.group.rows[i].shape = stored_shape_view(row->welded);
	}
	return rest;
}

/* The contracts are measured from the rows that were given. */
static bool
repair_remainder(Welder *welder, Remainder *rest, AreaRepairer repair_rest)
{
	*rest = gather_remainder(welder);
	if (rest->rows.count > 0)
		repair_rest(&rest->group, rest->shares_lost);
	for (size_t i = 0; i < rest->rows.count; i++)
	{
		WeldRow *row = &welder->rows.items[rest->rows.items[i]];
		RepairRow *result = &rest->group.rows[i];

		welder->host->poll(welder->host);
		row->has_failed =
			is_welded(row) && result->repaired.bytes != NULL &&
			!second_change_holds(welder->group, &row->given->shape, result,
								 row->share_swept, rest->shares_lost[i]);
	}
	return drop_failed_welds(welder);
}

static void
deliver_rows(const Welder *welder, const Remainder *rest, double *shares_lost)
{
	const RepairRow *rows = welder->group->rows;

	memset(shares_lost, 0, welder->rows.count * sizeof(double));
	for (size_t i = 0; i < rest->rows.count; i++)
	{
		RepairRow *given = welder->rows.items[rest->rows.items[i]].given;
		const RepairRow *result = &rest->group.rows[i];

		given->repaired = result->repaired;
		given->moved = result->moved;
		given->mended = result->mended;
		shares_lost[given - rows] = rest->shares_lost[i];
	}
	for (uint32_t i = 0; i < welder->rows.count; i++)
	{
		const WeldRow *row = &welder->rows.items[i];

		welder->host->poll(welder->host);
		row->given->mended |= row->mended;
		if (row->mended & REPAIR_OVERLAPS)
			shares_lost[row->given - rows] += row->share_swept;
		if (!is_welded(row) || row->given->repaired.bytes != NULL)
			continue;
		row->given->repaired = row->welded;
		row->given->moved = distance_welded(welder, row);
	}
	memcpy(welder->group->left, rest->group.left, sizeof(rest->group.left));
	welder->group->had_cracks = rest->group.had_cracks;
}

static bool
try_welding(RepairGroup *group, double *shares_lost, AreaRepairer repair_rest)
{
	Welder welder;
	Remainder rest;

	if (!(group->rules & REPAIR_OVERLAPS) ||
		!(group->rules & REPAIR_NARROW_GAPS))
		return false;
	welder = start_welder(group);
	if (!plan_welds(&welder))
		return false;
	for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++)
	{
		if (update_shapes(&welder, attempt == 0) && update_places(&welder) &&
			repair_remainder(&welder, &rest, repair_rest))
		{
			deliver_rows(&welder, &rest, shares_lost);
			return true;
		}
	}
	return false;
}

void
repair_by_welding(RepairGroup *group, double *shares_lost,
				  AreaRepairer repair_rest)
{
	if (!try_welding(group, shares_lost, repair_rest))
		repair_rest(group, shares_lost);
}
