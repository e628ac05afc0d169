/*
 * reader_role.c
 *	  Chooses the role that runs a saved rule's query.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "rewrite/rewriteHandler.h"
#include "utils/lsyscache.h"

#include "check/layer/authors.h"
#include "check/layer/reader_role.h"

static bool
all_can_become(const List *roles, Oid role)
{
	ListCell *cell;

	foreach(cell, roles)
	{
		if (!role_can_become(lfirst_oid(cell), role))
			return false;
	}
	return true;
}

static Oid
choose_role(const Authors *authors)
{
	/* See identity_read_as_foreign_key. */
	const bool is_for_editor = InNoForceRLSOperation();
	const List *roles = lappend_oid(list_copy(authors->roles), GetUserId());
	ListCell *cell;

	/* An editor could capture names in what is attached to a relation. */
	if (is_for_editor && authors->reads_relations)
		return NOBODY;
	if (authors->roles == NIL ||
		(authors->depends_on_role && !superuser() && !is_for_editor))
		return GetUserId();
	foreach(cell, authors->roles)
	{
		if (OidIsValid(lfirst_oid(cell)) &&
			all_can_become(roles, lfirst_oid(cell)))
			return lfirst_oid(cell);
	}
	return NOBODY;
}

static Reader
reader_for(Authors authors)
{
	const Reader reader = {choose_role(&authors), authors.roles == NIL,
						   authors.has_untrusted_view, authors.runs_type_code};

	Assert(reader.role == GetUserId() || !superuser_arg(reader.role));
	return reader;
}

static Query *
rewrite(Query *query)
{
	Assert(query->commandType == CMD_SELECT);
	return linitial_node(Query, QueryRewrite(query));
}

Reader
reader_of_query(const Query *query)
{
	return reader_for(authors_of_query(rewrite((Query *) copyObject(query))));
}

Reader
reader_of_condition(const Query *query)
{
	Query condition = {
		.type = T_Query,
		.commandType = CMD_SELECT,
		.canSetTag = true,
		.hasSubLinks = query->hasSubLinks,
		.jointree =
			&(FromExpr){.type = T_FromExpr, .quals = query->jointree->quals}};

	return reader_of_query(&condition);
}

Reader
reader_of_literal(Oid type)
{
	return reader_for(authors_of_literal(type));
}

/* Has the current user's rights checked, except where a view's owner's are. */
static bool
check_as_current_user(Node *node, void *context)
{
	ListCell *cell;

	if (node == NULL)
		return false;
	if (!IsA(node, Query))
		return expression_tree_walker(node, check_as_current_user, context);
#if PG_VERSION_NUM >= 160000
	foreach(cell, ((Query *) node)->rteperminfos)
	{
		RTEPermissionInfo *relation = lfirst(cell);
#else
	foreach(cell, ((Query *) node)->rtable)
	{
		RangeTblEntry *relation = lfirst(cell);
#endif

		if (!OidIsValid(relation->checkAsUser))
			relation->checkAsUser = GetUserId();
	}
	return query_tree_walker((Query *) node, check_as_current_user, context,
							 0);
}

Query *
reader_rewrite(Reader reader, Query *query)
{
	Identity former;

	if (!OidIsValid(reader.role))
		return rewrite(query);
	if (!reader.has_untrusted_view)
	{
		query = rewrite(query);
		check_as_current_user((Node *) query, NULL);
		return query;
	}

	/* With security_invoker, such a view could borrow the user's rights. */
	check_as_current_user((Node *) query, NULL);
	former = reader_assume(reader);
	query = rewrite(query);
	reader_restore(reader, former);
	return query;
}

Identity
reader_assume(Reader reader)
{
	Identity former = {InvalidOid};

	if (!OidIsValid(reader.role))
		return former;

	/* This is done for each row, and to save the settings takes time. */
	former = reader.role == GetUserId() && InSecurityRestrictedOperation()
				 ? identity_current()
				 : identity_assume(reader.role);

	/* Or users' code could read past it, through the table's owner's view. */
	identity_force_row_security();
	return former;
}

void
reader_restore(Reader reader, Identity former)
{
	if (OidIsValid(reader.role))
		identity_restore(former);
}
