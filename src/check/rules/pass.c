/*
 * pass.c
 *	  What all forms of rule share as they pass over a layer.
 */
#include "postgres.h"

#include "pg/type/arguments.h"
#include "check/rules/pass.h"

/* Rows that are neighbours in the plane may be far apart in memory. */
#define LOOK_AHEAD 32

void
prefetch_rows(const Layer *layer, uint32 item)
{
	const StoreLocator *locator;

	if (layer->sound.tree.count - item <= 2 * LOOK_AHEAD)
		return;
	__builtin_prefetch(&layer->sound_rows[item + 2 * LOOK_AHEAD]->box);
	__builtin_prefetch(&layer->sound_rows[item + 2 * LOOK_AHEAD]->dimension);
	locator = &layer->sound_rows[item + LOOK_AHEAD]->locator;
	for (size_t i = 0; locator->in_memory && i < 3; i++)
		__builtin_prefetch((char *) locator->bytes +
						   Min(64 * i, locator->size - 1));
}

static void
run_one_way(Pass pass)
{
	MemoryContext caller = CurrentMemoryContext;
	Progress *progress = pass.layer->progress;

	pass.context =
		AllocSetContextCreate(caller, "de9im pass", ALLOCSET_DEFAULT_SIZES);
	pass.host = scratch_host(pass.layer->scratch);
	pass.contacts = (ContactTable){
		.context = pass.context,
		.other = pass.other,
		.layer = pass.layer,
		.subject_count = pass.layer->sound.tree.count,
		.margin = pass.snap_effect == SNAP_ONLY_DENIES ? 0 : pass.snap};
	layer_show(pass.layer, pass.rule.aspect);
	layer_show(pass.other, pass.rule.other_aspect);

	progress_stage(progress, "checking", pass.layer->name,
				   pass.layer->sound.tree.count);
	MemoryContextSwitchTo(pass.context);
	pass.rule.check(&pass);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(pass.context);
}

static Pass
reverse_pass(const Pass *pass)
{
	Pass reverse = *pass;

	reverse.reversed = true;
	reverse.layer = pass->other;
	reverse.other = pass->layer;
	reverse.rule.dimensions = pass->rule.other_dimensions;
	reverse.rule.other_dimensions = pass->rule.dimensions;
	reverse.rule.verb = pass->rule.converse_verb;
	return reverse;
}

static SnapEffect
find_snap_effect(const Pass *pass)
{
	const Rule *rule = &pass->rule;

	if (pass->snap == 0 || rule->relation == NULL)
		return SNAP_EITHER_WAY;
	if (relation_is_coveredby(&pass->relation))
		return SNAP_ONLY_GRANTS;
	return rule_forbids_area_overlap(rule) ? SNAP_ONLY_DENIES
										   : SNAP_EITHER_WAY;
}

void
pass_run(Pass pass)
{
	Assert(pass.layer->metric == pass.metric &&
		   pass.other->metric == pass.metric);
	Assert(pass.snap >= 0 && pass.tolerance >= 0);
	pass.boundary = pass.rule.by_ends ? BOUNDARY_ENDPOINT : BOUNDARY_MOD2;
	if (pass.rule.other_dimensions == 0)
		pass.rule.other_dimensions = pass.rule.dimensions;
	if (pass.rule.relation != NULL)
	{
		span_get_relation(span_of(pass.rule.relation), &pass.relation);
		if (pass.metric->has_straight_edges)
			pass.box_filter = relation_box_filter(&pass.relation);
	}
	pass.snap_effect = find_snap_effect(&pass);

	run_one_way(pass);
	if (pass.rule.converse_verb != NULL)
		run_one_way(reverse_pass(&pass));
}

/* A re-check passes over the rows whose faults it does not want. */
static bool
is_selected(const Pass *pass)
{
	return pass->faults->selection == NULL ||
		   pass->rule.locality == LOCALITY_PAIR ||
		   pass->rule.locality == LOCALITY_GAPS ||
		   fault_selection_has(pass->faults->selection, pass->row->box);
}

bool
pass_next(Pass *pass)
{
	Layer *layer = pass->layer;

	while (pass->next_item < layer->sound.tree.count &&
		   !fault_list_is_full(pass->faults))
	{
		scratch_next_row(layer->scratch);
		prefetch_rows(layer, pass->next_item);
		pass->row = layer->sound_rows[pass->next_item++];
		if (row_is_of(pass->row, pass->rule.dimensions) && is_selected(pass))
		{
			layer->searched = pass->other->searched = EMPTY_BOX;
			pass->cached = layer_pin(layer, pass->row);
			pass->shape = pass->cached->prepared;
			Assert(pass->shape != NULL && pass->shape->dimension >= 0);
			pass->box_snap = radius_bound(
				metric_radius(pass->metric, pass->snap), pass->row->box);
			return true;
		}
	}
	MemoryContextSwitchTo(pass->context);
	return false;
}

static Box
box_of_location(const Fault *fault)
{
	const Shape shape = stored_shape_view(fault->full_location.bytes != NULL
											  ? fault->full_location
											  : fault->location);

	return box_of_shape(&shape);
}

static FaultScope
scope_of(const Pass *pass, const Fault *fault)
{
	Box anchor = WHOLE_PLANE;
	Box searched = EMPTY_BOX;

	switch (pass->rule.locality)
	{
		case LOCALITY_ROW:
			anchor = pass->row->box;
			break;
		case LOCALITY_PAIR:
			anchor = box_intersection(
				pass->metric->expand(fault->row->box, pass->snap),
				pass->metric->expand(fault->other_row->box, pass->snap));
			if (anchor.xmin > anchor.xmax || anchor.ymin > anchor.ymax)
				anchor = WHOLE_PLANE;
			break;
		case LOCALITY_NEIGHBOURS:
			anchor = pass->row->box;
			searched = box_union(pass->layer->searched, pass->other->searched);
			break;
		case LOCALITY_GAPS:
			anchor = pass->rule.finds_near_misses ? pass->narrow_ground
												  : box_of_location(fault);
			break;
		case LOCALITY_LAYER:
			break;
	}
	return (FaultScope){
		anchor,
		box_union(pass->metric->expand(anchor, pass->margin), searched)};
}

static void
repair_location(Pass *pass, Fault *fault)
{
	const Shape location = stored_shape_view(fault->location);
	StoredShape repaired = NO_SHAPE;

	if (location.type != SHAPE_POINT && location.type != SHAPE_MULTIPOINT)
		repaired = pass->metric->repair_rounding(pass->host, &location);
	if (repaired.bytes == NULL)
		return;
	if (fault->full_location.bytes == NULL)
		fault->full_location = fault->location;
	fault->location = repaired;
}

void
pass_report(Pass *pass, Fault fault)
{
	FaultScope scope;

	Assert(fault.message != NULL);
	Assert(!fault.has_reach ||
		   (fault.reach >= 0 && fault.location.bytes != NULL));
	if (fault.has_reach && pass_tolerates(pass, fault.reach))
		return;
	scope = scope_of(pass, &fault);

	/* A re-check finds stored faults by their extents. */
	Assert(box_equal(scope.anchor, WHOLE_PLANE) ||
		   box_intersects(scope.extent, scope.anchor));
	if (fault.location.bytes != NULL)
		repair_location(pass, &fault);

	/* A reversed pass checks the other layer's rows, which other_id names. */
	if (pass->reversed)
	{
		fault.other_row = fault.row;
		fault.row = NULL;
		fault.matrix = matrix_transpose(fault.matrix);
	}
	fault_list_add(pass->faults, &fault, scope);
}

bool
pass_meets(Pass *pass, Row *partner)
{
	return pass->metric->within(pass->host, pass->shape,
								pass_partner(pass, partner), pass->snap);
}

const char *
left_out_caveat(Layer *layer, Box place)
{
	const Row *row = left_out_row_in(layer, place);

	if (row == NULL)
		return "";
	return psprintf(" (%s, a bad row nearby, was left out)",
					row_name(layer, row));
}
