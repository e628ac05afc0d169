/*
 * relation.c
 *	  Turns the text of a relation into patterns.
 */
#include "matrix/relation.h"

/* Returns false if the relation is full. */
static bool
add_clause(PatternSet *relation, Pattern pattern, DimensionPairs pairs)
{
	for (int i = 0; i < relation->count; i++)
	{
		Clause *clause = &relation->clauses[i];

		if (clause->pattern.needed == pattern.needed &&
			clause->pattern.banned == pattern.banned)
		{
			clause->pairs |= pairs;
			return true;
		}
	}
	if (relation->count == RELATION_MAX_PATTERNS)
		return false;
	relation->clauses[relation->count++] = (Clause){pattern, pairs};
	return true;
}

static bool
add_definition(PatternSet *relation, const Definition *definition)
{
	for (const Alternative *alternative = definition->alternatives;
		 alternative->pattern; alternative++)
	{
		Pattern pattern;
		const char *stop;

		pattern_read(span_of(alternative->pattern), &pattern, &stop);
		if (!add_clause(relation, pattern, alternative->pairs))
			return false;
	}
	return true;
}

/* Tells a mistyped pattern from a mistyped name, for the error's sake. */
static bool
resembles_pattern(Span term)
{
	size_t symbols = 0;

	for (size_t i = 0; i < term.length; i++)
	{
		if (term.start[i] == '*')
			return true;
		symbols += strchr("TtFf012", term.start[i]) != NULL;
	}
	return 2 * symbols > term.length;
}

static RelationStatus
add_term(PatternSet *relation, Span term)
{
	const Definition *definition;
	Pattern pattern;
	const char *stop;

	if (term.length == 0)
		return RELATION_MISSING_TERM;
	if (pattern_read(term, &pattern, &stop))
		return add_clause(relation, pattern, ALL_PAIRS) ? RELATION_OK
														: RELATION_TOO_LONG;

	definition = definition_find(term);
	if (definition == NULL)
		return resembles_pattern(term) ? RELATION_BAD_PATTERN
									   : RELATION_UNKNOWN_NAME;
	return add_definition(relation, definition) ? RELATION_OK
												: RELATION_TOO_LONG;
}

RelationStatus
relation_read(Span text, PatternSet *relation, Span *term)
{
	relation->count = 0;
	for (int terms = 1;; terms++)
	{
		const char *plus = memchr(text.start, '+', text.length);
		const size_t length =
			plus ? (size_t) (plus - text.start) : text.length;
		RelationStatus status;

		*term = span_trim((Span){text.start, length});
		if (terms > RELATION_MAX_PATTERNS)
			return RELATION_TOO_LONG;
		status = add_term(relation, *term);
		if (status != RELATION_OK || plus == NULL)
			return status;
		text = (Span){plus + 1, text.length - length - 1};
	}
}

void
relation_from_definition(const Definition *definition, PatternSet *relation)
{
	relation->count = 0;
	add_definition(relation, definition);
}

const PatternSet intersects_relation = {
	4,
	{{{.needed = MATRIX_OF(CELL_II, 0)}, ALL_PAIRS},
	 {{.needed = MATRIX_OF(CELL_IB, 0)}, ALL_PAIRS},
	 {{.needed = MATRIX_OF(CELL_BI, 0)}, ALL_PAIRS},
	 {{.needed = MATRIX_OF(CELL_BB, 0)}, ALL_PAIRS}}};

bool
relation_is_intersects(const PatternSet *relation)
{
	bool same = relation->count == intersects_relation.count;

	for (int i = 0; same && i < relation->count; i++)
	{
		const Clause *clause = &relation->clauses[i];

		same = clause->pattern.needed ==
				   intersects_relation.clauses[i].pattern.needed &&
			   clause->pattern.banned == 0 && clause->pairs == ALL_PAIRS;
	}
	return same;
}

bool
relation_implies_contact(const PatternSet *relation)
{
	for (int i = 0; i < relation->count; i++)
	{
		if ((relation->clauses[i].pattern.needed & MATRIX_CONTACT) == 0)
			return false;
	}
	return true;
}

bool
definition_matches(const Definition *definition, Matrix matrix)
{
	PatternSet relation;

	relation_from_definition(definition, &relation);
	return relation_matches(&relation, matrix);
}

const Definition *
vocabulary_classify(const Vocabulary *vocabulary, Matrix matrix)
{
	for (const char *const *name = vocabulary->ranking; *name; name++)
	{
		const Definition *definition = definition_find(span_of(*name));

		if (definition_matches(definition, matrix))
			return definition;
	}
	return NULL;
}
