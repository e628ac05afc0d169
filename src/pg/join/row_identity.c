/*
 * row_identity.c
 *	  Lets the join carry the row identity of a partitioned target table.
 */
#include "postgres.h"

#include "optimizer/pathnode.h"
#include "optimizer/tlist.h"

#include "pg/join/row_identity.h"

bool
row_identity_is_supported(const PlannerInfo *root)
{
	ListCell *cell;

	foreach(cell, root->row_identity_vars)
	{
		if (lfirst_node(RowIdentityVarInfo, cell)->rowidvar->varattno >= 0)
			return false;
	}
	return true;
}

List *
row_identity_hide(const PlannerInfo *root, List *columns)
{
	List *hidden = columns;

	for (int i = 0; i < list_length(columns); i++)
	{
		const Var *column = list_nth(columns, i);
		const RowIdentityVarInfo *identity;
		Var *of_parent;

		if (!IsA(column, Var) || column->varno != ROWID_VAR)
			continue;
		identity = list_nth(root->row_identity_vars, column->varattno - 1);
		of_parent = copyObjectImpl(identity->rowidvar);
		of_parent->varno = root->parse->resultRelation;
		of_parent->varnosyn = 0;
		if (hidden == columns)
			hidden = list_copy(columns);
		lfirst(list_nth_cell(hidden, i)) = of_parent;
	}
	return hidden;
}

PathTarget *
row_identity_hide_target(const PlannerInfo *root, PathTarget *target)
{
	List *columns = row_identity_hide(root, target->exprs);

	if (columns == target->exprs)
		return target;
	target = copy_pathtarget(target);
	target->exprs = columns;
	return target;
}

Path *
row_identity_reveal(PlannerInfo *root, Path *path)
{
	if (path->pathtarget == path->parent->reltarget)
		return path;
	return (Path *) create_append_path(root, path->parent, list_make1(path),
									   NIL, NIL, NULL, 0, false, -1);
}
