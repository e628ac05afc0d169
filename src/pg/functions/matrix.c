/*
 * matrix.c
 *	  The SQL functions on matrices.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "pg/type/arguments.h"

static inline Matrix
matrix_argument(FunctionCallInfo fcinfo)
{
	return span_get_matrix(text_span(PG_GETARG_TEXT_PP(0)));
}

static inline int
dimension_argument(FunctionCallInfo fcinfo, int number, const char *name)
{
	const int32 dimension = PG_GETARG_INT32(number);

	if (dimension < -1 || dimension > 2)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg(
				 "invalid dimension %d: expected -1, 0, 1 or 2 for %s at argument position %d",
				 dimension, name, number + 1)));
	return dimension;
}

static inline const PatternSet *
relation_argument(FunctionCallInfo fcinfo, RelationReader read)
{
	FmgrInfo *site = fcinfo->flinfo;

	if (site->fn_extra == NULL)
		site->fn_extra =
			MemoryContextAllocZero(site->fn_mcxt, sizeof(RelationMemo));
	return relation_memo_get(site->fn_extra, site->fn_mcxt,
							 text_span(PG_GETARG_TEXT_PP(1)), read);
}

/* The dimensions are the last two arguments. */
static inline bool
evaluate_call(FunctionCallInfo fcinfo, const PatternSet *relation)
{
	const Matrix matrix = matrix_argument(fcinfo);
	const int dimension_a =
		dimension_argument(fcinfo, PG_NARGS() - 2, "dim_a");
	const int dimension_b =
		dimension_argument(fcinfo, PG_NARGS() - 1, "dim_b");

	return relation_evaluate(relation, matrix, dimension_a, dimension_b);
}

/* Leaves no clauses for a name that is not a predicate's. */
static void
read_predicate(Span name, PatternSet *relation)
{
	const Definition *definition = predicate_find(name);

	relation->count = 0;
	if (definition != NULL)
		relation_from_definition(definition, relation);
}

PG_FUNCTION_INFO_V1(de9im_evaluate);
Datum
de9im_evaluate(PG_FUNCTION_ARGS)
{
	const PatternSet *relation = relation_argument(fcinfo, read_predicate);
	const bool holds = evaluate_call(fcinfo, relation);

	if (relation->count == 0)
		PG_RETURN_NULL();
	PG_RETURN_BOOL(holds);
}

#define DEFINE_MATRIX_PREDICATE(name, predicate)                              \
	PG_FUNCTION_INFO_V1(de9im_matrix_##name);                                 \
	Datum de9im_matrix_##name(PG_FUNCTION_ARGS)                               \
	{                                                                         \
		PG_RETURN_BOOL(evaluate_call(fcinfo, predicate_relation(predicate))); \
	}

FOR_EACH_PREDICATE(DEFINE_MATRIX_PREDICATE)

PG_FUNCTION_INFO_V1(de9im_matches);
Datum
de9im_matches(PG_FUNCTION_ARGS)
{
	const Matrix matrix = matrix_argument(fcinfo);

	PG_RETURN_BOOL(relation_matches(
		relation_argument(fcinfo, span_get_relation), matrix));
}

PG_FUNCTION_INFO_V1(de9im_transpose);
Datum
de9im_transpose(PG_FUNCTION_ARGS)
{
	return matrix_get_datum(matrix_transpose(matrix_argument(fcinfo)));
}

PG_FUNCTION_INFO_V1(de9im_matrix_intersection_dimension);
Datum
de9im_matrix_intersection_dimension(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(matrix_greatest(matrix_argument(fcinfo) & MATRIX_CONTACT));
}

PG_FUNCTION_INFO_V1(de9im_predicates);
Datum
de9im_predicates(PG_FUNCTION_ARGS)
{
	const Matrix matrix = matrix_argument(fcinfo);
	Datum names[PREDICATE_COUNT];
	int count = 0;

	for (Predicate predicate = 0; predicate < PREDICATE_COUNT; predicate++)
	{
		if (relation_matches(predicate_relation(predicate), matrix))
			names[count++] = CStringGetTextDatum(definitions[predicate].name);
	}
	PG_RETURN_ARRAYTYPE_P(
		construct_array(names, count, TEXTOID, -1, false, TYPALIGN_INT));
}

PG_FUNCTION_INFO_V1(de9im_classify);
Datum
de9im_classify(PG_FUNCTION_ARGS)
{
	const Matrix matrix = matrix_argument(fcinfo);
	const Span name = text_span(PG_GETARG_TEXT_PP(1));
	const Vocabulary *vocabulary = vocabulary_find(name);
	const Definition *definition;

	if (vocabulary == NULL)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg(
				 "unknown vocabulary \"%s\": expected ogc, egenhofer, rcc8 or sdo",
				 span_excerpt(name))));

	definition = vocabulary_classify(vocabulary, matrix);
	if (definition == NULL)
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(definition->name));
}

static char *
cell_meaning(Cell cell, int dimension)
{
	static const char *const regions[] = {"interior", "boundary", "exterior"};
	static const char *const extents[] = {"do not meet", "meet only at points",
										  "meet along a line",
										  "share an area"};

	return psprintf("the %s of a and the %s of b %s", regions[cell / 3],
					regions[cell % 3], extents[dimension + 1]);
}

PG_FUNCTION_INFO_V1(de9im_explain);
Datum
de9im_explain(PG_FUNCTION_ARGS)
{
	const Matrix matrix = matrix_argument(fcinfo);
	const ReturnSetInfo *rows = (ReturnSetInfo *) fcinfo->resultinfo;

	InitMaterializedSRF(fcinfo, 0);
	for (Cell cell = CELL_II; cell <= CELL_EE; cell++)
	{
		const int dimension = matrix_cell(matrix, cell);
		Datum values[] = {CStringGetTextDatum(cell_name(cell)),
						  Int32GetDatum(dimension),
						  CStringGetTextDatum(cell_meaning(cell, dimension))};
		bool nulls[lengthof(values)] = {false};

		tuplestore_putvalues(rows->setResult, rows->setDesc, values, nulls);
	}
	return (Datum) 0;
}
