/*
 * scan.c
 *	  Reads a source's rows, with the caller's rights and the active snapshot.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "pg/type/input.h"
#include "check/layer/scan.h"

#define KEY_COLUMN 1
#define GEOMETRY_COLUMN 2

SourceScan *
source_scan_open(const Source *source)
{
	MemoryContext caller = CurrentMemoryContext;
	SourceScan *scan = palloc0(sizeof(SourceScan));
	SPIParseOpenOptions options = {.cursorOptions = CURSOR_OPT_NO_SCROLL,
								   .read_only = true};
	Form_pg_attribute key;
	Oid output;
	bool is_varlena;

	scan->encoding = source->encoding;
	scan->cursor =
		SPI_cursor_parse_open(NULL,
							  psprintf("SELECT %s, %s FROM %s", source->key,
									   source->geometry, source->table),
							  &options);
	MemoryContextSwitchTo(caller);

	key = TupleDescAttr(scan->cursor->tupDesc, KEY_COLUMN - 1);
	scan->key_type = (KeyType){key->atttypid, key->attcollation, key->attlen,
							   key->attbyval};
	getTypeOutputInfo(key->atttypid, &output, &is_varlena);
	fmgr_info(output, &scan->key_type.output);
	return scan;
}

static NullableDatum
column_value(const SourceScan *scan, int column)
{
	NullableDatum datum;

	datum.value = SPI_getbinval(scan->batch->vals[scan->next],
								scan->batch->tupdesc, column, &datum.isnull);
	return datum;
}

bool
source_scan_next(SourceScan *scan)
{
	if (scan->batch == NULL || scan->next == scan->batch->numvals)
	{
		MemoryContext caller = CurrentMemoryContext;

		SPI_freetuptable(scan->batch);
		SPI_cursor_fetch(scan->cursor, true, SCAN_BATCH);
		MemoryContextSwitchTo(caller);
		scan->batch = SPI_tuptable;
		scan->next = 0;
		if (scan->batch->numvals == 0)
			return false;
	}
	scan->key = column_value(scan, KEY_COLUMN);
	scan->geometry = column_value(scan, GEOMETRY_COLUMN);
	scan->next++;
	return true;
}

void
source_scan_close(SourceScan *scan)
{
	MemoryContext caller = CurrentMemoryContext;

	SPI_freetuptable(scan->batch);
	SPI_cursor_close(scan->cursor);
	MemoryContextSwitchTo(caller);
}

static struct varlena *
decode_geometry(const SourceScan *scan, const char **problem)
{
	struct varlena *value = PG_DETOAST_DATUM(scan->geometry.value);
	Datum shape;
	InputError error;

	if (scan->encoding == ENCODING_SHAPE)
		return value;
	if (scan->encoding == ENCODING_TEXT
			? input_text(text_to_cstring(value), &shape, &error)
			: input_wkb(VARDATA(value), VARSIZE(value) - VARHDRSZ, &shape,
						&error))
		return (struct varlena *) DatumGetPointer(shape);
	*problem = error.message;
	return NULL;
}

struct varlena *
source_scan_shape(const SourceScan *scan, Shape *shape, const char **problem)
{
	struct varlena *value;

	*problem = NULL;
	value = scan->geometry.isnull ? NULL : decode_geometry(scan, problem);
	if (value == NULL || shape_open(value, VARSIZE(value), shape))
		return value;
	*problem = "stored shape is corrupt, or of an unknown type";
	return NULL;
}

char *
key_text(KeyType *type, NullableDatum key)
{
	return key.isnull ? NULL : OutputFunctionCall(&type->output, key.value);
}

void
source_scan(const Source *source, RowVisitor visit, void *context)
{
	SourceScan *scan;

	SPI_connect();
	scan = source_scan_open(source);
	MemoryContextSwitchTo(AllocSetContextCreate(
		CurrentMemoryContext, "de9im row", ALLOCSET_DEFAULT_SIZES));
	while (source_scan_next(scan))
	{
		Shape shape;
		const char *problem;
		const bool has_shape = source_scan_shape(scan, &shape, &problem);
		const VisitedRow row = {
			key_text(&scan->key_type, scan->key), has_shape ? &shape : NULL,
			problem != NULL ? DatumGetByteaP(scan->geometry.value) : NULL};

		CHECK_FOR_INTERRUPTS();
		visit(&row, context);
		MemoryContextReset(CurrentMemoryContext);
	}
	source_scan_close(scan);
	SPI_finish();
}
