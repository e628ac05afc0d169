/*
 * edits.c
 *	  Remembers where this transaction has edited each watched rule's layers.
 *
 * A box too many costs only time.  So a rollback to a savepoint keeps every
 * box, and forgets only that it was run or verified.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/memutils.h"

#include "pg/type/datum.h"
#include "saved/watch/edits.h"

/* So many are merged into one, which bounds the cost of a bulk load. */
#define MAX_BOXES 10000

static List *all_edits = NIL;

static void
forget_all(void *argument)
{
	all_edits = NIL;
}

static void
undo_subtransaction(SubXactEvent event, SubTransactionId aborted,
					SubTransactionId parent, void *argument)
{
	ListCell *cell;

	if (event != SUBXACT_EVENT_ABORT_SUB)
		return;

	/* Those with higher numbers were its children. */
	foreach(cell, all_edits)
	{
		Edits *edits = lfirst(cell);

		if (edits->seen_by_run.made_in >= aborted)
			edits->seen_by_run = (EditMark){0};
		if (edits->verified.made_in >= aborted)
			edits->verified = (EditMark){0};
		if (edits->captured_in >= aborted)
		{
			edits->captured = NIL;
			edits->captured_in = InvalidSubTransactionId;
			edits->has_frozen_rows = false;
		}

		/* Its locks on the layers may have gone. */
		edits->rule = NULL;
	}
}

static void
follow_transaction(void)
{
	static bool is_registered = false;
	static MemoryContextCallback at_end;

	if (!is_registered)
		RegisterSubXactCallback(undo_subtransaction, NULL);
	is_registered = true;
	at_end = (MemoryContextCallback){forget_all};
	MemoryContextRegisterResetCallback(TopTransactionContext, &at_end);
}

List *
edits_of_all_rules(void)
{
	return all_edits;
}

Edits *
edits_find(const char *rule_name)
{
	ListCell *cell;

	foreach(cell, all_edits)
	{
		Edits *edits = lfirst(cell);

		if (strcmp(edits->rule_name, rule_name) == 0)
			return edits;
	}
	return NULL;
}

static int
compare_names(const ListCell *a, const ListCell *b)
{
	return strcmp(((const Edits *) lfirst(a))->rule_name,
				  ((const Edits *) lfirst(b))->rule_name);
}

Edits *
edits_find_or_add(const RuleCatalog *catalog, const char *rule_name)
{
	Edits *edits = edits_find(rule_name);
	MemoryContext caller;

	if (edits == NULL)
	{
		caller = MemoryContextSwitchTo(TopTransactionContext);
		edits = palloc(sizeof(Edits));
		*edits =
			(Edits){pstrdup(rule_name), .first_command = InvalidCommandId};
		all_edits = lappend(all_edits, edits);
		if (list_length(all_edits) == 1)
			follow_transaction();
		list_sort(all_edits, compare_names);
		MemoryContextSwitchTo(caller);
	}
	edits->catalog = *catalog;
	return edits;
}

const CompiledRule *
edits_rule(Edits *edits)
{
	if (edits->rule == NULL || !edits->rule->is_valid)
		edits->rule = compiled_rule_get(&edits->catalog, edits->rule_name);
	return edits->rule;
}

void
edits_add(Edits *edits, Box box)
{
	BoxList *boxes = &edits->boxes;
	ContextHost memory;

	if (boxes->count > Max(edits->seen_by_run.count, edits->verified.count) &&
		box_covers(boxes->items[boxes->count - 1], box))
		return;
	if (boxes->count == MAX_BOXES)
	{
		while (boxes->count > 0)
			box = box_union(box, boxes->items[--boxes->count]);
		edits->seen_by_run = edits->verified = (EditMark){0};
	}
	memory = context_host(TopTransactionContext);
	*ARRAY_PUSH(&memory.host, *boxes) = box;
}

BoxList
edits_since(const Edits *edits, EditMark mark)
{
	Assert(mark.count <= edits->boxes.count);
	if (mark.count == edits->boxes.count)
		return (BoxList){0};
	return (BoxList){edits->boxes.items + mark.count,
					 edits->boxes.count - mark.count};
}

EditMark
edits_mark(const Edits *edits)
{
	return (EditMark){edits->boxes.count, GetCurrentSubTransactionId()};
}
