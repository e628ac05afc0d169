/*
 * accept.c
 *	  The SQL functions that make and withdraw exceptions.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"

#include "saved/catalog/saved_rule.h"
#include "saved/runs/exceptions.h"

static Argument
fault_argument(FunctionCallInfo fcinfo)
{
	require_not_null(fcinfo, 0, "fault_id");
	return (Argument){PG_GETARG_DATUM(0), INT8OID};
}

/*
 * Locks the rule that the query finds for the fault, and runs the statement.
 * Returns whether there was a rule, and the statement returned a row: a run
 * that held the lock may have found the fault gone.
 */
static bool
change_fault(const RuleCatalog *catalog, const char *query,
			 const char *statement, Argument fault, const char *reason)
{
	const SPITupleTable *found =
		rule_catalog_execute(catalog, query, ARGUMENTS(fault));
	const char *name =
		found->numvals > 0 ? result_text(found, 0, "rule_name") : NULL;

	return name != NULL && saved_rule_lock(catalog, name, true) != NULL &&
		   rule_catalog_execute(
			   catalog, statement,
			   ARGUMENTS(fault, text_argument(name), text_argument(reason),
						 text_argument(GetUserNameFromId(GetUserId(), false)),
						 place_of_stored_fault(found, 0)))
				   ->numvals > 0;
}

/* Both statements begin so. */
#define MARK_FAULT(accepted)                                                  \
	"WITH fault AS ("                                                         \
	"	UPDATE @.de9im_faults SET accepted = " accepted                       \
	"	WHERE fault_id = $1 AND rule_name = $2 AND accepted <> " accepted     \
	"	RETURNING rule_name) "
#define COUNT_FAULT(sign)                                                     \
	", run AS ("                                                              \
	"	UPDATE @.de9im_runs SET accepted_count = accepted_count " sign " 1"   \
	"	WHERE rule_name IN (TABLE fault)) "

#define INSERT_EXCEPTION                                                      \
	"INSERT INTO @.de9im_exceptions AS exception "                            \
	"SELECT $1, $2, $3, $4, now(), fingerprint, fingerprint_version, $5 "     \
	"FROM @.de9im_faults "                                                    \
	"WHERE fault_id = $1 AND rule_name = $2 "                                 \
	"ON CONFLICT (fault_id) DO UPDATE "                                       \
	"SET (reason, accepted_by, accepted_at) = ($3, $4, now()) "               \
	"WHERE exception.rule_name = $2 RETURNING fault_id"
#define DELETE_EXCEPTION                                                      \
	"DELETE FROM @.de9im_exceptions WHERE fault_id = $1 AND rule_name = $2 "  \
	"RETURNING fault_id"

PG_FUNCTION_INFO_V1(de9im_accept);
Datum
de9im_accept(PG_FUNCTION_ARGS)
{
	const RuleCatalog catalog = rule_catalog_open(fcinfo);
	const Argument fault = fault_argument(fcinfo);
	const char *reason = required_text(fcinfo, 1, "reason");
	const char *statement =
		MARK_FAULT("true") COUNT_FAULT("+") INSERT_EXCEPTION;

	if (!change_fault(
			&catalog,
			"SELECT rule_name, location, is_bad_row FROM @.de9im_faults WHERE fault_id = $1",
			statement, fault, reason))
		ereport(
			ERROR,
			(errcode(ERRCODE_UNDEFINED_OBJECT),
			 errmsg("fault %lld does not exist",
					(long long) DatumGetInt64(fault.value)),
			 errhint(
				 "Take a fault_id from de9im_faults. A fault gets a new one when its rows or its location change.")));
	rule_catalog_close();
	PG_RETURN_VOID();
}

PG_FUNCTION_INFO_V1(de9im_reopen);
Datum
de9im_reopen(PG_FUNCTION_ARGS)
{
	const RuleCatalog catalog = rule_catalog_open(fcinfo);
	const Argument fault = fault_argument(fcinfo);
	const char *statement =
		MARK_FAULT("false") COUNT_FAULT("-") DELETE_EXCEPTION;

	if (!change_fault(
			&catalog,
			"SELECT rule_name, NULL AS location FROM @.de9im_exceptions WHERE fault_id = $1",
			statement, fault, NULL))
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
						errmsg("there is no exception for fault %lld",
							   (long long) DatumGetInt64(fault.value))));
	rule_catalog_close();
	PG_RETURN_VOID();
}
