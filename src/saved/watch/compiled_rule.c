/*
 * compiled_rule.c
 *	  The session's cache of watched rules, ready for a trigger to use.
 *
 * As in ri_triggers.c, an invalidation only marks an entry, which may be in
 * use.  The next lookup replaces it.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "storage/lmgr.h"
#include "utils/inval.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "saved/catalog/fresh_functions.h"
#include "saved/watch/compiled_rule.h"
#include "saved/watch/triggers.h"

/* Those of the objects that a rule or its filters can name. */
static const int watched_caches[] = {AUTHOID, CASTSOURCETARGET, COLLOID,
									 ENUMOID, NAMESPACEOID,		OPEROID,
									 PROCOID, TYPEOID};

static List *compiled_rules = NIL;

static void
invalidate_layer(Datum argument, Oid relation)
{
	ListCell *cell;

	foreach(cell, compiled_rules)
	{
		CompiledRule *rule = lfirst(cell);

		if (!OidIsValid(relation) ||
			relation == saved_layer_oid(&rule->saved, 0) ||
			relation == saved_layer_oid(&rule->saved, 1))
			rule->is_valid = false;
	}
}

static void
invalidate_all(Datum argument, int cache, uint32 hash)
{
	invalidate_layer(argument, InvalidOid);
}

static void
listen_for_invalidations(void)
{
	static bool is_listening = false;

	if (is_listening)
		return;
	CacheRegisterRelcacheCallback(invalidate_layer, 0);
	for (size_t i = 0; i < lengthof(watched_caches); i++)
		CacheRegisterSyscacheCallback(watched_caches[i], invalidate_all, 0);
	is_listening = true;
}

/* This also takes in the invalidations from whoever held the locks. */
static void
lock_layers(const SavedRule *rule)
{
	for (int side = 0; side < saved_layer_count(rule); side++)
	{
		if (OidIsValid(saved_layer_oid(rule, side)))
			LockRelationOid(saved_layer_oid(rule, side), AccessShareLock);
	}
}

static CompiledRule *
find_rule(const char *name)
{
	ListCell *cell;

	foreach(cell, compiled_rules)
	{
		CompiledRule *rule = lfirst(cell);

		if (strcmp(rule->saved.name, name) == 0)
			return rule;
	}
	return NULL;
}

static bool
is_current(CompiledRule *rule, const SPITupleTable *row)
{
	lock_layers(&rule->saved);
	return rule->is_valid && rule->error == NULL && row->numvals > 0 &&
		   ItemPointerIsValid(&rule->row_address) &&
		   ItemPointerEquals(&rule->row_address, &row->vals[0]->t_self) &&
		   rule->row_xmin == HeapTupleHeaderGetRawXmin(row->vals[0]->t_data);
}

static void
evict(CompiledRule *rule)
{
	rule->is_valid = false;
	compiled_rules = list_delete_ptr(compiled_rules, rule);
	MemoryContextSetParent(rule->context, TopTransactionContext);
}

typedef struct Compilation
{
	const RuleCatalog *catalog;
	CompiledRule *rule;
} Compilation;

static void
resolve_check(void *argument)
{
	const Compilation *compilation = argument;
	CompiledRule *rule = compilation->rule;
	ErrorContextCallback context = {
		error_context_stack, saved_rule_error_context, rule->saved.name};
	Identity editor;

	error_context_stack = &context;
	editor = saved_rule_assume_owner_for_editor(&rule->saved);
	rule->check = saved_rule_resolve(compilation->catalog, &rule->saved);
	identity_restore(editor);
	error_context_stack = context.previous;
	for (int side = 0; side <= rule->check.has_other; side++)
		rule->columns[side] = check_columns(&rule->check, side == 1);
}

static CompiledRule *
compile(const RuleCatalog *catalog, const SPITupleTable *row)
{
	MemoryContext context =
		AllocSetContextCreate(TopTransactionContext, "de9im compiled rule",
							  ALLOCSET_START_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	CompiledRule *rule = palloc(sizeof(CompiledRule));
	HeapTuple copy = heap_copytuple(row->vals[0]);

	*rule = (CompiledRule){
		saved_rule_from_row(&(SPITupleTable){row->tupdesc, &copy, 1}, 0),
		.is_valid = true, .context = context,
		.row_xmin = HeapTupleHeaderGetRawXmin(copy->t_data)};

	/* It hears of changes from now on, but has no address until it is done. */
	MemoryContextSwitchTo(CacheMemoryContext);
	compiled_rules = lappend(compiled_rules, rule);
	MemoryContextSetParent(context, CacheMemoryContext);
	MemoryContextSwitchTo(context);

	lock_layers(&rule->saved);
	if (rule->saved.is_watched && layers_have_triggers(catalog, &rule->saved))
	{
		rule->error = attempt_with_fresh_functions(
			&rule->saved, resolve_check, &(Compilation){catalog, rule});
		rule->row_address = copy->t_self;
	}
	else
	{
		evict(rule);
		rule = NULL;
	}
	MemoryContextSwitchTo(caller);
	return rule;
}

const CompiledRule *
compiled_rule_get(const RuleCatalog *catalog, const char *name)
{
	CompiledRule *rule = find_rule(name);
	const SPITupleTable *row;

	listen_for_invalidations();
	rule_catalog_connect(catalog);
	row =
		rule_catalog_fetch(catalog, "de9im_rules", name, GetLatestSnapshot());
	if (rule == NULL || !is_current(rule, row))
	{
		if (rule != NULL)
			evict(rule);
		rule = row->numvals > 0 ? compile(catalog, row) : NULL;
	}
	rule_catalog_close();
	return rule;
}
