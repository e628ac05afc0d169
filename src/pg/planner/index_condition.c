/*
 * index_condition.c
 *	  Turns a spatial condition into conditions on an index of boxes.
 *
 * The key is compared with a search box, which de9im_search_box makes of the
 * other shape and the distance.  A box covers another if it meets two opposite
 * corners of it; unlike an operator for covering, that leaves room for a
 * margin around a point.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "pg/type/search.h"
#include "pg/gist/boxes.h"
#include "pg/gist/search_box.h"
#include "pg/functions/catalog.h"
#include "pg/planner/index_condition.h"
#include "pg/planner/postgis.h"

typedef struct IndexSearch
{
	PlannerInfo *root;
	BoxOperators operators;
	Node *key;
	Node *other;
	Node *distance;
	Oid search_box; /* the function */
} IndexSearch;

static Oid
postgis_member(const char *name, Oid type, Oid family)
{
	const Oid member = postgis_operator(name, type);

	return OidIsValid(member) && op_in_opfamily(member, family) ? member
																: InvalidOid;
}

KeyKind
postgis_key_kind(Oid type, int32 modifier)
{
	int declared;

	if (postgis_type(getBaseTypeAndTypmod(type, &modifier)) ==
		POSTGIS_GEOGRAPHY)
		return KEYS_GEOCENTRIC;

	/* A margin slows searches among dense points, so few columns get one. */
	declared = modifier >> 2 & 0x3f;
	return declared >= SHAPE_CIRCULARSTRING && declared <= SHAPE_MULTISURFACE
			   ? KEYS_OMIT_BULGES
			   : KEYS_COVER;
}

/*
 * Strategy 3 alone is no proof: in other classes of PostGIS it is =, or
 * overlap in more dimensions.
 */
BoxOperators
index_box_operators(const IndexOptInfo *index, int column, Oid shape_type)
{
	const Oid family = index->opfamily[column];
	const Oid indexed = index->opcintype[column];
	const Oid meets = shape_meets_operator(family, shape_type);
	const Node *key =
		(Node *) list_nth_node(TargetEntry, index->indextlist, column)->expr;

	if (OidIsValid(meets))
		return (BoxOperators){shape_type, meets,
							  get_opfamily_member(family, shape_type,
												  shape_type,
												  BoxWithinStrategyNumber)};
	return (BoxOperators){indexed, postgis_member("&&", indexed, family),
						  postgis_member("@", indexed, family),
						  postgis_key_kind(exprType(key), exprTypmod(key))};
}

static Expr *
compare_key(const IndexSearch *search, Oid comparison, Node *query)
{
	const Oid type = search->operators.type;

	return make_opclause(
		comparison, BOOLOID, false, (Expr *) relabel_as(search->key, type),
		(Expr *) relabel_as(query, type), InvalidOid, InvalidOid);
}

static Node *
make_length(double length)
{
	return (Node *) makeConst(FLOAT8OID, -1, InvalidOid, sizeof(float8),
							  Float8GetDatum(length), false, FLOAT8PASSBYVAL);
}

/* The test's distance, which may be NULL, and the margin of the keys. */
static Node *
search_distance(const IndexSearch *search)
{
	const bool needs_margin = search->operators.keys == KEYS_OMIT_BULGES;
	Node *margin = make_length(needs_margin ? OMITTED_BULGE : 0);

	if (search->distance == NULL)
		return margin;
	if (!needs_margin)
		return search->distance;
	return eval_const_expressions(
		search->root,
		(Node *) makeFuncExpr(F_FLOAT8PL, FLOAT8OID,
							  list_make2(search->distance, margin), InvalidOid,
							  InvalidOid, COERCE_EXPLICIT_CALL));
}

static Expr *
compare_key_with_part(const IndexSearch *search, SearchPart part)
{
	Const *name =
		makeConst(TEXTOID, -1, InvalidOid, -1,
				  CStringGetTextDatum(search_part_names[part]), false, false);
	Node *distance = search_distance(search);
	Node *box =
		(Node *) makeFuncExpr(search->search_box, exprType(search->other),
							  list_make3(search->other, distance, name),
							  InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL);

	if (IsA(search->other, Const) && IsA(distance, Const))
		box = eval_const_expressions(search->root, box);
	return compare_key(search,
					   part == SEARCH_AROUND ? search->operators.within
											 : search->operators.meets,
					   box);
}

/* Whether it is a planar constant whose box is plain to PostGIS too. */
static bool
is_plainly_boxed(const Node *shape)
{
	const Const *constant = (const Const *) shape;
	ShapeHeader header;

	return IsA(shape, Const) && !constant->constisnull &&
		   search_peek_header(
			   (struct varlena *) DatumGetPointer(constant->constvalue),
			   &header) &&
		   !srid_is_geodetic(header.srid);
}

static bool
is_constant_point(const Node *shape)
{
	const Const *constant = (const Const *) shape;
	Prepared point;

	return IsA(shape, Const) && !constant->constisnull &&
		   datum_prepare_point(constant->constvalue, &point);
}

/* PostGIS's box of a shape may omit the bulge of an arc, or have a NaN. */
static bool
other_is_its_own_box(const IndexSearch *search)
{
	return search->distance == NULL && search->operators.keys == KEYS_COVER &&
		   (search->operators.type == exprType(search->other) ||
			is_plainly_boxed(search->other));
}

static bool
may_be_geodetic(const IndexSearch *search)
{
	return !is_plainly_boxed(search->other) &&
		   postgis_type(getBaseType(exprType(strip_relabels(search->key)))) !=
			   POSTGIS_GEOMETRY;
}

static Oid
find_search_box(const ConditionExpr *test)
{
	const Oid types[] = {exprType(test->shapes[0]), FLOAT8OID, TEXTOID};

	return find_function(get_func_namespace(linitial_oid(test->functions)),
						 "de9im_search_box", types, lengthof(types));
}

List *
make_index_conditions(PlannerInfo *root, IndexOptInfo *index, int column,
					  const ConditionExpr *test, int key)
{
	IndexSearch search = {.root = root,
						  .key = test->shapes[key],
						  .other = test->shapes[1 - key],
						  .distance = test->distance};
	bool key_covers;
	bool key_is_covered;
	List *conditions = NIL;

	if (!test->filter.meet ||
		!is_pseudo_constant_for_index(root, search.other, index) ||
		(search.distance != NULL &&
		 !is_pseudo_constant_for_index(root, search.distance, index)))
		return NIL;
	search.operators =
		index_box_operators(index, column, exprType(search.key));
	if (!OidIsValid(search.operators.meets))
		return NIL;

	key_covers = test->filter.covers[key] && !is_constant_point(search.other);
	key_is_covered =
		test->filter.covers[1 - key] && OidIsValid(search.operators.within) &&
		function_is_permitted(get_opcode(search.operators.within));
	if (key_covers || key_is_covered || !other_is_its_own_box(&search))
	{
		search.search_box = find_search_box(test);
		root->glob->dependsOnRole = true;
	}
	if (!OidIsValid(search.search_box))
		return search.distance != NULL || search.operators.keys != KEYS_COVER
				   ? NIL
				   : list_make1(compare_key(&search, search.operators.meets,
											search.other));

	if (search.operators.keys == KEYS_GEOCENTRIC)
		return list_make1(compare_key_with_part(&search, SEARCH_GEOCENTRIC));
	if (key_covers)
		conditions = list_make2(compare_key_with_part(&search, SEARCH_LOWER),
								compare_key_with_part(&search, SEARCH_UPPER));
	if (key_is_covered)
		conditions =
			lappend(conditions, compare_key_with_part(&search, SEARCH_AROUND));

	/* On the sphere, SEARCH_AROUND rules nothing out. */
	if (!key_covers && (!key_is_covered || may_be_geodetic(&search)))
		conditions =
			lappend(conditions, compare_key_with_part(&search, SEARCH_NEAR));
	return conditions;
}
