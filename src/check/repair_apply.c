/*
 * repair_apply.c
 *	  Writes a repair to its table: all of it, or none.
 *
 * Writers are locked out before the layer is read, and the rows are then read
 * as they are now.  So no edit can come between reading a row and updating it.
 * A transaction that must keep an older snapshot fails if that is out of date,
 * since an edit to a row's neighbour is enough to spoil its repair.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_class.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"

#include "check/repair.h"

#define PREVIEW_HINT                                                          \
	"Leave out apply, and write the rows that it returns yourself."

static void
require_table(Oid relation)
{
	const char kind = get_rel_relkind(relation);

	if (kind != RELKIND_RELATION && kind != RELKIND_PARTITIONED_TABLE)
		ereport(
			ERROR,
			(errcode(ERRCODE_WRONG_OBJECT_TYPE),
			 errmsg("apply needs a table, which \"%s\" is not",
					get_rel_name(relation)),
			 errdetail("Only a table can be locked against all its writers."),
			 errhint(PREVIEW_HINT)));
}

static void
require_writable(const Source *source)
{
	require_table(source->relation);
	if (source->encoding != ENCODING_SHAPE)
		ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
						errmsg("apply cannot write to column %s, of type %s",
							   source->geometry,
							   format_type_be(source->geometry_type)),
						errhint(PREVIEW_HINT)));
	if (check_enable_rls(source->relation, InvalidOid, true) == RLS_ENABLED)
		ereport(
			ERROR,
			(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			 errmsg(
				 "apply is refused, as row security applies to table \"%s\"",
				 source->name),
			 errdetail("A row could grow into one that is hidden.")));
}

static void
execute_or_raise(const char *sql, int expected)
{
	const int result = SPI_execute(sql, false, 0);

	if (result != expected)
		elog(ERROR, "\"%s\" gave %s", sql, SPI_result_code_string(result));
}

/* Any write changes this, as each version of a row has a place of its own. */
static char *
summarize_rows(const Source *source, Snapshot snapshot)
{
	SPIPlanPtr plan = SPI_prepare(
		psprintf(
			"SELECT ROW(pg_catalog.count(*), pg_catalog.sum("
			"pg_catalog.hashtidextended(ctid, tableoid::pg_catalog.int8)))"
			" FROM %s",
			source->table),
		0, NULL);

	if (SPI_execute_snapshot(plan, NULL, NULL, snapshot, InvalidSnapshot, true,
							 false, 0) != SPI_OK_SELECT)
		elog(ERROR, "could not read table \"%s\"", source->name);
	return SPI_getvalue(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, 1);
}

static void
require_current_snapshot(const Source *source)
{
	const char *seen = summarize_rows(source, GetTransactionSnapshot());

	if (strcmp(seen, summarize_rows(source, GetLatestSnapshot())) != 0)
		ereport(
			ERROR,
			(errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
			 errmsg(
				 "could not serialize access due to a concurrent change to layer \"%s\"",
				 source->name),
			 errhint("The transaction might succeed if retried.")));
}

void
repair_lock_layer(const RepairRequest *request)
{
	const Source *source = &request->check.layer;
	ListCell *cell;

	PreventCommandIfReadOnly("de9im_repair() with apply");
	require_writable(source);
	SPI_connect();

	/* A weaker mode would deadlock with an editor's SELECT FOR UPDATE. */
	execute_or_raise(
		psprintf("LOCK TABLE %s IN EXCLUSIVE MODE", source->table),
		SPI_OK_UTILITY);
	foreach(cell, find_all_inheritors(source->relation, NoLock, NULL))
		require_table(lfirst_oid(cell));
	if (IsolationUsesXactSnapshot())
		require_current_snapshot(source);
	SPI_finish();
}

static int
compare_keys(const void *a, const void *b, void *layer)
{
	return row_compare_keys(layer, *(Row *const *) a, *(Row *const *) b);
}

void
repair_require_unique_key(RepairJob *job)
{
	Layer *layer = job->layer;
	Host *host = &job->memory.host;
	RowList rows = {0};

	for (size_t i = 0; i < layer->rows.count; i++)
		*ARRAY_PUSH(host, rows) = &layer->rows.items[i];
	ARRAY_SORT(host, rows, compare_keys, layer);
	for (size_t i = 0; i < rows.count; i++)
	{
		const Row *row = rows.items[i];

		host_poll_at(host, i);
		if (row->key_is_null ||
			(i > 0 && row_compare_keys(layer, rows.items[i - 1], row) == 0))
			ereport(
				ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg(
					 "apply needs a unique key, but %s of layer \"%s\" is not one",
					 job->request->check.layer.key, layer->name),
				 row->key_is_null ? errdetail("It is null in some row.")
								  : errdetail("Several rows have the key %s.",
											  row_id(layer, row)),
				 errhint(
					 "Add a primary key, or name a unique column in id_column.")));
	}
	host_release(host, rows.items);
}

/* The changes, as a relation that SPI's statements can name. */
static EphemeralNamedRelation
list_changes(RepairJob *job)
{
	const Oid types[] = {OIDOID, TIDOID,
						 job->request->check.layer.geometry_type};
	const char *const names[] = {"holder", "place", "repaired"};
	EphemeralNamedRelation relation =
		palloc0(sizeof(EphemeralNamedRelationData));
	TupleDesc columns = CreateTemplateTupleDesc(lengthof(types));
	Tuplestorestate *store = tuplestore_begin_heap(false, false, work_mem);

	for (size_t i = 0; i < lengthof(types); i++)
		TupleDescInitEntry(columns, (AttrNumber) (i + 1), names[i], types[i],
						   -1, 0);
	relation->md = (EphemeralNamedRelationMetadataData){
		"de9im_changes", InvalidOid, columns, ENR_NAMED_TUPLESTORE,
		(double) job->changes.count};
	relation->reldata = store;

	for (size_t i = 0; i < job->changes.count; i++)
	{
		const Change *change = &job->changes.items[i];
		RowStanding *standing = standing_of(job, change->row);
		Datum values[] = {ObjectIdGetDatum(standing->table),
						  PointerGetDatum(&standing->place), 0};
		bool nulls[lengthof(values)] = {false};

		scratch_next_row(job->scratch);
		values[2] = PointerGetDatum(store_get(&job->repaired, change->repaired,
											  scratch_host(job->scratch))
										.bytes);
		tuplestore_putvalues(store, columns, values, nulls);
	}
	MemoryContextSwitchTo(job->memory.context);
	return relation;
}

/* One statement, so that constraints and triggers see no half-made repair. */
void
repair_apply(RepairJob *job)
{
	const Source *source = &job->request->check.layer;
	EphemeralNamedRelation changes;
	int result;

	if (job->changes.count == 0)
		return;
	progress_stage(job->scratch->progress, "updating", source->name,
				   job->changes.count);
	changes = list_changes(job);
	SPI_connect();
	SPI_register_relation(changes);
	result = SPI_execute(
		psprintf("UPDATE %s AS layer SET %s = change.repaired"
				 " FROM de9im_changes AS change"
				 " WHERE layer.ctid OPERATOR(pg_catalog.=) change.place"
				 " AND layer.tableoid OPERATOR(pg_catalog.=) change.holder",
				 source->table, source->geometry),
		false, 0);
	if (result != SPI_OK_UPDATE || SPI_processed != job->changes.count)
		ereport(
			ERROR,
			(errcode(ERRCODE_TRIGGERED_ACTION_EXCEPTION),
			 errmsg("only " UINT64_FORMAT
					" of the %zu rows to repair in layer \"%s\" were updated",
					result == SPI_OK_UPDATE ? SPI_processed : 0,
					job->changes.count, source->name),
			 errdetail(
				 "A trigger or rule skipped the others, and part of a repair would leave new faults.")));
	SPI_finish();
	tuplestore_end(changes->reldata);
}
