/*
 * rule_catalog.h
 *	  Access to the tables of saved rules, and changes of identity.
 *
 * Users may only read those tables.  The functions in this folder check the
 * caller's rights themselves, and then write as the tables' owner.
 */
#ifndef DE9IM_RULE_CATALOG_H
#define DE9IM_RULE_CATALOG_H

#include "executor/spi.h"

typedef struct RuleCatalog
{
	Oid schema;
	Oid keeper; /* the owner of the tables */
} RuleCatalog;

/* Connects to SPI, whose memory context is current until ledger_close. */
extern RuleCatalog rule_catalog_open(FunctionCallInfo fcinfo);
extern void rule_catalog_close(void);

extern Oid rule_catalog_type(const RuleCatalog *ledger, const char *name);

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

/*
 * In the SQL, "@" is the extension's schema, and only pg_catalog is searched.
 * ledger_read runs as the caller, under the active snapshot.  ledger_write
 * runs as the keeper, and sees what was last committed if the isolation level
 * allows.
 */
extern SPITupleTable *rule_catalog_read(const RuleCatalog *ledger,
										const char *sql,
										const Argument *arguments, int count);
extern SPITupleTable *rule_catalog_write(const RuleCatalog *ledger,
										 const char *sql,
										 const Argument *arguments, int count);

/*
 * Like ledger_read, for a result of any size.  It leaves the search path
 * alone, as a layer's functions may need it; so the SQL must not depend on it.
 */
extern void rule_catalog_collect(const RuleCatalog *ledger, const char *sql,
								 const Argument *arguments, int count,
								 Tuplestorestate *rows);

/* A value of a result, by the name of its column. */
extern NullableDatum result_value(const SPITupleTable *result, uint64 row,
								  const char *column);
extern char *result_text(const SPITupleTable *result, uint64 row,
						 const char *column);

/* These raise an error for a NULL argument; the second, for a blank one too.
 */
extern void require_not_null(FunctionCallInfo fcinfo, int number,
							 const char *name);
extern char *required_text(FunctionCallInfo fcinfo, int number,
						   const char *name);

typedef struct Identity
{
	Oid user;
	int security_context;
	int settings_level;
} Identity;

/*
 * Acts as the role in the way that REFRESH MATERIALIZED VIEW does: code that
 * runs meanwhile can neither regain the caller's rights nor leave settings or
 * temporary objects behind.  An error restores the identity by itself.
 */
extern Identity identity_assume(Oid role);
extern void identity_restore(Identity former);

/* Changes a setting until the identity is restored. */
extern void identity_set(const char *name, const char *value);

#endif /* DE9IM_RULE_CATALOG_H */
