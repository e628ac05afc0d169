/*
 * json_object.c
 *	  Reads a JSON object that a person may have written.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "pg/type/arguments.h"
#include "saved/runs/json_object.h"

static int
find_field(Span key, const JsonField *fields, int count)
{
	const Span name = span_trim(key);
	NearestName nearest = nearest_name_start(name);

	for (int i = 0; i < count; i++)
	{
		if (strlen(fields[i].key) == name.length &&
			pg_strncasecmp(fields[i].key, name.start, name.length) == 0)
			return i;
		nearest_name_offer(&nearest, fields[i].key);
	}
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("unknown key \"%s\"; the nearest is \"%s\"",
						   span_excerpt(key), nearest.name)));
}

static char *
scalar_text(const JsonbValue *value)
{
	if (value->type == jbvString)
		return pnstrdup(value->val.string.val, value->val.string.len);
	if (value->type == jbvNumeric)
		return DatumGetCString(DirectFunctionCall1(
			numeric_out, NumericGetDatum(value->val.numeric)));
	Assert(value->type == jbvBool);
	return pstrdup(value->val.boolean ? "true" : "false");
}

static void
name_key(void *key)
{
	errcontext("key \"%s\"", (const char *) key);
}

static Datum
read_value(JsonbValue *value, const JsonField *field)
{
	const bool is_array = value->type == jbvBinary &&
						  JsonContainerIsArray(value->val.binary.data);
	ErrorContextCallback context = {error_context_stack, name_key,
									unconstify(char *, field->key)};
	Oid input;
	Oid parameter;
	Datum datum;

	if (field->type == JSONBOID ? !is_array : value->type == jbvBinary)
		ereport(ERROR,
				(errcode(ERRCODE_DATATYPE_MISMATCH),
				 field->type == JSONBOID
					 ? errmsg("key \"%s\" takes an array", field->key)
					 : errmsg("key \"%s\" takes a single value", field->key)));
	if (field->type == JSONBOID)
		return PointerGetDatum(value->val.binary.data);

	/* regclassin would take a name of digits for an OID. */
	error_context_stack = &context;
	getTypeInputInfo(field->type, &input, &parameter);
	datum =
		field->type == REGCLASSOID
			? DirectFunctionCall1(text_regclass,
								  CStringGetTextDatum(scalar_text(value)))
			: OidInputFunctionCall(input, scalar_text(value), parameter, -1);
	error_context_stack = context.previous;
	return datum;
}

Argument *
json_object_read(const JsonbValue *object, const JsonField *fields, int count)
{
	Argument *values = palloc(count * sizeof(Argument));
	JsonbIterator *members;
	JsonbValue key;
	JsonbValue value;

	CHECK_FOR_INTERRUPTS();
	if (object->type != jbvBinary ||
		!JsonContainerIsObject(object->val.binary.data))
		ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
						errmsg("expected a JSON object")));
	for (int i = 0; i < count; i++)
		values[i] = (Argument){0, fields[i].type, .is_null = true};

	members = JsonbIteratorInit(object->val.binary.data);
	JsonbIteratorNext(&members, &key, true);
	while (JsonbIteratorNext(&members, &key, true) == WJB_KEY)
	{
		const int i = find_field(
			(Span){key.val.string.val, key.val.string.len}, fields, count);

		JsonbIteratorNext(&members, &value, true);
		if (value.type == jbvNull)
			continue;
		if (!values[i].is_null)
			ereport(ERROR,
					(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					 errmsg("key \"%s\" is given twice", fields[i].key)));
		values[i] = (Argument){read_value(&value, &fields[i]), fields[i].type};
	}
	for (int i = 0; i < count; i++)
	{
		if (fields[i].is_required && values[i].is_null)
			ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
							errmsg("key \"%s\" is missing", fields[i].key)));
	}
	return values;
}
