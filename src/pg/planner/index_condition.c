/*
 * index_condition.c
 *	  Turns a spatial condition into conditions on an index of boxes.
 *
 * The key is compared with a search box, which de9im_search_box makes of the
 * other shape and the distance.  A box covers another if it meets two opposite
 * corners of it; unlike an operator for covering, that leaves room for a
 * margin around a point.
 *
 * Unless the SRIDs are known to agree, de9im_index_search_box stands in for
 * that function, and also looks at a row.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "pg/type/search.h"
#include "pg/gist/boxes.h"
#include "pg/gist/search_box.h"
#include "pg/functions/catalog.h"
#include "pg/planner/distance_bound.h"
#include "pg/planner/index_condition.h"
#include "pg/planner/postgis.h"
#include "pg/planner/selectivity.h"

/* What PostGIS assumes that a search finds, if it cannot see the box. */
#define POSTGIS_DEFAULT_SELECTIVITY 0.0001

/* Up to here, that assumption leads to no parallel or compiled plan. */
#define MAX_ASSUMED_ROWS 200

/* A search for so many rows has the same best plan as one for a single row. */
#define SMALL_SEARCH_ROWS 10

typedef struct IndexSearch
{
	PlannerInfo *root;
	BoxOperators operators;
	Node *key;
	Node *other;
	Node *distance;
	Oid search_box; /* the function */
	List *place;	/* its last arguments, if it is to check the SRID */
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

	/* Only a declared type can promise that no row has an arc. */
	declared = modifier < 0 ? SHAPE_NO_TYPE : MODIFIER_TYPE(modifier);
	return declared == SHAPE_NO_TYPE || (declared >= SHAPE_COLLECTION &&
										 declared <= SHAPE_MULTISURFACE)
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
	Node *name = make_text(search_part_names[part]);
	Node *distance = search_distance(search);
	FuncExpr *call = makeFuncExpr(
		search->search_box, exprType(search->other),
		list_concat(list_make3(search->other, distance, name), search->place),
		InvalidOid, InvalidOid, PLANNER_CALL_FORMAT);
	Node *box = (Node *) call;

	if (search->place == NIL && IsA(search->other, Const) &&
		IsA(distance, Const))
		box = eval_const_expressions(search->root, box);
	Assert(OidIsValid(search->search_box));
	return compare_key(search,
					   part == SEARCH_AROUND ? search->operators.within
											 : search->operators.meets,
					   box);
}

/* Whether it is a planar constant whose box is the same to PostGIS. */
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
		   is_plainly_boxed(search->other);
}

static bool
may_be_geodetic(const IndexSearch *search)
{
	return !is_plainly_boxed(search->other) &&
		   postgis_type(getBaseType(exprType(strip_relabels(search->key)))) !=
			   POSTGIS_GEOMETRY;
}

static bool
srids_are_known_to_agree(const IndexSearch *search)
{
	const int32 srid = known_srid(search->key);

	return srid != UNKNOWN_SRID && srid == known_srid(search->other);
}

/*
 * PostGIS's estimate for a constant box decompresses its histogram, which
 * takes longer than a small search.  For any other operand it assumes a fixed
 * share of the table.  Where that is near enough, the box is hidden from it.
 * The plan then costs what a generic one does, so a prepared statement keeps
 * that.
 */
static bool
is_small_search(const IndexSearch *search, const ConditionExpr *test,
				const RelOptInfo *table)
{
	const double assumed_rows = POSTGIS_DEFAULT_SELECTIVITY * table->tuples;

	return search->operators.type != exprType(search->key) &&
		   IsA(search->other, Const) && assumed_rows <= MAX_ASSUMED_ROWS &&
		   test_selectivity(search->root, test, (int) table->relid) *
				   table->tuples <=
			   Max(assumed_rows, SMALL_SEARCH_ROWS);
}

/* Leaves the function invalid if it is missing or forbidden. */
static void
find_search_box(IndexSearch *search, const char *name, List *place)
{
	const Oid shape_type = exprType(search->key);
	const Oid types[] = {shape_type, FLOAT8OID, TEXTOID, REGCLASSOID, INT4OID};

	search->root->glob->dependsOnRole = true;
	search->search_box = find_function(type_schema(shape_type), name, types,
									   3 + list_length(place));
	search->place = place;
}

static List *
make_place(const IndexOptInfo *index, int column)
{
	return list_make2(makeConst(REGCLASSOID, -1, InvalidOid, sizeof(Oid),
								ObjectIdGetDatum(index->indexoid), false,
								true),
					  makeConst(INT4OID, -1, InvalidOid, sizeof(int32),
								Int32GetDatum(column + 1), false, true));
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
	bool is_small;
	List *conditions = NIL;

	Assert(key == 0 || key == 1);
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
	is_small = is_small_search(&search, test, index->rel);
	if (!index->hypothetical &&
		(is_small || !srids_are_known_to_agree(&search)))
		find_search_box(&search,
						is_small ? "de9im_small_search_box"
								 : "de9im_index_search_box",
						make_place(index, column));
	if (!OidIsValid(search.search_box) &&
		(key_covers || key_is_covered || !other_is_its_own_box(&search)))
		find_search_box(&search, "de9im_search_box", NIL);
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
	Assert(conditions != NIL);
	return conditions;
}
