/*
 * rule_catalog.h
 *	  Access to the tables of saved rules.
 *
 * Users may only read those tables.  The functions in this folder check the
 * caller's rights themselves, and then write as the tables' owner.
 */
#ifndef DE9IM_RULE_CATALOG_H
#define DE9IM_RULE_CATALOG_H

#include "executor/spi.h"
#include "utils/array.h"

typedef struct RuleCatalog
{
	Oid schema;
	Oid owner; /* of the tables */
} RuleCatalog;

/* That of the called function's extension, which must be up to date. */
extern RuleCatalog rule_catalog_find(FunctionCallInfo fcinfo);

/* False if this transaction has dropped the extension since. */
extern bool rule_catalog_exists(const RuleCatalog *catalog);

/* These connect to SPI, whose memory context is current until the close. */
extern RuleCatalog rule_catalog_open(FunctionCallInfo fcinfo);
extern void rule_catalog_connect(const RuleCatalog *catalog);
extern void rule_catalog_close(void);

extern Oid rule_catalog_relation(const RuleCatalog *catalog, const char *name);
extern Oid rule_catalog_type(const RuleCatalog *catalog, const char *name);

/* One with no arguments, or InvalidOid. */
extern Oid rule_catalog_function(const RuleCatalog *catalog, const char *name);

typedef struct Argument
{
	Datum value;
	Oid type;
	bool is_null;
} Argument;

/* Stands for both the array and its length. */
#define ARGUMENTS(...)                                                        \
	(const Argument[]){__VA_ARGS__},                                          \
		lengthof(((const Argument[]){__VA_ARGS__}))
#define NO_ARGUMENTS NULL, 0

/* The text may be NULL. */
extern Argument text_argument(const char *text);

/* An array of the list's pointers, or NULL for an empty list. */
extern Argument list_argument(const List *items, Oid type);

/* These build an array in the memory context that is current at the start. */
extern ArrayBuildState *array_start(Oid element_type);
extern void array_add(ArrayBuildState *array, Datum element);
extern Argument array_argument(ArrayBuildState *array);

/*
 * In the SQL, "@" is the extension's schema, and only pg_catalog is searched.
 * rule_catalog_read runs as the caller, under the active snapshot.
 * rule_catalog_execute runs as the tables' owner, and sees what was last
 * committed if the isolation level allows.  It keeps its plan, so the SQL must
 * be a constant.
 */
extern SPITupleTable *rule_catalog_read(const RuleCatalog *catalog,
										const char *sql,
										const Argument *arguments, int count);
extern SPITupleTable *rule_catalog_execute(const RuleCatalog *catalog,
										   const char *sql,
										   const Argument *arguments,
										   int count);

/* The same, under the given snapshot and this transaction's changes. */
extern SPITupleTable *
rule_catalog_execute_at(const RuleCatalog *catalog, Snapshot snapshot,
						const char *sql, const Argument *arguments, int count);

/*
 * The first row for a rule, if any, of a table whose key begins with its name.
 * It bypasses the executor, and so privileges and row security.
 */
extern SPITupleTable *rule_catalog_fetch(const RuleCatalog *catalog,
										 const char *table_name,
										 const char *rule_name,
										 Snapshot snapshot);

/* Adds a row with no nulls, bypassing the executor and so every trigger. */
extern ItemPointerData rule_catalog_insert(const RuleCatalog *catalog,
										   const char *name,
										   const Datum *values, int count);

/*
 * Like rule_catalog_read, for a result of any size.  It leaves the search path
 * alone, as a layer's functions may need it; so the SQL must not depend on it.
 */
extern void rule_catalog_collect(const RuleCatalog *catalog, const char *sql,
								 const Argument *arguments, int count,
								 Tuplestorestate *rows);

/* Calls one of our SQL functions as the user would, with their settings. */
extern void rule_catalog_call(const RuleCatalog *catalog, const char *sql,
							  const Argument *arguments, int count);

/* A value of a result, by the name of its column. */
extern NullableDatum result_value(const SPITupleTable *result, uint64 row,
								  const char *column);
extern char *result_text(const SPITupleTable *result, uint64 row,
						 const char *column);

/* The elements of an array of a type that is passed by reference. */
extern List *array_to_list(NullableDatum array);

/* Raises an error for a null or blank argument. */
extern char *required_text(FunctionCallInfo fcinfo, int number,
						   const char *name);

#endif /* DE9IM_RULE_CATALOG_H */
