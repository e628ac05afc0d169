/*
 * table.h
 *	  Reads tab-separated rows.
 */
#ifndef TEST_TABLE_H
#define TEST_TABLE_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define ROW_MAX_FIELDS 6

/* Starts as all zeros; the caller frees the line after the last row. */
typedef struct Row
{
	char *line;
	size_t capacity;
	const char *fields[ROW_MAX_FIELDS]; /* a missing one is "" */
} Row;

static inline bool
row_read(FILE *input, Row *row)
{
	char *rest;

	if (getline(&row->line, &row->capacity, input) < 0)
		return false;
	rest = row->line;
	rest[strcspn(rest, "\r\n")] = '\0';
	for (int i = 0; i < ROW_MAX_FIELDS; i++)
		row->fields[i] = rest != NULL ? strsep(&rest, "\t") : "";
	return true;
}

#endif /* TEST_TABLE_H */
