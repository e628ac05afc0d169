/*
 * identity.c
 *	  Acts as another role for a while.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/guc.h"

#include "check/layer/identity.h"

Identity
identity_current(void)
{
	Identity current = {InvalidOid};

	GetUserIdAndSecContext(&current.user, &current.security_context);
	return current;
}

Identity
identity_assume(Oid role)
{
	Identity former = identity_current();

	SetUserIdAndSecContext(role, former.security_context |
									 SECURITY_LOCAL_USERID_CHANGE |
									 SECURITY_RESTRICTED_OPERATION);
	former.settings_level = NewGUCNestLevel();
	return former;
}

void
identity_set(const char *name, const char *value)
{
	set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE,
					  true, 0, false);
}

void
identity_read_as_foreign_key(void)
{
	Oid user;
	int context;

	Assert(InSecurityRestrictedOperation());
	GetUserIdAndSecContext(&user, &context);
	SetUserIdAndSecContext(user, context | SECURITY_NOFORCE_RLS);
	identity_set("row_security", "off");
}

void
identity_force_row_security(void)
{
	Oid user;
	int context;

	Assert(InSecurityRestrictedOperation());
	GetUserIdAndSecContext(&user, &context);
	SetUserIdAndSecContext(user, context & ~SECURITY_NOFORCE_RLS);
}

void
identity_restore(Identity former)
{
	Assert(InSecurityRestrictedOperation());
	if (former.settings_level > 0)
		AtEOXact_GUC(false, former.settings_level);
	SetUserIdAndSecContext(former.user, former.security_context);
}

bool
role_can_become(Oid role, Oid other)
{
#if PG_VERSION_NUM >= 160000
	return member_can_set_role(role, other);
#else
	return is_member_of_role(role, other);
#endif
}
