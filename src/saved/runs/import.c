/*
 * import.c
 *	  The SQL function that saves rules from JSON.
 *
 * It calls the other SQL functions as the user, who so needs the right to.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "pg/type/arguments.h"
#include "saved/catalog/saved_rule.h"
#include "saved/runs/exceptions.h"
#include "saved/runs/json_object.h"

/* The arguments of de9im_replace_rule in their order, and then the rest. */
static const JsonField rule_fields[] = {
	{"name", TEXTOID, true},
	{"rule", TEXTOID, true},
	{"layer", REGCLASSOID, true},
	{"other", REGCLASSOID},
	{"tolerance", FLOAT8OID},
	{"id_column", TEXTOID},
	{"geom_column", TEXTOID},
	{"other_id_column", TEXTOID},
	{"other_geom_column", TEXTOID},
	{"snap", FLOAT8OID},
	{"filter", TEXTOID},
	{"other_filter", TEXTOID},
	{"pair_filter", TEXTOID},
	{"units", TEXTOID},
	{"watched", BOOLOID},
	{"enforced", BOOLOID},
	{"exceptions", JSONBOID},
};

enum
{
	FIELD_NAME,
	FIELD_WATCHED = lengthof(rule_fields) - 3,
	FIELD_ENFORCED,
	FIELD_EXCEPTIONS
};

static const JsonField exception_fields[] = {
	{"reason", TEXTOID, true},		{"fingerprint_version", INT2OID},
	{"fingerprint", UUIDOID, true}, {"place", UUIDOID},
	{"accepted_by", NAMEOID},		{"accepted_at", TIMESTAMPTZOID},
};

enum
{
	FIELD_REASON,
	FIELD_VERSION
};

/*
 * An exception that an earlier import added may since have followed its fault
 * to other ids.  So no place gets more exceptions than the file has there.
 */
static const char add_exceptions_sql[] =
	"WITH given AS ("
	"	SELECT *, count(*) OVER (PARTITION BY place) AS at_place"
	"	FROM unnest($2, $3, $4, $5, $6, $7) WITH ORDINALITY"
	"		AS given (reason, version, fingerprint, place, accepted_by, accepted_at, n)), "
	"missing AS ("
	"	SELECT *, row_number() OVER (PARTITION BY place ORDER BY n) + ("
	"			SELECT count(*) FROM (SELECT * FROM @.de9im_exceptions WHERE place = given.place OFFSET 0) AS held"
	"			WHERE rule_name = $1) <= at_place AS has_room"
	"	FROM given WHERE NOT EXISTS ("
	"		SELECT FROM @.de9im_exceptions WHERE rule_name = $1 AND fingerprint = given.fingerprint OFFSET 0)) "
	"INSERT INTO @.de9im_exceptions "
	"SELECT nextval($8), $1, reason, coalesce(accepted_by, $9), coalesce(accepted_at, now()),"
	"	fingerprint, coalesce(version, 2), CASE WHEN has_room THEN place END "
	"FROM missing ORDER BY n ON CONFLICT (rule_name, fingerprint) DO NOTHING";

/* Where the import has got to, for an error's context.  Counts are from 1. */
typedef struct ImportPosition
{
	uint32 rule;
	const char *name; /* NULL until the rule's keys are read */
	uint32 exception; /* 0 outside the exceptions */
} ImportPosition;

static void
describe_position(void *argument)
{
	const ImportPosition *at = argument;

	errcontext("%srule %u%s of those to import",
			   at->exception > 0 ? psprintf("exception %u of ", at->exception)
								 : "",
			   at->rule,
			   at->name != NULL
				   ? psprintf(" (\"%s\")", span_excerpt(span_of(at->name)))
				   : "");
}

static void
check_exception(const Argument *values)
{
	const int version = DatumGetInt16(values[FIELD_VERSION].value);

	if (span_trim(span_of(TextDatumGetCString(values[FIELD_REASON].value)))
			.length == 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("reason must not be blank")));
	if (!values[FIELD_VERSION].is_null && version != 1 && version != 2)
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("unknown fingerprint_version %d", version)));
}

static void
add_exceptions(const RuleCatalog *catalog, JsonbContainer *exceptions,
			   ImportPosition *at)
{
	ArrayBuildState *columns[lengthof(exception_fields)];

	for (size_t i = 0; i < lengthof(columns); i++)
		columns[i] = array_start(exception_fields[i].type);
	for (at->exception = 1; at->exception <= JsonContainerSize(exceptions);
		 at->exception++)
	{
		const Argument *values = json_object_read(
			getIthJsonbValueFromContainer(exceptions, at->exception - 1),
			exception_fields, lengthof(exception_fields));

		check_exception(values);
		for (size_t i = 0; i < lengthof(columns); i++)
			accumArrayResult(columns[i], values[i].value, values[i].is_null,
							 values[i].type, CurrentMemoryContext);
	}
	at->exception = 0;

	exceptions_reserve_numbers(catalog);
	rule_catalog_execute(
		catalog, add_exceptions_sql,
		ARGUMENTS(text_argument(at->name), array_argument(columns[0]),
				  array_argument(columns[1]), array_argument(columns[2]),
				  array_argument(columns[3]), array_argument(columns[4]),
				  array_argument(columns[5]),
				  {ObjectIdGetDatum(
					   rule_catalog_relation(catalog, "de9im_fault_ids")),
				   REGCLASSOID},
				  text_argument(GetUserNameFromId(GetUserId(), false))));
}

static bool
flag_or(Argument given, bool otherwise)
{
	return given.is_null ? otherwise : DatumGetBool(given.value);
}

static void
import_rule(const RuleCatalog *catalog, const Argument *values,
			ImportPosition *at)
{
	const Argument *name = &values[FIELD_NAME];
	const SavedRule *former = saved_rule_lock(catalog, at->name, true);
	const bool was_watched = former != NULL && former->is_watched;
	const bool was_enforced = former != NULL && former->is_enforced;
	const bool is_enforced = flag_or(values[FIELD_ENFORCED], was_enforced);
	const bool is_watched =
		flag_or(values[FIELD_WATCHED], was_watched || is_enforced);
	const bool is_relaxed =
		is_watched < was_watched || is_enforced < was_enforced;

	if (is_enforced && !is_watched)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("a rule that is enforced must be watched"),
						errhint("Give \"enforced\": false too.")));

	/* This comes first, as the new rule may be one that cannot be enforced. */
	if (is_relaxed)
		rule_catalog_call(catalog, "SELECT @.de9im_unwatch($1)", name, 1);
	rule_catalog_call(
		catalog,
		"SELECT @.de9im_replace_rule($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)",
		values, FIELD_WATCHED);
	if (is_enforced && !was_enforced)
		rule_catalog_call(catalog, "SELECT @.de9im_enforce($1)", name, 1);
	else if (is_watched && (is_relaxed || !was_watched))
		rule_catalog_call(catalog, "SELECT @.de9im_watch($1)", name, 1);

	if (!values[FIELD_EXCEPTIONS].is_null)
		add_exceptions(
			catalog,
			(JsonbContainer *) DatumGetPointer(values[FIELD_EXCEPTIONS].value),
			at);
}

static JsonbContainer *
rules_argument(FunctionCallInfo fcinfo)
{
	Jsonb *rules;

	require_not_null(fcinfo, 0, "rules");
	rules = PG_GETARG_JSONB_P(0);
	if (!JB_ROOT_IS_ARRAY(rules) || JB_ROOT_IS_SCALAR(rules))
		ereport(
			ERROR,
			(errcode(ERRCODE_DATATYPE_MISMATCH),
			 errmsg(
				 "rules must be a JSON array, with an object for each rule"),
			 errhint("Put even a single rule between [ and ].")));
	return &rules->root;
}

PG_FUNCTION_INFO_V1(de9im_import_rules);
Datum
de9im_import_rules(PG_FUNCTION_ARGS)
{
	JsonbContainer *rules = rules_argument(fcinfo);
	const RuleCatalog catalog = rule_catalog_open(fcinfo);
	ImportPosition at = {0};
	ErrorContextCallback context = {error_context_stack, describe_position,
									&at};
	List *names = NIL;

	error_context_stack = &context;
	for (uint32 i = 0; i < JsonContainerSize(rules); i++)
	{
		const Argument *values;
		char *name;

		at = (ImportPosition){i + 1};
		values = json_object_read(getIthJsonbValueFromContainer(rules, i),
								  rule_fields, lengthof(rule_fields));
		at.name = name = TextDatumGetCString(values[FIELD_NAME].value);
		if (list_member(names, makeString(name)))
			ereport(ERROR, (errcode(ERRCODE_DUPLICATE_OBJECT),
							errmsg("two rules have the name \"%s\"", name)));
		names = lappend(names, makeString(name));
		import_rule(&catalog, values, &at);
	}
	error_context_stack = context.previous;
	rule_catalog_close();
	PG_RETURN_VOID();
}
