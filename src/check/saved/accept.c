/*
 * accept.c
 *	  The SQL functions that make and withdraw exceptions.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"

#include "check/saved/saved_rule.h"

static Argument
fault_argument(FunctionCallInfo fcinfo)
{
	require_not_null(fcinfo, 0, "fault_id");
	return (Argument){PG_GETARG_DATUM(0), INT8OID};
}

/* Locks the rule that the query finds for the fault, if it finds one. */
static bool
lock_rule_of(const RuleCatalog *ledger, const char *sql, Argument fault)
{
	const SPITupleTable *found =
		rule_catalog_write(ledger, sql, ARGUMENTS(fault));

	return found->numvals > 0 &&
		   saved_rule_lock(ledger, result_text(found, 0, "rule_name"), true);
}

PG_FUNCTION_INFO_V1(de9im_accept);
Datum
de9im_accept(PG_FUNCTION_ARGS)
{
	static const char *const accept =
		"WITH fault AS ("
		"	UPDATE @.de9im_faults SET accepted = true WHERE fault_id = $1"
		"	RETURNING rule_name, fingerprint) "
		"INSERT INTO @.de9im_exceptions "
		"SELECT $1, rule_name, $2, $3, now(), fingerprint FROM fault "
		"ON CONFLICT (fault_id) DO UPDATE "
		"SET (reason, accepted_by, accepted_at) = ($2, $3, now()) "
		"RETURNING fault_id";
	const RuleCatalog ledger = rule_catalog_open(fcinfo);
	const Argument fault = fault_argument(fcinfo);
	const Argument values[] = {
		fault, text_argument(required_text(fcinfo, 1, "reason")),
		text_argument(GetUserNameFromId(GetUserId(), false))};

	/* A run that held the lock may have found the fault gone. */
	if (!lock_rule_of(
			&ledger,
			"SELECT rule_name FROM @.de9im_faults WHERE fault_id = $1",
			fault) ||
		rule_catalog_write(&ledger, accept, values, lengthof(values))
				->numvals == 0)
		ereport(
			ERROR,
			(errcode(ERRCODE_UNDEFINED_OBJECT),
			 errmsg("fault %lld does not exist",
					(long long) DatumGetInt64(fault.value)),
			 errhint(
				 "Take a fault_id from de9im_faults. A fault gets a new one when its geometries change.")));
	rule_catalog_close();
	PG_RETURN_VOID();
}

PG_FUNCTION_INFO_V1(de9im_reopen);
Datum
de9im_reopen(PG_FUNCTION_ARGS)
{
	static const char *const reopen =
		"WITH fault AS ("
		"	UPDATE @.de9im_faults SET accepted = false WHERE fault_id = $1) "
		"DELETE FROM @.de9im_exceptions WHERE fault_id = $1 "
		"RETURNING fault_id";
	const RuleCatalog ledger = rule_catalog_open(fcinfo);
	const Argument fault = fault_argument(fcinfo);

	if (!lock_rule_of(
			&ledger,
			"SELECT rule_name FROM @.de9im_exceptions WHERE fault_id = $1",
			fault) ||
		rule_catalog_write(&ledger, reopen, ARGUMENTS(fault))->numvals == 0)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
						errmsg("there is no exception for fault %lld",
							   (long long) DatumGetInt64(fault.value))));
	rule_catalog_close();
	PG_RETURN_VOID();
}
