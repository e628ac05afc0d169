/*
 * identity.h
 *	  Acts as another role for a while.
 */
#ifndef DE9IM_IDENTITY_H
#define DE9IM_IDENTITY_H

typedef struct Identity
{
	Oid user;
	int security_context;
	int settings_level; /* 0 if the settings were not saved */
} Identity;

/*
 * Acts as the role in the way that REFRESH MATERIALIZED VIEW does: code that
 * runs meanwhile can neither regain the caller's rights nor leave settings or
 * temporary objects behind.  An error restores the identity by itself.
 */
extern Identity identity_assume(Oid role);
extern void identity_restore(Identity former);

/* For identity_restore, which then leaves the settings as they are. */
extern Identity identity_current(void);

/* Changes a setting until the identity is restored. */
extern void identity_set(const char *name, const char *value);

/*
 * Until then, as in a foreign key's check, row security does not apply to a
 * table's owner.  Where it does apply it raises an error, and hides no row.
 */
extern void identity_read_as_foreign_key(void);

/* Has FORCE ROW LEVEL SECURITY apply again, until the identity is restored. */
extern void identity_force_row_security(void);

/* As by SET ROLE. */
extern bool role_can_become(Oid role, Oid other);

/* A search path on which no user can create anything that it would find. */
#define SAFE_SEARCH_PATH "pg_catalog, pg_temp"

#endif /* DE9IM_IDENTITY_H */
