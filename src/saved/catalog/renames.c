/*
 * renames.c
 *	  The event trigger by which saved filters follow a rename.
 *
 * Before the command, the filters that may name its object are analyzed. After
 * it, their trees are deparsed with the new names.  So the stored text is
 * always fit for a dump and for pg_upgrade, which keep few objects' numbers.
 *
 * Anyone may save a rule that names anything.  So a stranger's rule runs no
 * code here, raises no error, and makes the command wait only briefly.
 */
#include "postgres.h"

#include "commands/event_trigger.h"
#include "commands/extension.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"
#include "utils/varlena.h"

#include "saved/catalog/attempt.h"
#include "saved/catalog/fresh_functions.h"
#include "saved/catalog/guard.h"

/* For all the locks of strangers' rules, before the command and after it. */
#define PATIENCE_MS 1000

typedef struct Rename
{
	FunctionCallInfo fcinfo;
	const Node *command;
	const char *old_name;
	MemoryContext context; /* which holds all this */
	MemoryContextCallback on_free;
	RuleCatalog catalog;
	List *rules; /* of AnalyzedRule */
	TimestampTz deadline;
} Rename;

typedef struct AnalyzedRule
{
	const Rename *rename;
	SavedRule rule; /* as it was stored */
	bool is_strangers;
	FilterQueries queries;
} AnalyzedRule;

/* The commands that have started, the latest first.  Some may have failed. */
static List *renames = NIL;

static const char *
object_name(const RangeVar *relation, Node *object)
{
	if (relation != NULL)
		return relation->relname;
	if (IsA(object, ObjectWithArgs))
		return strVal(llast(((ObjectWithArgs *) object)->objname));

	/* An extension takes its objects with it, whatever their names. */
	return IsA(object, List) ? strVal(llast((List *) object)) : "";
}

/* NULL if the command renames nothing. */
static const char *
old_name(const Node *command)
{
	if (IsA(command, AlterEnumStmt))
		return ((const AlterEnumStmt *) command)->oldVal;
	if (IsA(command, RenameStmt))
	{
		const RenameStmt *statement = (const RenameStmt *) command;

		return statement->subname != NULL
				   ? statement->subname
				   : object_name(statement->relation, statement->object);
	}
	if (IsA(command, AlterObjectSchemaStmt))
	{
		const AlterObjectSchemaStmt *statement =
			(const AlterObjectSchemaStmt *) command;

		return object_name(statement->relation, statement->object);
	}
	return NULL;
}

/* Spares the command the locks on other rules' layers. */
static bool
may_mention(const SavedFilters *filters, const char *name)
{
	const char *const texts[] = {filters->filter, filters->other_filter,
								 filters->pair_filter, filters->search_path,
								 filters->bindings};
	const char *unescaped_part = pnstrdup(name, strcspn(name, "\"'\\"));

	for (size_t i = 0; i < lengthof(texts); i++)
	{
		if (texts[i] != NULL && strstr(texts[i], unescaped_part) != NULL)
			return true;
	}
	return false;
}

static void
analyze_rule(void *argument)
{
	AnalyzedRule *analyzed = argument;
	const SavedRule *rule = &analyzed->rule;
	const Identity former = saved_rule_assume_owner_for_editor(rule);
	SavedFilters filters = *rule->filters;

	filters.must_run_no_code = analyzed->is_strangers;
	analyzed->queries = saved_filters_analyze(
		&filters, rule->layer.table->oid,
		rule->other.table != NULL ? rule->other.table->oid : InvalidOid);
	identity_restore(former);
}

static void
start_waiting(Rename *rename)
{
	rename->deadline =
		TimestampTzPlusMilliseconds(GetCurrentTimestamp(), PATIENCE_MS);
}

static void
warn_of_rule_left(const AnalyzedRule *analyzed, const ErrorData *error)
{
	ereport(
		WARNING,
		(errmsg("saved rule \"%s\" does not follow the rename: %s",
				analyzed->rule.name, error->message),
		 errhint(
			 "If it uses what was renamed, mend it with de9im_replace_rule.")));
}

static ErrorData *
attempt_on_strangers(void (*function)(void *), AnalyzedRule *analyzed)
{
	const long left = TimestampDifferenceMilliseconds(
		GetCurrentTimestamp(), analyzed->rename->deadline);
	const Identity former = identity_assume(GetUserId());
	ErrorData *error;

	identity_set("lock_timeout", psprintf("%ld", Max(left, 1)));
	error = attempt_unless_canceled(function, analyzed);
	identity_restore(former);
	return error;
}

/* The update from 1.1 must bind every rule. */
static bool
is_stranger(const Rename *rename, Oid owner)
{
	return rename->command != NULL && !role_can_become(owner, GetUserId()) &&
		   !is_member_of_role_nosuper(GetUserId(), owner);
}

/* A rule that is broken already is left as it is. */
static void
analyze_rules(void *argument)
{
	Rename *rename = argument;
	const SPITupleTable *rows;

	rename->catalog = rule_catalog_open(rename->fcinfo);
	rows = rule_catalog_execute_at(
		&rename->catalog, GetLatestSnapshot(),
		"SELECT * FROM @.de9im_rules WHERE search_path IS NOT NULL ORDER BY name",
		NO_ARGUMENTS);
	MemoryContextSwitchTo(rename->context);
	start_waiting(rename);
	for (uint64 row = 0; row < rows->numvals; row++)
	{
		AnalyzedRule *analyzed = palloc(sizeof(AnalyzedRule));
		const ErrorData *error;

		*analyzed = (AnalyzedRule){rename, saved_rule_from_row(rows, row)};
		if (!may_mention(analyzed->rule.filters, rename->old_name))
			continue;
		analyzed->is_strangers =
			is_stranger(rename, analyzed->rule.owner->oid);
		error = analyzed->is_strangers
					? attempt_on_strangers(analyze_rule, analyzed)
					: attempt_with_fresh_functions(&analyzed->rule,
												   analyze_rule, analyzed);
		if (error == NULL)
			rename->rules = lappend(rename->rules, analyzed);
		else if (error_concerns_transaction(error) ||
				 error->sqlerrcode ==
					 ERRCODE_S_R_E_PROHIBITED_SQL_STATEMENT_ATTEMPTED)
			warn_of_rule_left(analyzed, error);
	}
	rule_catalog_close();
}

static void
forget_rename(void *rename)
{
	renames = list_delete_ptr(renames, rename);
}

static Rename *
rename_start(FunctionCallInfo fcinfo, const Node *command, const char *name)
{
	MemoryContext context = AllocSetContextCreate(
		CurTransactionContext, "de9im rename", ALLOCSET_DEFAULT_SIZES);
	Rename *rename = MemoryContextAlloc(context, sizeof(Rename));
	MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);

	*rename =
		(Rename){fcinfo, command, name, context, {forget_rename, rename}};
	MemoryContextRegisterResetCallback(context, &rename->on_free);
	renames = lcons(rename, renames);
	MemoryContextSwitchTo(caller);
	attempt(analyze_rules, rename);
	return rename;
}

static const char *
renamed_search_path(const char *path, const Node *command)
{
	const RenameStmt *statement = (const RenameStmt *) command;
	StringInfoData renamed;
	List *schemas;
	ListCell *cell;

	if (command == NULL || !IsA(command, RenameStmt) ||
		statement->renameType != OBJECT_SCHEMA ||
		!SplitIdentifierString(pstrdup(path), ',', &schemas))
		return path;
	initStringInfo(&renamed);
	foreach(cell, schemas)
		appendStringInfo(
			&renamed, "%s%s", renamed.len > 0 ? ", " : "",
			quote_identifier(strcmp(lfirst(cell), statement->subname) == 0
								 ? statement->newname
								 : lfirst(cell)));
	return renamed.data;
}

static void
save_filters(void *argument)
{
	const AnalyzedRule *analyzed = argument;
	const Rename *rename = analyzed->rename;
	const SavedFilters *stored = analyzed->rule.filters;
	SavedFilters fresh = saved_filters_deparse(
		&analyzed->queries,
		renamed_search_path(stored->search_path, rename->command));
	SavedRule *rule;

	if (saved_filters_equal(stored, &fresh))
		return;
	rule = saved_rule_lock_any(&rename->catalog, analyzed->rule.name);
	if (rule == NULL)
		return;
	if (!saved_filters_equal(stored, rule->filters))
		ereport(
			ERROR,
			(errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
			 errmsg(
				 "could not rename due to a concurrent change of saved rule \"%s\"",
				 rule->name)));
	rule->filters = &fresh;
	saved_rule_write(&rename->catalog, rule, true);
}

static void
rename_finish(Rename *rename)
{
	ListCell *cell;

	start_waiting(rename);
	foreach(cell, rename->rules)
	{
		AnalyzedRule *analyzed = lfirst(cell);
		const ErrorData *error;

		rule_catalog_connect(&rename->catalog);
		if (!analyzed->is_strangers)
			save_filters(analyzed);
		else if ((error = attempt_on_strangers(save_filters, analyzed)) !=
				 NULL)
			warn_of_rule_left(analyzed, error);
		rule_catalog_close();
	}
	MemoryContextDelete(rename->context);
}

PG_FUNCTION_INFO_V1(de9im_follow_renames);
Datum
de9im_follow_renames(PG_FUNCTION_ARGS)
{
	const Node *command = command_of_event(fcinfo);
	const EventTriggerData *event = (const EventTriggerData *) fcinfo->context;
	ListCell *cell;

	/* An extension's update renames the functions that it is replacing. */
	if (creating_extension || old_name(command) == NULL)
		PG_RETURN_VOID();
	if (strcmp(event->event, "ddl_command_start") == 0)
	{
		rename_start(fcinfo, command, old_name(command));
		PG_RETURN_VOID();
	}
	foreach(cell, renames)
	{
		if (((Rename *) lfirst(cell))->command == command)
		{
			rename_finish(lfirst(cell));
			break;
		}
	}
	PG_RETURN_VOID();
}

/* The update from 1.1 calls this once, to store each filter's bindings. */
PG_FUNCTION_INFO_V1(de9im_bind_filters);
Datum
de9im_bind_filters(PG_FUNCTION_ARGS)
{
	rename_finish(rename_start(fcinfo, NULL, ""));
	PG_RETURN_VOID();
}
