/*
 * network.c
 *	  Repairs the near misses and the unmatched vertices of lines.
 *
 * Each round finds the stray ends as the rules do, and makes the edits that do
 * not get in each other's way.  An end that has been mended touches a line,
 * and a segment that bends first gains a vertex wherever another touches it.
 * So no end comes loose, each is mended once, and the rounds come to an end.
 */
#include "repair/network.h"

#include "geometry/orientation.h"

typedef ARRAY(StrayEnd) StrayEndList;

static double
chain_length(const LineNetwork *network, const Chain *chain)
{
	double length = 0;

	for (uint32_t i = 0; i < chain->segments; i++)
	{
		host_poll_at(network->host, i);
		length += radius_measure(network->max_move, chain->vertices[i],
								 chain->vertices[i + 1]);
	}
	return length;
}

static double
length_of(const LineNetwork *network, const Prepared *lines)
{
	double length = 0;

	for (uint32_t i = 0; i < lines->chain_count; i++)
		length += chain_length(network, &lines->chains[i]);
	return length;
}

static void
set_shape(LineNetwork *network, LineRow *row, Shape shape)
{
	Host *host = network->host;
	ShapeError error;

	row->shape = shape;
	row->lines = prepare_shape(host, &row->shape, &error);
	row->vertices = shape_is_linear(&shape)
						? NULL
						: prepare_stored(host, derive_vertices(host, &shape));
}

static Box
box_of_row(const void *item)
{
	return (*(LineRow *const *) item)->original->box;
}

static void
start_row(LineNetwork *network, LineRow *row, RepairRow *stored)
{
	const bool must_stay_arcs =
		stored->shape.type == SHAPE_CIRCULARSTRING &&
		!(network->group->column_types >> SHAPE_COMPOUNDCURVE & 1);

	*row = (LineRow){
		stored, .is_fixed = stored->role != ROLE_FREE || must_stay_arcs,
		.why_fixed =
			stored->role != ROLE_FREE ? OBSTACLE_LOCK : OBSTACLE_COLUMN_TYPE};
	set_shape(network, row, stored->shape);
	row->original = row->lines;
	row->losable = length_of(network, row->lines) / 2;
}

static LineNetwork
start_network(RepairGroup *group)
{
	Host *host = group->host;
	LineNetwork network = {
		group, host,
		(Radius){group->rules & REPAIR_NEAR_MISSES ? group->max_move.length
												   : 0,
				 group->max_move.in_metres},
		host_allocate(host, group->row_count * sizeof(LineRow)),
		host_allocate(host, group->row_count * sizeof(LineRow *))};

	for (uint32_t i = 0; i < group->row_count; i++)
	{
		host->poll(host);
		network.indexed[i] = &network.rows[i];
		start_row(&network, &network.rows[i], &group->rows[i]);
	}
	network.index = row_index_build(host, network.indexed, group->row_count,
									sizeof(LineRow *), box_of_row, NULL);

	for (size_t i = 0; i < group->fault_count; i++)
	{
		const LineRowList rows = network_rows_near(
			&network, network_window(&network, group->faults[i].box));

		host->poll(host);
		for (size_t k = 0; k < rows.count; k++)
			rows.items[k]->is_surrounded = rows.items[k]->is_due = true;
		host_release(host, rows.items);
	}
	return network;
}

/* Returns false unless the end has a fault of a rule that was chosen. */
static bool
find_stray_end(LineNetwork *network, LineRow *row, Vertex end, StrayEnd *stray)
{
	Host *host = network->host;
	LineRowList near;
	const LineRow *missed;

	if (network_lines_at(network, end) > 1)
		return false;
	*stray = (StrayEnd){row, near_miss_start(host, row->lines, row, end,
											 network->max_move, (Radius){0})};
	near = network_rows_near(network,
							 network_window(network, box_of_vertex(end)));
	for (size_t i = 0; i < near.count; i++)
	{
		if (near.items[i] != row && takes_part(near.items[i]))
			near_miss_add(host, &stray->miss, near.items[i]->lines,
						  near.items[i]);
	}
	host_release(host, near.items);

	missed = stray->miss.overshoot.owner;
	stray->rule = missed != NULL ? REPAIR_OVERSHOOTS : REPAIR_UNDERSHOOTS;
	if (missed == NULL)
		missed = stray->miss.undershoot.owner;

	/* Elsewhere the line that the end does touch may not be in the group. */
	return missed != NULL && (row->is_surrounded || missed->is_surrounded) &&
		   (network->group->rules & stray->rule) != 0;
}

static double
loss_of(const StrayEnd *stray)
{
	return stray->rule == REPAIR_OVERSHOOTS ? stray->miss.overshoot.length : 0;
}

/* Adds those of the line, unless cutting them would leave nothing of it. */
static void
list_line_ends(LineNetwork *network, LineRow *row, const Chain *chain,
			   StrayEndList *strays)
{
	const Vertex ends[] = {chain->vertices[0],
						   chain->vertices[chain->segments]};
	StrayEnd found[2];
	int count = 0;
	double loss = 0;
	bool is_consumed;

	for (int i = 0; i < 2; i++)
	{
		if (prepared_point_at(row->lines, ends[i])->ends == 1 &&
			find_stray_end(network, row, ends[i], &found[count]))
			loss += loss_of(&found[count++]);
	}
	is_consumed =
		loss > 0 && loss >= chain_length(network, chain) * (1 - 1e-6);
	for (int i = 0; i < count; i++)
	{
		if (is_consumed && found[i].rule == REPAIR_OVERSHOOTS)
			row->left[OBSTACLE_LOSS]++;
		else
			*ARRAY_PUSH(network->host, *strays) = found[i];
	}
}

/*
 * A row loses all its overshoots or none.  If it lost some, a second repair
 * would find that it could spare more.
 */
static void
list_row_ends(LineNetwork *network, LineRow *row, StrayEndList *strays)
{
	const size_t first = strays->count;
	size_t kept = first;
	double loss = 0;

	memset(row->left, 0, sizeof(row->left));
	for (uint32_t i = 0; i < row->lines->chain_count; i++)
	{
		network->host->poll(network->host);
		list_line_ends(network, row, &row->lines->chains[i], strays);
	}
	for (size_t i = first; i < strays->count; i++)
		loss += loss_of(&strays->items[i]);
	for (size_t i = first; i < strays->count; i++)
	{
		if (loss > row->losable && strays->items[i].rule == REPAIR_OVERSHOOTS)
			row->left[OBSTACLE_LOSS]++;
		else
			strays->items[kept++] = strays->items[i];
	}
	strays->count = kept;
}

/* The rows that yield go first.  Of equals, the greater key yields. */
static int
compare_strays(const void *a, const void *b, void *context)
{
	const StrayEnd *first = a;
	const StrayEnd *second = b;
	const uint32_t priorities[2] = {first->row->row->priority,
									second->row->row->priority};

	if (first->row->is_fixed != second->row->is_fixed)
		return first->row->is_fixed ? 1 : -1;
	if (priorities[0] != priorities[1])
		return priorities[0] < priorities[1] ? -1 : 1;
	if (first->rule != second->rule)
		return first->rule == REPAIR_OVERSHOOTS ? -1 : 1;
	if (first->row != second->row)
		return first->row > second->row ? -1 : 1;
	return vertex_compare(first->miss.end, second->miss.end);
}

static LineClaims *
claims_on(LineNetwork *network, LineRow *row, Segment segment)
{
	if (row->claims == NULL)
		row->claims = host_allocate_zeros(
			network->host, row->lines->chain_count * sizeof(LineClaims));
	return &row->claims[segment.chain - row->lines->chains];
}

static bool
are_compatible(const LineClaims *claims, uint32_t segments)
{
	return claims->cut_from_start + claims->cut_from_end <= segments &&
		   (claims->first_target == 0 ||
			(claims->first_target > claims->cut_from_start &&
			 claims->last_target <= segments - claims->cut_from_end));
}

/* Returns false if an earlier edit of this round is in the way. */
static bool
claim_segments(LineNetwork *network, const StrayEnd *stray)
{
	const NearMiss *miss = &stray->miss;
	const Segment own = {miss->chain->vertices +
							 (stray->rule == REPAIR_OVERSHOOTS
								  ? miss->overshoot_segment
								  : near_miss_segment(miss, 0)),
						 miss->chain};
	const Segment target = stray->target_edit.segment;
	const uint32_t place = segment_number(target) + 1;
	LineClaims *held[2] = {claims_on(network, stray->row, own),
						   claims_on(network, stray->target, target)};
	LineClaims wanted[2] = {*held[0], *held[1]};

	if (miss->is_start)
		wanted[0].cut_from_start = segment_number(own) + 1;
	else
		wanted[0].cut_from_end = own.chain->segments - segment_number(own);
	if (wanted[1].first_target == 0 || place < wanted[1].first_target)
		wanted[1].first_target = place;
	if (place > wanted[1].last_target)
		wanted[1].last_target = place;

	/* A bend moves its segment from under any other edit there. */
	if (!are_compatible(&wanted[0], own.chain->segments) ||
		!are_compatible(&wanted[1], target.chain->segments) ||
		stray->target->is_bent || (!stray->moves && stray->target->is_target))
		return false;
	*held[0] = wanted[0];
	*held[1] = wanted[1];
	stray->target->is_target = true;
	stray->target->is_bent = !stray->moves;
	return true;
}

static void
add_edit(LineNetwork *network, LineRow *row, LineEdit edit, RepairRule rule)
{
	const Vertex *ends = edit.segment.ends;
	const size_t first = row->edits.count + 1;
	size_t kept = first;

	*ARRAY_PUSH(network->host, row->edits) = edit;
	row->row->mended |= rule;
	if (row->last_pinned == ends || orient(ends[0], ends[1], edit.at) == 0 ||
		edit.kind < EDIT_CUT_START || edit.kind > EDIT_CUT_END)
		return;

	/* None is beyond a cut, but one may be at the cut. */
	network_list_junctions(network, edit.segment, &row->edits);
	row->last_pinned = ends;
	for (size_t i = first; i < row->edits.count; i++)
	{
		if (!vertex_equal(row->edits.items[i].at, edit.at))
			row->edits.items[kept++] = row->edits.items[i];
	}
	row->edits.count = kept;
}

static void
mend_stray_end(LineNetwork *network, StrayEnd *stray)
{
	RepairObstacle obstacle;

	if (!plan_stray_end(network, stray, &obstacle))
		stray->row->left[obstacle]++;
	else if (!claim_segments(network, stray))
		stray->row->is_due = true;
	else
	{
		if (stray->moves)
			add_edit(network, stray->row, stray->own_edit, stray->rule);
		if (stray->edits_target)
			add_edit(network, stray->target, stray->target_edit,
					 REPAIR_MATCHING_VERTICES);
	}
}

/* The rows around one that changes get another look. */
static void
apply_row_edits(LineNetwork *network, LineRow *row)
{
	Host *host = network->host;
	const StoredShape before = row->row->repaired;
	Prepared *lines = row->lines;
	const LineRowList near = network_rows_near(
		network,
		network_window(network, network_window(network, row->lines->box)));

	for (size_t i = 0; i < near.count; i++)
		near.items[i]->is_due = true;
	host_release(host, near.items);

	row->row->repaired = edit_lines(host, &row->shape, &row->edits);
	set_shape(network, row, stored_shape_view(row->row->repaired));
	row->losable =
		length_of(network, row->lines) - length_of(network, row->original) / 2;
	row->edits.count = 0;
	if (lines != row->original)
		prepared_free(lines);
	host_release(host, before.bytes);
}

/* Returns false if there were none. */
static bool
apply_edits(LineNetwork *network)
{
	bool has_edits = false;

	for (uint32_t i = 0; i < network->group->row_count; i++)
	{
		LineRow *row = &network->rows[i];

		host_poll_at(network->host, i);
		host_release(network->host, row->claims);
		row->claims = NULL;
		row->last_pinned = NULL;
		row->is_target = row->is_bent = false;
		if (row->edits.count == 0)
			continue;
		network->host->poll(network->host);
		apply_row_edits(network, row);
		has_edits = true;
	}
	return has_edits;
}

static void
mend_stray_ends(LineNetwork *network)
{
	StrayEndList strays = {0};

	do
	{
		strays.count = 0;
		for (uint32_t i = 0; i < network->group->row_count; i++)
		{
			LineRow *row = &network->rows[i];

			host_poll_at(network->host, i);
			if (row->is_due && takes_part(row))
				list_row_ends(network, row, &strays);
			row->is_due = false;
		}
		ARRAY_SORT(network->host, strays, compare_strays, NULL);
		for (size_t i = 0; i < strays.count; i++)
			mend_stray_end(network, &strays.items[i]);
	} while (apply_edits(network));
	host_release(network->host, strays.items);
}

/*
 * Gives the row the vertex in each segment that has it inside, or at a chord.
 */
static void
add_vertex(LineNetwork *network, LineRow *row, Vertex at)
{
	SegmentSearch search;
	Segment segment;

	segment_search(row->lines, box_of_vertex(at), &search);
	while (segment_next(&search, &segment))
	{
		if (orient(segment.ends[0], segment.ends[1], at) == 0)
			add_edit(network, row, (LineEdit){EDIT_INSERT, segment, at},
					 REPAIR_MATCHING_VERTICES);
	}
}

static bool
has_vertex_at(const LineRow *row, Vertex at)
{
	SegmentSearch search;
	Segment segment;

	segment_search(row->lines, box_of_vertex(at), &search);
	while (segment_next(&search, &segment))
	{
		if (vertex_equal(segment.ends[0], at) ||
			vertex_equal(segment.ends[1], at))
			return is_vertex_of(row, at);
	}
	return false;
}

/* Returns the row that lacks a vertex and cannot gain it, or NULL. */
static const LineRow *
match_pair(LineNetwork *network, LineRow *pair[2])
{
	const StoredShape unmatched = find_unmatched_vertices(
		network->host, (Outline){pair[0]->lines, pair[0]->vertices},
		(Outline){pair[1]->lines, pair[1]->vertices}, (Radius){0});
	const LineRow *fixed = NULL;
	Prepared *points;

	if (unmatched.bytes == NULL)
		return NULL;
	points = prepare_stored(network->host, unmatched);
	for (uint32_t i = 0; i < points->point_count; i++)
	{
		const Vertex at = points->points[i].at;
		LineRow *lacking = pair[has_vertex_at(pair[0], at)];

		network->host->poll(network->host);
		if (lacking->is_fixed)
			fixed = lacking;
		else
			add_vertex(network, lacking, at);
	}
	prepared_free(points);
	host_release(network->host, unmatched.bytes);
	return fixed;
}

static bool
may_be_unmatched(const LineRow *row)
{
	return row->is_surrounded || row->row->repaired.bytes != NULL;
}

/* Returns false if no row gained a vertex. */
static bool
match_vertices(LineNetwork *network, size_t left[OBSTACLE_COUNT])
{
	memset(left, 0, OBSTACLE_COUNT * sizeof(size_t));
	for (uint32_t i = 0; i < network->group->row_count; i++)
	{
		LineRow *row = &network->rows[i];
		LineRowList near;

		network->host->poll(network->host);
		if (!takes_part(row) || !may_be_unmatched(row))
			continue;
		near = network_rows_near(network, row->lines->box);
		for (size_t k = 0; k < near.count; k++)
		{
			LineRow *pair[2] = {row, near.items[k]};
			const LineRow *fixed =
				takes_part(pair[1]) &&
						(pair[1] > row || !may_be_unmatched(pair[1]))
					? match_pair(network, pair)
					: NULL;

			if (fixed != NULL)
				left[fixed->why_fixed]++;
		}
		host_release(network->host, near.items);
	}
	return apply_edits(network);
}

static void
finish_row(LineNetwork *network, LineRow *row)
{
	RepairGroup *group = network->group;
	const Metric *metric = group->metric;

	for (int i = 0; i < OBSTACLE_COUNT; i++)
		group->left[i] += row->left[i];
	if (row->row->repaired.bytes != NULL)
		row->row->moved = lesser(
			greater(metric->reach(group->host, row->lines, row->original),
					metric->reach(group->host, row->original, row->lines)),
			group->max_move.length);
}

void
repair_network(RepairGroup *group)
{
	LineNetwork network = start_network(group);

	/*
	 * A new vertex may let an end be cut, and a cut arc brings new vertices.
	 */
	do
	{
		if (group->rules & REPAIR_NEAR_MISSES)
			mend_stray_ends(&network);
	} while ((group->rules & REPAIR_MATCHING_VERTICES) &&
			 match_vertices(&network, group->left));

	for (uint32_t i = 0; i < group->row_count; i++)
	{
		group->host->poll(group->host);
		finish_row(&network, &network.rows[i]);
	}
}
