/*
 * filter.h
 *	  An SQL condition that a user gave as text.
 */
#ifndef DE9IM_FILTER_H
#define DE9IM_FILTER_H

#include "check/layer/reader_role.h"

typedef struct Filter
{
	const char *argument; /* its name, for messages */
	const char *text;
	Node *expression; /* as the grammar gives it */

	bool is_saved; /* then it is analyzed as literals.h describes */
	bool may_run_code;
} Filter;

/* Raises an error unless the text is one expression.  NULL gives NULL. */
extern Filter *filter_parse(const char *text, const char *argument);

/*
 * Analyzes a SELECT, with the filter, if not NULL, as its WHERE clause.  The
 * two are joined as parse trees, so the filter cannot alter the statement.
 */
extern Query *filter_analyze(const Filter *filter, const char *select);

/* The same for SELECT FROM tables, which are given as RangeVars. */
extern Query *filter_analyze_on(const Filter *filter, List *tables);

/* The columns that its WHERE clause reads of one relation in FROM. */
extern Bitmapset *filter_columns(const Query *query, int relation_index);

/*
 * NULL if the WHERE clause depends on nothing but the values of its rows; or
 * else words that follow the filter's name and say why not.  This may run
 * the clause's functions.
 */
extern const char *filter_untrackable_reason(const Query *query,
											 Reader reader);

#endif /* DE9IM_FILTER_H */
