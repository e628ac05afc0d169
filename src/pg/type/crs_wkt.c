/*
 * crs_wkt.c
 *	  Reads a CRS's name, kind, unit and ellipsoid from its well-known text.
 *
 * PROJ could tell these, but loading it would add to the first check of every
 * session that has a snap.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "nodes/pg_list.h"

#include "pg/type/crs_wkt.h"

#define SPACES " \t\r\n"

/* KEYWORD["name", CHILD[...], ...].  A bare word or number is a child too. */
typedef struct WktNode
{
	const char *keyword;
	const char *name;
	List *children;
} WktNode;

static bool
skip_one_of(const char **cursor, const char *characters)
{
	*cursor += strspn(*cursor, SPACES);
	if (**cursor == '\0' || strchr(characters, **cursor) == NULL)
		return false;
	(*cursor)++;
	return true;
}

/* From after the opening quote.  A quote within it is doubled. */
static char *
read_quoted(const char **cursor)
{
	StringInfoData text;

	initStringInfo(&text);
	while (**cursor != '\0')
	{
		if (**cursor == '"' && *++*cursor != '"')
			break;
		appendStringInfoChar(&text, *(*cursor)++);
	}
	return text.data;
}

/* NULL if its brackets are not closed. */
static WktNode *
read_node(const char **cursor)
{
	WktNode *node = palloc0(sizeof(WktNode));

	check_stack_depth();
	*cursor += strspn(*cursor, SPACES);
	node->keyword = pnstrdup(*cursor, strcspn(*cursor, SPACES "[](),\""));
	*cursor += strlen(node->keyword);
	if (!skip_one_of(cursor, "[("))
		return node;
	do
	{
		if (skip_one_of(cursor, "\""))
		{
			const char *text = read_quoted(cursor);

			if (node->name == NULL)
				node->name = text;
		}
		else
		{
			WktNode *child = read_node(cursor);

			if (child == NULL)
				return NULL;
			node->children = lappend(node->children, child);
		}
	} while (skip_one_of(cursor, ","));
	return skip_one_of(cursor, "])") ? node : NULL;
}

#define KEYWORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool
is_one_of(const WktNode *node, const char *const *keywords)
{
	for (; node != NULL && *keywords != NULL; keywords++)
	{
		if (pg_strcasecmp(node->keyword, *keywords) == 0)
			return true;
	}
	return false;
}

/* NULL if there is none.  The parent may be NULL. */
static const WktNode *
find_child(const WktNode *parent, const char *const *keywords)
{
	ListCell *cell;

	foreach(cell, parent != NULL ? parent->children : NIL)
	{
		if (is_one_of(lfirst(cell), keywords))
			return lfirst(cell);
	}
	return NULL;
}

/* WKT 2 may give each axis its own. */
static const WktNode *
find_unit(const WktNode *crs)
{
	const char *const *units = KEYWORDS("UNIT", "ANGLEUNIT", "LENGTHUNIT");
	const WktNode *unit = find_child(crs, units);

	return unit != NULL ? unit
						: find_child(find_child(crs, KEYWORDS("AXIS")), units);
}

static bool
is_geographic(const WktNode *crs)
{
	return is_one_of(crs, KEYWORDS("GEOGCS")) ||
		   find_child(find_child(crs, KEYWORDS("CS")),
					  KEYWORDS("ellipsoidal", "spherical")) != NULL;
}

/* The number that is a node's nth child, from 0; or else 0. */
static double
number_at(const WktNode *node, int n)
{
	return node != NULL && n < list_length(node->children)
			   ? strtod(((WktNode *) list_nth(node->children, n))->keyword,
						NULL)
			   : 0;
}

/* It is within a datum, which may be within a base CRS. */
static const WktNode *
find_ellipsoid(const WktNode *node)
{
	const WktNode *found = find_child(node, KEYWORDS("SPHEROID", "ELLIPSOID"));

	check_stack_depth();
	for (int i = 0; found == NULL && i < list_length(node->children); i++)
		found = find_ellipsoid(list_nth(node->children, i));
	return found;
}

CrsDescription
crs_wkt_describe(const char *text)
{
	const WktNode *crs = read_node(&text);
	const WktNode *unit;
	const WktNode *ellipsoid;
	const WktNode *axis_unit;
	const char *name;

	if (crs == NULL || crs->children == NIL)
		return (CrsDescription){CRS_UNKNOWN};

	/* In each of these the horizontal system comes first. */
	name = crs->name;
	while (crs->children != NIL &&
		   is_one_of(crs, KEYWORDS("COMPD_CS", "COMPOUNDCRS", "BOUNDCRS",
								   "SOURCECRS")))
	{
		crs = linitial(crs->children);
		if (name == NULL)
			name = crs->name;
	}
	unit = find_unit(crs);
	ellipsoid = find_ellipsoid(crs);
	axis_unit = find_unit(ellipsoid);

	/* A sphere's inverse flattening is given as 0. */
	return (CrsDescription){
		.kind = is_geographic(crs) ? CRS_GEOGRAPHIC : CRS_PROJECTED,
		.name = name,
		.unit = unit != NULL ? unit->name : NULL,
		.unit_size = number_at(unit, 0),
		.major = number_at(ellipsoid, 0) *
				 (axis_unit != NULL ? number_at(axis_unit, 0) : 1),
		.flattening =
			number_at(ellipsoid, 1) != 0 ? 1 / number_at(ellipsoid, 1) : 0};
}
