/*
 * repair_groups.c
 *	  Groups a layer's faults that interact, and repairs each group.
 *
 * Two faults interact if one row is near both.  Only the group in hand has its
 * shapes in memory.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "geometry/order.h"
#include "index/disjoint_sets.h"
#include "repair/suspects.h"
#include "valid/unmatched_vertex.h"
#include "check/repair.h"
#include "check/rules/pass.h"

/* Until its group is in hand, a fault's rows are numbered as the layer's. */
typedef struct LayerFault
{
	RepairFault fault;
	uint32 row; /* one that is near it */
} LayerFault;

typedef struct Grouping
{
	RepairJob *job;
	Layer *layer;
	Dimensions dimension;
	RepairGroup settings;
	RepairRule rule; /* whose check is running */

	ARRAY(LayerFault) faults;
	Box last_window;	 /* whose rows are known to be in one group */
	uint32 *roots;		 /* by row */
	uint32 *numbers;	 /* by row: its place in its group, or NO_REPAIR_ROW */
	bool *is_surrounded; /* by row, for lines */
	RowList members;	 /* by group, and then by key */
} Grouping;

static uint32
row_number(const Grouping *grouping, const Row *row)
{
	return row != NULL ? (uint32) (row - grouping->layer->rows.items)
					   : NO_REPAIR_ROW;
}

static void
add_members(Grouping *grouping, uint32 first, RowIndex *index, Row **rows,
			Box window)
{
	Host *host = &grouping->job->memory.host;
	ItemSearch search;
	uint32 item;

	row_index_search(index, window, row_index_all(index), &search);
	for (size_t step = 0; row_index_next(&search, &item); step++)
	{
		const uint32 number = row_number(grouping, rows[item]);

		host_poll_at(host, step);
		if (!standing_of(grouping->job, rows[item])->takes_part ||
			!row_is_of(rows[item], grouping->dimension))
			continue;
		sets_unite(grouping->roots, first, number);
		if (grouping->numbers[number] == NO_REPAIR_ROW)
			*ARRAY_PUSH(host, grouping->members) = rows[item];
		grouping->numbers[number] = 0;
	}
}

/* The row's box must meet the fault's. */
static void
add_fault(Grouping *grouping, const Row *row, RepairFault fault)
{
	Layer *layer = grouping->layer;
	const uint32 number = row_number(grouping, row);
	const Box window = repair_window(&grouping->settings, fault.box);

	*ARRAY_PUSH(&grouping->job->memory.host, grouping->faults) =
		(LayerFault){fault, number};

	/* In a stack of rows, fault after fault has the same ones near it. */
	if (grouping->faults.count > 1 &&
		box_covers(grouping->last_window, window) &&
		box_intersects(window, row->box))
		return;
	grouping->last_window = window;
	add_members(grouping, number, &layer->sound, layer->sound_rows, window);
	add_members(grouping, number, &layer->left_out, layer->left_out_rows,
				window);
}

static void
list_neighbours(Grouping *grouping, const Row *row, RowList *neighbours)
{
	RowIndex *index = &grouping->layer->sound;
	ItemSearch search;
	uint32 item;

	row_index_search(index, repair_window(&grouping->settings, row->box),
					 row_index_all(index), &search);
	while (row_index_next(&search, &item))
	{
		Row *other = grouping->layer->sound_rows[item];

		if (other != row && row_is_of(other, AREAS))
			*ARRAY_PUSH(scratch_host(grouping->job->scratch), *neighbours) =
				other;
	}
}

/* Of a pair, the row that is reached first by its box and key reports. */
static bool
reports_pair(Layer *layer, const Row *row, const Row *other)
{
	return row->box.xmin != other->box.xmin ? row->box.xmin < other->box.xmin
											: row_precedes(layer, row, other);
}

static Outline
row_outline(Layer *layer, Row *row)
{
	const Prepared *edges = layer_shape(layer, row)->prepared;

	return (Outline){edges, edges->linear_twin.bytes != NULL
								? layer_vertices(layer, row)
								: NULL};
}

/*
 * Chords that match do not show whether their ends are vertices of both rows.
 */
static void
find_vertices_on_arcs(Grouping *grouping, Row *row, Row *other)
{
	const Outline own = row_outline(grouping->layer, row);
	const Outline others = row_outline(grouping->layer, other);

	if ((own.vertices != NULL || others.vertices != NULL) &&
		find_unmatched_vertices(grouping->settings.host, own, others,
								(Radius){0})
				.bytes != NULL)
		add_fault(grouping, row,
				  (RepairFault){REPAIR_MATCHING_VERTICES,
								box_intersection(row->box, other->box),
								{NO_REPAIR_ROW, NO_REPAIR_ROW}});
}

static void
find_suspects_around(Grouping *grouping, Row *row)
{
	Layer *layer = grouping->layer;
	const RepairRules rules = grouping->settings.rules;
	Suspects suspects =
		suspects_start(scratch_host(grouping->job->scratch),
					   &grouping->settings, layer_pin(layer, row)->prepared);
	RowList neighbours = {0};

	list_neighbours(grouping, row, &neighbours);
	for (size_t i = 0; i < neighbours.count; i++)
	{
		Row *other = neighbours.items[i];
		const bool reports = reports_pair(layer, row, other);

		if (!box_intersects(row->box, other->box))
			continue;
		suspects_compare(&suspects, layer_shape(layer, other)->prepared,
						 reports);
		if (reports && (rules & REPAIR_MATCHING_VERTICES))
			find_vertices_on_arcs(grouping, row, other);
	}
	if (rules & REPAIR_NARROW_GAPS)
		*ARRAY_PUSH(suspects.host, neighbours) = row;
	else
		neighbours.count = 0;
	for (size_t i = 0; i < neighbours.count && suspects.unsettled > 0; i++)
		suspects_look_across(
			&suspects, layer_shape(layer, neighbours.items[i])->prepared);
	for (size_t i = 0; i < suspects.places.count; i++)
		add_fault(grouping, row, suspects.places.items[i]);
}

static void
find_area_faults(Grouping *grouping)
{
	Layer *layer = grouping->layer;

	progress_stage(layer->progress, "checking", layer->name,
				   layer->sound.tree.count);
	for (uint32 i = 0; i < layer->sound.tree.count; i++)
	{
		Row *row = layer->sound_rows[i];

		scratch_next_row(layer->scratch);
		if (!row_is_of(row, AREAS))
			continue;
		if (standing_of(grouping->job, row)->is_invalid)
			add_fault(
				grouping, row,
				(RepairFault){REPAIR_VALID,
							  row->box,
							  {row_number(grouping, row), NO_REPAIR_ROW}});
		if (grouping->settings.rules != REPAIR_VALID)
			find_suspects_around(grouping, row);
	}
}

/* A line that bends keeps its junctions, however far off they are. */
static void
surround_lines(Grouping *grouping, Box fault)
{
	const RepairGroup *settings = &grouping->settings;
	Layer *layer = grouping->layer;
	ItemSearch search;
	uint32 item;

	row_index_search(&layer->sound, repair_window(settings, fault),
					 row_index_all(&layer->sound), &search);
	while (row_index_next(&search, &item))
	{
		const Row *row = layer->sound_rows[item];
		const uint32 number = row_number(grouping, row);
		const Box window =
			repair_window(settings, repair_window(settings, row->box));

		CHECK_FOR_INTERRUPTS();
		if (!row_is_of(row, LINES) || grouping->is_surrounded[number])
			continue;
		grouping->is_surrounded[number] = true;
		add_members(grouping, number, &layer->sound, layer->sound_rows,
					window);
		add_members(grouping, number, &layer->left_out, layer->left_out_rows,
					window);
	}
}

static void
note_line_fault(const Fault *fault, void *context)
{
	Grouping *grouping = context;
	const Shape location = stored_shape_view(fault->location);

	add_fault(grouping, fault->row,
			  (RepairFault){grouping->rule,
							box_of_shape(&location),
							{row_number(grouping, fault->row),
							 row_number(grouping, fault->other_row)}});
	surround_lines(grouping, box_of_shape(&location));
}

static void
find_line_faults(Grouping *grouping)
{
	const RepairGroup *settings = &grouping->settings;
	FaultList faults = {.visit = note_line_fault, .visit_context = grouping};

	grouping->is_surrounded = host_allocate_zeros(&grouping->job->memory.host,
												  grouping->layer->rows.count);
	for (RepairRules rules = settings->rules; rules != 0; rules &= rules - 1)
	{
		Pass pass = {.layer = grouping->layer,
					 .other = grouping->layer,
					 .metric = settings->metric,
					 .srid = grouping->job->srid,
					 .faults = &faults};

		grouping->rule = rules & -rules;
		pass.rule =
			rule_family_read(span_of(repair_rule_name(grouping->rule)), false)
				.variants[0];
		pass.rule.dimensions = LINES;
		if (grouping->rule & REPAIR_NEAR_MISSES)
			pass.tolerance = pass.margin = settings->max_move.length;
		pass_run(pass);
	}
}

static uint32
root_of(const Grouping *grouping, const Row *row)
{
	return set_root(grouping->roots, row_number(grouping, row));
}

static int
compare_members(const void *a, const void *b, void *context)
{
	Grouping *grouping = context;
	const Row *first = *(Row *const *) a;
	const Row *second = *(Row *const *) b;
	const uint32 roots[] = {root_of(grouping, first),
							root_of(grouping, second)};

	if (roots[0] != roots[1] || first == second)
		return COMPARE(roots[0], roots[1]);
	return row_precedes(grouping->layer, first, second) ? -1 : 1;
}

/* By group, and then in a way that the order of the rows has no part in. */
static int
compare_faults(const void *a, const void *b, void *context)
{
	Grouping *grouping = context;
	const LayerFault *first = a;
	const LayerFault *second = b;
	const Box *boxes[] = {&first->fault.box, &second->fault.box};
	int order = COMPARE(set_root(grouping->roots, first->row),
						set_root(grouping->roots, second->row));

	if (order == 0)
		order = COMPARE(first->fault.rule, second->fault.rule);
	if (order == 0)
		order = vertex_compare((Vertex){boxes[0]->xmin, boxes[0]->ymin},
							   (Vertex){boxes[1]->xmin, boxes[1]->ymin});
	if (order == 0)
		order = vertex_compare((Vertex){boxes[0]->xmax, boxes[0]->ymax},
							   (Vertex){boxes[1]->xmax, boxes[1]->ymax});
	for (int i = 0; order == 0 && i < 2; i++)
		order = COMPARE(first->fault.rows[i], second->fault.rows[i]);
	return order;
}

/* Sorts both lists by group, and numbers the faults' rows within theirs. */
static void
sort_into_groups(Grouping *grouping)
{
	Host *host = &grouping->job->memory.host;
	Row **members = grouping->members.items;

	ARRAY_SORT(host, grouping->members, compare_members, grouping);
	for (size_t i = 1; i < grouping->members.count; i++)
	{
		host_poll_at(host, i);
		if (root_of(grouping, members[i]) == root_of(grouping, members[i - 1]))
			grouping->numbers[row_number(grouping, members[i])] =
				grouping->numbers[row_number(grouping, members[i - 1])] + 1;
	}
	for (size_t i = 0; i < grouping->faults.count; i++)
	{
		LayerFault *fault = &grouping->faults.items[i];

		host_poll_at(host, i);
		for (int k = 0; k < 2; k++)
		{
			const uint32 row = fault->fault.rows[k];

			if (row != NO_REPAIR_ROW)
				fault->fault.rows[k] =
					set_root(grouping->roots, row) ==
							set_root(grouping->roots, fault->row)
						? grouping->numbers[row]
						: NO_REPAIR_ROW;
		}
	}
	ARRAY_SORT(host, grouping->faults, compare_faults, grouping);
}

static void
keep_changes(RepairJob *job, const RepairGroup *group, Row **members)
{
	for (uint32 i = 0; i < group->row_count; i++)
	{
		const RepairRow *row = &group->rows[i];

		host_poll_at(group->host, i);
		if (row->repaired.bytes == NULL)
			continue;
		Assert(row->role == ROLE_FREE && row->moved <= group->max_move.length);
		*ARRAY_PUSH(&job->memory.host, job->changes) = (Change){
			members[i],
			store_put(&job->repaired,
					  DatumGetPointer(stored_shape_get_datum(row->repaired)),
					  row->repaired.size),
			row->moved, row->mended};
	}
	for (int i = 0; i < OBSTACLE_COUNT; i++)
		job->left[i] += group->left[i];
}

static void
repair_group(Grouping *grouping, Row **members, uint32 member_count,
			 const LayerFault *faults, size_t fault_count)
{
	RepairJob *job = grouping->job;
	RepairGroup group = grouping->settings;
	RepairFault *own_faults =
		host_allocate(group.host, fault_count * sizeof(RepairFault));

	group.rows = host_allocate(group.host, member_count * sizeof(RepairRow));
	group.row_count = member_count;
	group.faults = own_faults;
	group.fault_count = fault_count;
	for (uint32 i = 0; i < member_count; i++)
	{
		const RowStanding *standing = standing_of(job, members[i]);

		group.host->poll(group.host);
		group.rows[i] = (RepairRow){
			stored_shape_view(store_get(&grouping->layer->store,
										members[i]->locator, group.host)),
			standing->role, standing->priority};
	}
	for (size_t i = 0; i < fault_count; i++)
		own_faults[i] = faults[i].fault;

	if (grouping->dimension == AREAS)
		repair_coverage(&group);
	else
		repair_network(&group);
	keep_changes(job, &group, members);
}

static void
repair_groups(Grouping *grouping)
{
	Layer *layer = grouping->layer;
	Row **members = grouping->members.items;
	const LayerFault *faults = grouping->faults.items;
	size_t member_end = 0;
	size_t fault_end = 0;

	progress_stage(layer->progress, "repairing", layer->name,
				   grouping->members.count);
	while (member_end < grouping->members.count)
	{
		const size_t member = member_end;
		const size_t fault = fault_end;
		const uint32 root = root_of(grouping, members[member]);

		scratch_next_row(layer->scratch);
		layer->progress->done = member;
		while (member_end < grouping->members.count &&
			   root_of(grouping, members[member_end]) == root)
			member_end++;
		while (fault_end < grouping->faults.count &&
			   set_root(grouping->roots, faults[fault_end].row) == root)
			fault_end++;
		repair_group(grouping, members + member,
					 (uint32) (member_end - member), faults + fault,
					 fault_end - fault);
	}
}

static uint32
column_types(const Source *source)
{
	return source->declared_type != SHAPE_NO_TYPE ? 1U << source->declared_type
												  : PG_UINT32_MAX;
}

void
repair_rows_of(RepairJob *job, Dimensions dimension)
{
	const RepairRequest *request = job->request;
	Host *host = &job->memory.host;
	Layer *layer = job->layer;
	Grouping grouping = {
		job,
		layer,
		dimension,
		{scratch_host(job->scratch), layer->metric,
		 request->rules & (dimension == AREAS ? AREA_REPAIRS : LINE_REPAIRS),
		 metric_radius(layer->metric, request->check.tolerance),
		 column_types(&request->check.layer)}};

	if (!(job->present & dimension) || grouping.settings.rules == 0)
		return;
	grouping.roots = disjoint_sets(host, layer->rows.count);
	grouping.numbers = host_allocate(host, layer->rows.count * sizeof(uint32));
	memset(grouping.numbers, 0xFF, layer->rows.count * sizeof(uint32));
	if (dimension == AREAS)
		find_area_faults(&grouping);
	else
		find_line_faults(&grouping);
	sort_into_groups(&grouping);
	repair_groups(&grouping);

	MemoryContextSwitchTo(job->memory.context);
	host_release(host, grouping.roots);
	host_release(host, grouping.numbers);
	host_release(host, grouping.faults.items);
	host_release(host, grouping.members.items);
}
