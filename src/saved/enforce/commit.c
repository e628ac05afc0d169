/*
 * commit.c
 *	  Decides when a transaction's edits are verified and saved.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "catalog/pg_trigger.h"
#include "executor/executor.h"
#include "utils/lsyscache.h"
#include "utils/portal.h"
#include "utils/snapmgr.h"

#include "saved/watch/dirty_areas.h"
#include "saved/enforce/commit.h"
#include "saved/enforce/enforce.h"

/* Set while a statement has row triggers left to fire. */
static SubTransactionId statement_began_in = InvalidSubTransactionId;

/* Whether the rules' constraints asked for a check meanwhile. */
static bool is_check_due = false;

/* Whether a row trigger has fired since the statement's end was queued. */
static bool has_later_rows = false;

/*
 * Set while the rules are checked.  Anyone's filter may run then, and its edit
 * could come after the last check of another rule, or move the boxes in use.
 */
static bool is_checking = false;

static void
run_checks(void (*checks)(void))
{
	if (is_checking)
		return;
	is_checking = true;
	PG_TRY();
	{
		checks();
	}
	PG_FINALLY();
	{
		is_checking = false;
	}
	PG_END_TRY();
}

/* Always all rules, so that their claims come in one order. */
static void
enforce_all_rules(void)
{
	ListCell *cell;

	foreach(cell, edits_of_all_rules())
		enforce_rule(lfirst(cell));
}

static void
before_commit(void)
{
	ListCell *cell;

	PushActiveSnapshot(GetTransactionSnapshot());
	foreach(cell, edits_of_all_rules())
	{
		Edits *edits = lfirst(cell);

		/* The transaction may have dropped the extension. */
		if (edits->boxes.count == 0 || !rule_catalog_exists(&edits->catalog))
			continue;

		/* TRUNCATE and ALTER TABLE queue no deferred trigger. */
		enforce_rule(edits);
		if (edits_rule(edits) != NULL)
			dirty_areas_save(edits);
	}
	PopActiveSnapshot();
}

static void
at_transaction_event(XactEvent event, void *argument)
{
	statement_began_in = InvalidSubTransactionId;
	if ((event == XACT_EVENT_PRE_COMMIT || event == XACT_EVENT_PRE_PREPARE) &&
		edits_of_all_rules() != NIL)
	{
		run_checks(before_commit);

		/* A cursor that a filter left open would outlive its transaction. */
		PreCommit_Portals(event == XACT_EVENT_PRE_PREPARE);
	}
}

static void
at_subtransaction_event(SubXactEvent event, SubTransactionId own,
						SubTransactionId parent, void *argument)
{
	if (event == SUBXACT_EVENT_ABORT_SUB && statement_began_in >= own)
		statement_began_in = InvalidSubTransactionId;
}

Edits *
edits_to_commit(const RuleCatalog *catalog, const char *rule_name)
{
	static bool is_registered = false;

	if (is_checking)
		ereport(
			ERROR,
			(errcode(ERRCODE_TRIGGERED_DATA_CHANGE_VIOLATION),
			 errmsg(
				 "cannot edit a layer of saved rule \"%s\" while edits are being checked",
				 rule_name)));
	if (!is_registered)
	{
		RegisterXactCallback(at_transaction_event, NULL);
		RegisterSubXactCallback(at_subtransaction_event, NULL);
		is_registered = true;
	}
	return edits_find_or_add(catalog, rule_name);
}

/*
 * Has de9im_end_statement called after the statement's last row trigger.  A
 * trigger that is queued now fires after those that the statement queued, as
 * with a foreign key's cascade.  This one is on de9im_claims, though it has
 * nothing to do with claims.  Any that a user has put there is not queued.
 */
static void
queue_end_of_statement(const RuleCatalog *catalog)
{
	Relation claims;
	ResultRelInfo *target;

	claims = table_open(rule_catalog_relation(catalog, "de9im_claims"),
						RowExclusiveLock);
	target = makeNode(ResultRelInfo);
	InitResultRelInfo(target, claims, 0, NULL, 0);
	for (int i = 0;
		 claims->trigdesc != NULL && i < claims->trigdesc->numtriggers; i++)
	{
		Trigger *trigger = &target->ri_TrigDesc->triggers[i];

		if (trigger->tgfoid !=
				rule_catalog_function(catalog, "de9im_end_statement") ||
			trigger->tgqual != NULL || trigger->tgoldtable != NULL)
			trigger->tgenabled = TRIGGER_DISABLED;
	}
	ExecASDeleteTriggers(NULL, target, NULL);
	if (AfterTriggerPendingOnRel(RelationGetRelid(claims)))
		statement_began_in = GetCurrentSubTransactionId();
	has_later_rows = false;
	table_close(claims, NoLock);
}

void
await_end_of_statement(const RuleCatalog *catalog)
{
	if (statement_began_in != InvalidSubTransactionId)
	{
		has_later_rows = true;
		return;
	}
	is_check_due = false;
	queue_end_of_statement(catalog);
}

static void
raise_misuse(FunctionCallInfo fcinfo)
{
	ereport(
		ERROR,
		(errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
		 errmsg(
			 "%s is only for the triggers that de9im_watch and de9im_enforce make",
			 get_func_name(fcinfo->flinfo->fn_oid))));
}

const TriggerData *
require_rule_trigger(FunctionCallInfo fcinfo)
{
	const TriggerData *trigger = (const TriggerData *) fcinfo->context;

	if (!CALLED_AS_TRIGGER(fcinfo) || trigger->tg_trigger->tgnargs != 1 ||
		!(TRIGGER_FIRED_BY_TRUNCATE(trigger->tg_event)
			  ? TRIGGER_FIRED_BEFORE(trigger->tg_event)
			  : TRIGGER_FIRED_AFTER(trigger->tg_event) &&
					TRIGGER_FIRED_FOR_ROW(trigger->tg_event)))
		raise_misuse(fcinfo);
	return trigger;
}

/* The deferred trigger, which SET CONSTRAINTS can bring forward. */
PG_FUNCTION_INFO_V1(de9im_verify);
Datum
de9im_verify(PG_FUNCTION_ARGS)
{
	require_rule_trigger(fcinfo);
	if (statement_began_in != InvalidSubTransactionId)
		is_check_due = true;
	else
		run_checks(enforce_all_rules);
	return PointerGetDatum(NULL);
}

PG_FUNCTION_INFO_V1(de9im_end_statement);
Datum
de9im_end_statement(PG_FUNCTION_ARGS)
{
	const bool was_awaited = statement_began_in != InvalidSubTransactionId;

	if (!CALLED_AS_TRIGGER(fcinfo))
		raise_misuse(fcinfo);
	statement_began_in = InvalidSubTransactionId;
	if (!was_awaited || !is_check_due)
		return PointerGetDatum(NULL);

	/* Those rows may have queued more, by a foreign key that cascades. */
	if (has_later_rows)
	{
		const RuleCatalog catalog = rule_catalog_find(fcinfo);

		queue_end_of_statement(&catalog);
	}
	else
		run_checks(enforce_all_rules);
	return PointerGetDatum(NULL);
}
