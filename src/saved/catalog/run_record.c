/*
 * run_record.c
 *	  Reads and writes a row of de9im_runs.
 */
#include "postgres.h"

#include "catalog/pg_type.h"

#include "saved/catalog/reference.h"
#include "saved/catalog/run_record.h"

RunRecord *
run_record_read(const RuleCatalog *catalog, Snapshot snapshot,
				const char *rule_name)
{
	const SPITupleTable *result = rule_catalog_execute_at(
		catalog, snapshot, "SELECT * FROM @.de9im_runs WHERE rule_name = $1",
		ARGUMENTS(text_argument(rule_name)));
	RunRecord *run;

	if (result->numvals == 0)
		return NULL;

#define COLUMN(name) result_value(result, 0, name)
#define NUMBER(name)                                                          \
	(COLUMN(name).isnull ? 0 : DatumGetInt64(COLUMN(name).value))
	run = palloc(sizeof(RunRecord));
	*run = (RunRecord){
		.reading = {DatumGetObjectId(COLUMN("run_as").value),
					array_to_list(COLUMN("read_layers")),
					array_to_list(COLUMN("read_columns")),
					DatumGetBool(COLUMN("under_row_security").value),
					DatumGetBool(COLUMN("beyond_layers").value)},
		.reading_changed = DatumGetBool(COLUMN("reading_changed").value),
		.fault_count = NUMBER("fault_count"),
		.accepted_count = NUMBER("accepted_count"),
		.row_count = NUMBER("row_count"),
		.other_row_count = NUMBER("other_row_count"),
		.is_local = !COLUMN("rechecked_count").isnull,
		.rechecked_count = NUMBER("rechecked_count"),
		.signature = NUMBER("signature"),
		.profile = NUMBER("profile")};
#undef NUMBER
#undef COLUMN
	return run;
}

#define COLUMNS                                                                         \
	"run_at, read_by, read_layers, read_columns, under_row_security, "                  \
	"beyond_layers, reading_changed, fault_count, accepted_count, signature, profile, " \
	"row_count, other_row_count, rechecked_count"
#define VALUES                                                                \
	"statement_timestamp(), $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14"

void
run_record_write(const RuleCatalog *catalog, const char *rule_name,
				 const RunRecord *run)
{
	const Oid type = rule_catalog_type(catalog, "de9im_reference");
	const Reading *reading = &run->reading;
	const Argument values[] = {
		text_argument(rule_name),
		{PointerGetDatum(reference_to_role(reading->role)), type},
		list_argument(reading->layers, type),
		list_argument(reading->columns, type),
		{BoolGetDatum(reading->under_row_security), BOOLOID},
		{BoolGetDatum(reading->beyond_layers), BOOLOID},
		{BoolGetDatum(run->reading_changed), BOOLOID},
		{Int64GetDatum(run->fault_count), INT8OID},
		{Int64GetDatum(run->accepted_count), INT8OID},
		{Int64GetDatum(run->signature), INT8OID,
		 run->signature == NO_SIGNATURE},
		{Int64GetDatum(run->profile), INT8OID},
		{Int64GetDatum(run->row_count), INT8OID},
		{Int64GetDatum(run->other_row_count), INT8OID,
		 list_length(reading->layers) == 1},
		{Int64GetDatum(run->rechecked_count), INT8OID, !run->is_local}};

	rule_catalog_execute(
		catalog,
		"INSERT INTO @.de9im_runs AS run (rule_name, " COLUMNS ") "
		"VALUES ($1, " VALUES ") "
		"ON CONFLICT (rule_name) DO UPDATE "
		"SET (previous_run_at, " COLUMNS ") = (run.run_at, " VALUES ")",
		values, lengthof(values));
}

void
run_record_delete(const RuleCatalog *catalog, const char *rule_name)
{
	rule_catalog_execute(catalog,
						 "DELETE FROM @.de9im_runs WHERE rule_name = $1",
						 ARGUMENTS(text_argument(rule_name)));
}

void
run_record_delete_if_clean(const RuleCatalog *catalog, const char *rule_name)
{
	rule_catalog_execute(
		catalog,
		"DELETE FROM @.de9im_runs WHERE rule_name = $1 AND NOT EXISTS ("
		"	SELECT FROM @.de9im_faults WHERE rule_name = $1 AND NOT accepted)",
		ARGUMENTS(text_argument(rule_name)));
}
