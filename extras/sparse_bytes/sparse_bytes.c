/*
 * sparse_bytes.c
 *	  The logical bytes of a sparse file.
 */
#include "postgres.h"

#include "fmgr.h"
#include "utils/array.h"
#include "utils/memutils.h"

PG_MODULE_MAGIC;

#define MAX_BYTEA_LENGTH ((int64) (MaxAllocSize - VARHDRSZ))

typedef struct Entry
{
	int64 offset;
	uint8 byte;
} Entry;

static int
entry_compare(const void *a, const void *b, void *context)
{
	const int64 offset_a = ((const Entry *) a)->offset;
	const int64 offset_b = ((const Entry *) b)->offset;

	return (offset_a > offset_b) - (offset_a < offset_b);
}

static void
check_size(int64 size)
{
	if (size < 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("size %lld is negative", (long long) size));
	if (size > MAX_BYTEA_LENGTH)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("size %lld is more than a bytea can hold",
					   (long long) size),
				errdetail("The limit is %lld bytes.",
						  (long long) MAX_BYTEA_LENGTH));
}

static int
checked_length(ArrayType *array, const char *name)
{
	if (ARR_NDIM(array) > 1)
		ereport(ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
				errmsg("%s must be a one-dimensional array", name));
	if (array_contains_nulls(array))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("%s must not contain nulls", name));
	return ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
}

PG_FUNCTION_INFO_V1(sparse_bytes);

Datum
sparse_bytes(PG_FUNCTION_ARGS)
{
	const int64 size = PG_GETARG_INT64(0);
	ArrayType *offset_array = PG_GETARG_ARRAYTYPE_P(1);
	ArrayType *byte_array = PG_GETARG_ARRAYTYPE_P(2);
	const int count = checked_length(offset_array, "offsets");
	const int byte_count = checked_length(byte_array, "bytes");
	const int64 *offsets = (const int64 *) ARR_DATA_PTR(offset_array);
	const int32 *bytes = (const int32 *) ARR_DATA_PTR(byte_array);
	Entry *entries;
	bytea *result;

	check_size(size);
	if (count != byte_count)
		ereport(ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
				errmsg("offsets and bytes differ in length"),
				errdetail("Their lengths are %d and %d.", count, byte_count));

	entries = palloc_extended(count * sizeof(Entry), MCXT_ALLOC_HUGE);
	for (int i = 0; i < count; i++)
	{
		if (bytes[i] < 0 || bytes[i] > PG_UINT8_MAX)
			ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
					errmsg("byte %d is not between 0 and 255", bytes[i]));
		entries[i] = (Entry){offsets[i], (uint8) bytes[i]};
	}
	qsort_interruptible(entries, count, sizeof(Entry), entry_compare, NULL);

	result = palloc0(VARHDRSZ + size);
	SET_VARSIZE(result, VARHDRSZ + size);
	for (const Entry *entry = entries; entry < entries + count; entry++)
	{
		if (entry > entries && entry[-1].offset == entry->offset &&
			entry[-1].byte != entry->byte)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("offset %lld is given two different values",
						   (long long) entry->offset));
		if (entry->offset >= 0 && entry->offset < size)
			((uint8 *) VARDATA(result))[entry->offset] = entry->byte;
	}

	PG_RETURN_BYTEA_P(result);
}
