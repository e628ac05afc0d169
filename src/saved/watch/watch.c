/*
 * watch.c
 *	  Starts and ends the watching and enforcing of a saved rule.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/objectaddress.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "check/layer/spatial_index.h"
#include "saved/watch/dirty_areas.h"
#include "saved/watch/index_coverage.h"
#include "saved/watch/triggers.h"
#include "saved/watch/watch.h"

static void
require_ownership(const Source *source)
{
	if (!user_owns_table(source->relation))
		aclcheck_error(ACLCHECK_NOT_OWNER,
					   get_relkind_objtype(get_rel_relkind(source->relation)),
					   source->name);
}

static void
notice_missing_index(const Source *source)
{
	if (!source_is_indexed(source))
		ereport(
			NOTICE,
			(errmsg("each check of an edit will scan table \"%s\"",
					source->name),
			 source->encoding == ENCODING_SHAPE
				 ? errhint(
					   "Give it an index: CREATE INDEX ON %s USING gist (%s).",
					   source->table, source->geometry)
				 : errhint(
					   "Store its shapes as geometry or de9im_shape, with a GiST index.")));
}

static void
forget_edits(const RuleCatalog *catalog, const char *rule_name)
{
	dirty_areas_clear(catalog, rule_name);
	index_coverage_clear(catalog, GetLatestSnapshot(), rule_name);
	rule_catalog_execute(
		catalog,
		"WITH run AS ("
		"	UPDATE @.de9im_runs SET signature = NULL WHERE rule_name = $1) "
		"DELETE FROM @.de9im_fault_extents WHERE rule_name = $1",
		ARGUMENTS(text_argument(rule_name)));
}

void
watch_end(const RuleCatalog *catalog, const char *rule_name)
{
	triggers_remove(catalog, rule_name);
	forget_edits(catalog, rule_name);
}

void
watch_note_failed_run(const RuleCatalog *catalog, const SavedRule *rule)
{
	if (!rule->is_watched)
		return;
	if (layers_have_triggers(catalog, rule))
		forget_edits(catalog, rule->name);
	else
		watch_end(catalog, rule->name);
}

/* Otherwise each of the first editors would scan the layers. */
static void
learn_index_coverage(const RuleCatalog *catalog, const SavedRule *rule,
					 const Check *check)
{
	const Identity caller = saved_rule_assume_owner(rule);

	CommandCounterIncrement();
	PushCopiedSnapshot(GetLatestSnapshot());
	index_covers_rows(catalog, rule, check, NULL);
	PopActiveSnapshot();
	identity_restore(caller);
}

void
watch_apply(const RuleCatalog *catalog, const SavedRule *rule)
{
	const Identity caller = saved_rule_assume_owner(rule);
	const Check check = saved_rule_prepare(catalog, rule);
	const char *reason = untrackable_reason(rule, &check);

	identity_restore(caller);
	require_ownership(&check.layer);
	if (check.has_other)
		require_ownership(&check.other);
	if (rule->is_enforced)
		refuse_to_enforce(rule, reason);

	watch_end(catalog, rule->name);
	if (reason != NULL)
	{
		ereport(WARNING,
				(errmsg("saved rule \"%s\" will be run in full, because %s",
						rule->name, reason)));
		return;
	}
	triggers_add(catalog, rule);
	if (!check_can_recheck(&check))
	{
		ereport(
			NOTICE,
			(errmsg(
				"each edit will be checked against the whole layer, because the faults of saved rule \"%s\" can be anywhere",
				rule->name)));
		return;
	}
	if (rule->is_enforced)
		learn_index_coverage(catalog, rule, &check);
	notice_missing_index(&check.layer);
	if (check.has_other)
		notice_missing_index(&check.other);
}

static SavedRule *
lock_named_rule(FunctionCallInfo fcinfo, const RuleCatalog *catalog)
{
	return saved_rule_lock(catalog, required_text(fcinfo, 0, "name"), false);
}

static Datum
start_watching(FunctionCallInfo fcinfo, bool enforce)
{
	const RuleCatalog catalog = rule_catalog_open(fcinfo);
	SavedRule *rule = lock_named_rule(fcinfo, &catalog);

	rule->is_watched = true;
	rule->is_enforced |= enforce;
	watch_apply(&catalog, rule);
	saved_rule_write(&catalog, rule, true);
	rule_catalog_close();
	PG_RETURN_VOID();
}

PG_FUNCTION_INFO_V1(de9im_watch);
Datum
de9im_watch(PG_FUNCTION_ARGS)
{
	return start_watching(fcinfo, false);
}

PG_FUNCTION_INFO_V1(de9im_enforce);
Datum
de9im_enforce(PG_FUNCTION_ARGS)
{
	return start_watching(fcinfo, true);
}

PG_FUNCTION_INFO_V1(de9im_unwatch);
Datum
de9im_unwatch(PG_FUNCTION_ARGS)
{
	const RuleCatalog catalog = rule_catalog_open(fcinfo);
	SavedRule *rule = lock_named_rule(fcinfo, &catalog);

	rule->is_watched = rule->is_enforced = false;
	watch_end(&catalog, rule->name);
	saved_rule_write(&catalog, rule, true);
	rule_catalog_close();
	PG_RETURN_VOID();
}
