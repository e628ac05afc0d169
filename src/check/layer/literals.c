/*
 * literals.c
 *	  Analyzes a saved filter without lending the parser's rights to a domain.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "parser/analyze.h"
#include "parser/parse_coerce.h"

#include "check/layer/literals.h"
#include "check/layer/reader_role.h"

typedef struct Literals
{
	List *constants; /* of unknown type, by their parameters' numbers */
	bool may_run_code;
} Literals;

static bool
may_be_container(const A_Const *literal)
{
	const char *text;

	if (literal->isnull || !IsA(&literal->val, String))
		return false;
	text = literal->val.sval.sval;
	while (*text != '\0' && ((uint8) *text <= ' ' || IS_HIGHBIT_SET(*text)))
		text++;
	return *text == '{' || *text == '(' || *text == '[';
}

static bool
replace_literals(Node *node, Literals *literals)
{
	StaticAssertStmt(sizeof(ParamRef) <= sizeof(A_Const),
					 "a parameter must fit in a literal's place");

	if (node == NULL)
		return false;

	/* The scanner may wrap its number round to one of ours. */
	if (IsA(node, ParamRef))
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_PARAMETER),
						errmsg("there is no parameter $%u",
							   (uint32) ((ParamRef *) node)->number)));

	/* The walker does not visit this clause. */
	if (IsA(node, CommonTableExpr) &&
		((CommonTableExpr *) node)->cycle_clause != NULL)
	{
		const CTECycleClause *cycle = ((CommonTableExpr *) node)->cycle_clause;

		replace_literals(cycle->cycle_mark_value, literals);
		replace_literals(cycle->cycle_mark_default, literals);
	}
	if (IsA(node, A_Const) && may_be_container((A_Const *) node))
	{
		Const *constant = make_const(NULL, (A_Const *) node);

		literals->constants = lappend(literals->constants, constant);
		*(ParamRef *) node = (ParamRef){
			T_ParamRef, -list_length(literals->constants), constant->location};
		return false;
	}
	return raw_expression_tree_walker(node, replace_literals, literals);
}

/* The parser refuses a parameter for which this returns NULL. */
static Node *
make_parameter(ParseState *state, ParamRef *reference)
{
	const Literals *literals = state->p_ref_hook_state;
	Param *parameter;

	if (reference->number >= 0 ||
		reference->number < -list_length(literals->constants))
		return NULL;
	parameter = makeNode(Param);
	parameter->paramkind = PARAM_EXTERN;
	parameter->paramid = reference->number;
	parameter->paramtype = UNKNOWNOID;
	parameter->paramtypmod = -1;
	parameter->location = reference->location;
	return (Node *) parameter;
}

static Node *
constant_of(const Param *parameter, const Literals *literals)
{
	return copyObject(list_nth(literals->constants, -parameter->paramid - 1));
}

static Node *
read_literal(ParseState *state, Param *parameter, Oid type, int32 modifier,
			 int location)
{
	const Literals *literals = state->p_ref_hook_state;
	const Reader reader = reader_of_literal(type);
	Identity former;
	Node *value;

	if (reader.runs_type_code && !literals->may_run_code)
		ereport(
			ERROR,
			(errcode(ERRCODE_S_R_E_PROHIBITED_SQL_STATEMENT_ATTEMPTED),
			 errmsg(
				 "reading a constant in its filter could run a user's code")));
	former = reader_assume(reader);
	value = coerce_type(state, constant_of(parameter, literals), UNKNOWNOID,
						type, modifier, COERCION_EXPLICIT,
						COERCE_EXPLICIT_CAST, location);
	reader_restore(reader, former);
	return value;
}

/* Those that were never given a type. */
static Node *
restore_literals(Node *node, Literals *literals)
{
	if (node == NULL)
		return NULL;
	if (IsA(node, Param) && ((Param *) node)->paramid < 0)
		return constant_of((Param *) node, literals);
	if (IsA(node, Query))
		return (Node *) query_tree_mutator((Query *) node, restore_literals,
										   literals, 0);
	return expression_tree_mutator(node, restore_literals, literals);
}

Query *
analyze_guarding_literals(ParseState *state, RawStmt *statement,
						  bool may_run_code)
{
	Literals literals = {NIL, may_run_code};

	replace_literals(statement->stmt, &literals);
	state->p_paramref_hook = make_parameter;
	state->p_coerce_param_hook = read_literal;
	state->p_ref_hook_state = &literals;
	return (Query *) restore_literals(
		(Node *) transformTopLevelStmt(state, statement), &literals);
}
