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

	/* References to the layers and columns, and what the text calls each. */
	List *objects;
	List *names;
} SavedFilters;

/* check_prepare must have accepted the arguments. */
extern SavedFilters *saved_filters_create(const CheckArguments *arguments);

/* Rewrites the text if a layer or one of its columns has been renamed. */
extern void saved_filters_follow_renames(SavedFilters *filters, Oid layer,
										 Oid other);

/* Until the identity is restored, values read and print alike for everyone. */
extern void use_portable_settings(void);

#endif /* DE9IM_SAVED_FILTERS_H */
