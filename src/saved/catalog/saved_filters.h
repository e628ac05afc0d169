/*
 * saved_filters.h
 *	  A saved rule's filters, in a form that means the same in every session.
 */
#ifndef DE9IM_SAVED_FILTERS_H
#define DE9IM_SAVED_FILTERS_H

#include "check/check.h"

typedef struct SavedFilters
{
	/* Deparsed, with qualified names and unambiguous constants; or NULL. */
	const char *filter;
	const char *other_filter;
	const char *pair_filter;

	/* The author's, for the functions that they call.  NULL with no filter. */
	const char *search_path;

	/*
	 * References to the layers and columns, and what the text calls each; and
	 * to the owners of what else it uses.
	 */
	List *objects;
	List *names;

	/* The functions and operators that they use.  1.1 did not store it. */
	const char *bindings;

	/* Refuses a literal of a type that may check a domain. */
	bool must_run_no_code;
} SavedFilters;

static inline bool
saved_filters_exist(const SavedFilters *filters)
{
	return filters->filter != NULL || filters->other_filter != NULL ||
		   filters->pair_filter != NULL;
}

/* Like check_prepare, for a rule that is to be saved with these filters. */
extern Check saved_filters_create(const CheckArguments *arguments,
								  SavedFilters *filters);

/*
 * Analyzes the filters, and brings their text up to date.  Raises an error if
 * they would no longer use the functions and operators that they did.
 */
extern FilterQueries saved_filters_analyze(SavedFilters *filters, Oid layer,
										   Oid other);

/* The stored form of analyzed filters, with today's names. */
extern SavedFilters saved_filters_deparse(const FilterQueries *queries,
										  const char *search_path);

extern bool saved_filters_equal(const SavedFilters *a, const SavedFilters *b);

/* Until the identity is restored, values read and print alike for everyone. */
extern void use_portable_settings(void);

#endif /* DE9IM_SAVED_FILTERS_H */
