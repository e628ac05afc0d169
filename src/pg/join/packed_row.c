/*
 * packed_row.c
 *	  A row in memory, in a form that needs no deforming.
 */
#include "postgres.h"

#include "access/tupmacs.h"
#include "utils/expandeddatum.h"

#include "pg/join/packed_row.h"

#if PG_VERSION_NUM >= 180000
#define ATTRIBUTE(row, i) TupleDescCompactAttr((row)->tts_tupleDescriptor, i)
#else
#define ATTRIBUTE(row, i) TupleDescAttr((row)->tts_tupleDescriptor, i)
#endif

static inline Size
header_size(int columns)
{
	return MAXALIGN(columns * (sizeof(Datum) + sizeof(bool)));
}

static inline bool
is_by_reference(const TupleTableSlot *row, int column)
{
	return !row->tts_isnull[column] && !ATTRIBUTE(row, column)->attbyval;
}

static inline bool
has_short_header(Pointer value)
{
	return VARATT_IS_SHORT(value) && !VARATT_IS_EXTERNAL(value);
}

static inline Size
value_size(Datum datum, int length)
{
	const Pointer value = DatumGetPointer(datum);

	if (length == -1 && has_short_header(value))
		return VARSIZE_SHORT(value) - VARHDRSZ_SHORT + VARHDRSZ;
	if (length == -1 && VARATT_IS_EXTERNAL_EXPANDED(value))
		return EOH_get_flat_size(DatumGetEOHP(datum));
	return att_addlength_datum(0, length, datum);
}

static inline void
copy_value(char *copy, Size size, Datum datum, int length)
{
	const Pointer value = DatumGetPointer(datum);

	if (length == -1 && has_short_header(value))
	{
		SET_VARSIZE(copy, size);
		memcpy(VARDATA(copy), VARDATA_SHORT(value), size - VARHDRSZ);
	}
	else if (length == -1 && VARATT_IS_EXTERNAL_EXPANDED(value))
		EOH_flatten_into(DatumGetEOHP(datum), copy, size);
	else
		memcpy(copy, value, size);
}

Size
packed_row_size(const TupleTableSlot *row)
{
	const int columns = row->tts_tupleDescriptor->natts;
	Size size = header_size(columns);

	Assert(row->tts_nvalid == columns);
	for (int i = 0; i < columns; i++)
	{
		if (is_by_reference(row, i))
			size += MAXALIGN(
				value_size(row->tts_values[i], ATTRIBUTE(row, i)->attlen));
	}
	return size;
}

PackedRow *
packed_row_fill(void *block, const TupleTableSlot *row)
{
	const int columns = row->tts_tupleDescriptor->natts;
	Datum *values = block;
	bool *nulls = (bool *) (values + columns);
	char *end = (char *) block + header_size(columns);

	for (int i = 0; i < columns; i++)
	{
		values[i] = row->tts_values[i];
		nulls[i] = row->tts_isnull[i];
		if (is_by_reference(row, i))
		{
			const int length = ATTRIBUTE(row, i)->attlen;
			const Size size = value_size(row->tts_values[i], length);

			copy_value(end, size, row->tts_values[i], length);
			values[i] = PointerGetDatum(end);
			end += MAXALIGN(size);
		}
	}
	Assert(end == (char *) block + packed_row_size(row));
	return block;
}
