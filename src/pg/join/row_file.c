/*
 * row_file.c
 *	  Rows that wait in a temporary file, each with a number as its tag.
 *
 * A row is a MinimalTuple.  The padding that follows its length word may be
 * uninitialized, and is not written.
 */
#include "postgres.h"

#include <fcntl.h>

#include "access/htup_details.h"
#include "commands/tablespace.h"

#include "pg/join/row_file.h"

typedef struct RowPrefix
{
	uint32 length;
	uint32 tag;
} RowPrefix;

RowFile
row_file_create_shared(FileSet *files, const char *name, MemoryContext context)
{
	MemoryContext caller = MemoryContextSwitchTo(context);
	BufFile *file = BufFileCreateFileSet(files, name);

	MemoryContextSwitchTo(caller);
	return (RowFile){file};
}

RowFile
row_file_open_shared(FileSet *files, const char *name, MemoryContext context)
{
	MemoryContext caller = MemoryContextSwitchTo(context);
	BufFile *file = BufFileOpenFileSet(files, name, O_RDONLY, false);

	MemoryContextSwitchTo(caller);
	return (RowFile){file, true};
}

void
row_file_write(RowFile *rows, MemoryContext context, TupleTableSlot *row,
			   uint32 tag)
{
	bool is_copy;
	MinimalTuple tuple = ExecFetchSlotMinimalTuple(row, &is_copy);
	RowPrefix prefix = {tuple->t_len, tag};

	Assert(!rows->is_being_read);
	if (rows->file == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(context);

		PrepareTempTablespaces();
		rows->file = BufFileCreateTemp(false);
		MemoryContextSwitchTo(caller);
	}
	BufFileWrite(rows->file, &prefix, sizeof(prefix));
	BufFileWrite(rows->file, (char *) tuple + MINIMAL_TUPLE_DATA_OFFSET,
				 tuple->t_len - MINIMAL_TUPLE_DATA_OFFSET);
	if (is_copy)
		pfree(tuple);
}

/* Returns false at the end of the file, if that may come here. */
static bool
read_exactly(BufFile *file, void *bytes, size_t size, bool may_end)
{
	const size_t read = BufFileRead(file, bytes, size);

	if (read != size && (read > 0 || !may_end))
		ereport(ERROR, errcode(ERRCODE_IO_ERROR),
				errmsg("temporary file of spatial join ends too soon"));
	return read > 0;
}

bool
row_file_read(RowFile *rows, TupleTableSlot *row, uint32 *tag)
{
	MinimalTuple tuple;
	RowPrefix prefix;

	if (rows->file == NULL)
		return false;
	if (!rows->is_being_read && BufFileSeek(rows->file, 0, 0, SEEK_SET) != 0)
		ereport(ERROR, errcode_for_file_access(),
				errmsg("could not rewind temporary file of spatial join"));
	rows->is_being_read = true;
	if (!read_exactly(rows->file, &prefix, sizeof(prefix), true))
		return false;

	tuple = MemoryContextAlloc(row->tts_mcxt, prefix.length);
	tuple->t_len = prefix.length;
	read_exactly(rows->file, (char *) tuple + MINIMAL_TUPLE_DATA_OFFSET,
				 tuple->t_len - MINIMAL_TUPLE_DATA_OFFSET, false);
	ExecStoreMinimalTuple(tuple, row, true);
	*tag = prefix.tag;
	return true;
}

void
row_file_close(RowFile *rows)
{
	if (rows->file != NULL)
		BufFileClose(rows->file);
	*rows = (RowFile){0};
}
