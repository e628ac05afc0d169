/*
 * row_file.h
 *	  Rows that wait in a temporary file, each with a number as its tag.
 */
#ifndef DE9IM_ROW_FILE_H
#define DE9IM_ROW_FILE_H

#include "executor/tuptable.h"
#include "storage/buffile.h"

/* Starts as all zeros.  It is written to its end, and then read once. */
typedef struct RowFile
{
	BufFile *file; /* NULL if there are no rows */
	bool is_being_read;
} RowFile;

/* A file that other processes may open once it has been closed. */
extern RowFile row_file_create_shared(FileSet *files, const char *name,
									  MemoryContext context);
extern RowFile row_file_open_shared(FileSet *files, const char *name,
									MemoryContext context);

/* The context is for the file's buffer. */
extern void row_file_write(RowFile *rows, MemoryContext context,
						   TupleTableSlot *row, uint32 tag);

/* Returns false after the last row. */
extern bool row_file_read(RowFile *rows, TupleTableSlot *row, uint32 *tag);

extern void row_file_close(RowFile *rows);

/* Hands the rows over to a new owner. */
static inline RowFile
row_file_take(RowFile *rows)
{
	const RowFile taken = *rows;

	*rows = (RowFile){0};
	return taken;
}

#endif /* DE9IM_ROW_FILE_H */
