/*
 * pass.c
 *	  What all forms of rule share as they pass over a layer.
 */
#include "postgres.h"

#include "pg/type/arguments.h"
#include "check/rules/pass.h"

/* Rows that are neighbours in the plane may be far apart in memory. */
#define LOOK_AHEAD 32

static inline void
prefetch_rows(const RowIndex *index, uint32 item)
{
	const StoreLocator *ticket;

	if (index->tree.count - item <= 2 * LOOK_AHEAD)
		return;
	__builtin_prefetch(&index->rows[item + 2 * LOOK_AHEAD]->box);
	__builtin_prefetch(&index->rows[item + 2 * LOOK_AHEAD]->dimension);
	ticket = &index->rows[item + LOOK_AHEAD]->ticket;
	for (size_t i = 0; ticket->in_memory && i < 3; i++)
		__builtin_prefetch((char *) ticket->bytes +
						   Min(64 * i, ticket->size - 1));
}

static void
run_one_way(Pass pass)
{
	MemoryContext caller = CurrentMemoryContext;
	Progress *progress = pass.layer->progress;

	pass.context =
		AllocSetContextCreate(caller, "de9im pass", ALLOCSET_DEFAULT_SIZES);
	pass.host = progress_host(progress);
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

void
pass_run(Pass pass)
{
	pass.boundary = pass.rule.by_ends ? BOUNDARY_ENDPOINT : BOUNDARY_MOD2;
	if (pass.rule.other_dimensions == 0)
		pass.rule.other_dimensions = pass.rule.dimensions;
	if (pass.rule.relation != NULL)
		span_get_relation(span_of(pass.rule.relation), &pass.relation);

	run_one_way(pass);
	if (pass.rule.converse_verb != NULL)
		run_one_way(reverse_pass(&pass));
}

bool
pass_next(Pass *pass)
{
	Layer *layer = pass->layer;

	while (pass->next_item < layer->sound.tree.count)
	{
		progress_step(layer->progress);
		prefetch_rows(&layer->sound, pass->next_item);
		pass->row = layer->sound.rows[pass->next_item++];
		if (row_is_of(pass->row, pass->rule.dimensions))
		{
			layer->pinned = pass->row;
			pass->figure = layer_shape(layer, pass->row);
			pass->shape = pass->figure->prepared;
			return true;
		}
	}
	MemoryContextSwitchTo(pass->context);
	return false;
}

void
pass_report(Pass *pass, Fault fault)
{
	if (fault.has_reach && pass_tolerates(pass, fault.reach))
		return;

	/* Only id may name a row of the first layer, and a fault has one owner. */
	if (pass->reversed)
	{
		fault.other_row = fault.row;
		fault.row = NULL;
		fault.matrix = matrix_transpose(fault.matrix);
	}
	fault_list_add(pass->faults, &fault);
}

bool
pass_meets(Pass *pass, Row *partner)
{
	return relate_holds(pass->host, pass->shape, pass_partner(pass, partner),
						pass->boundary,
						predicate_relation(PREDICATE_INTERSECTS));
}

const char *
left_out_caveat(Layer *layer, Box place)
{
	BoxSearch search;
	uint32 item;

	boxtree_search(&layer->left_out.tree, place, &search);
	if (!boxtree_next(&search, &item))
		return "";
	return psprintf(" (%s, a bad row nearby, was left out)",
					row_name(layer, layer->left_out.rows[item]));
}
