/*
 * rule.c
 *	  The rules of ArcGIS and QGIS, and the reading of a rule's name.
 */
#include "postgres.h"

#include <ctype.h>

#include "lib/stringinfo.h"

#include "pg/type/arguments.h"
#include "check/rules/rule.h"

#define MAX_RULE_LENGTH 4096

#define INTERIORS_MEET "T********"
#define INTERIOR_IS_MET "T********+*T*******+***T*****"
#define COVERED "coveredby"

/* clang-format off */
static const Rule rules[] = {
	{"Must Not Overlap (Area)",
	 FORM_FORBID, AREAS, 0, INTERIORS_MEET, "overlaps"},
	{"Must Not Overlap (Line)",
	 FORM_FORBID, LINES, 0, "1********", "overlaps"},
	{"Must Not Overlap With (Area-Area)",
	 FORM_FORBID, AREAS, AREAS, INTERIORS_MEET, "overlaps"},
	{"Must Not Overlap With (Line-Line)",
	 FORM_FORBID, LINES, LINES, "1********", "overlaps"},
	{"Must Not Intersect (Line)",
	 FORM_FORBID, LINES, 0, INTERIORS_MEET, "intersects", .by_ends = true},
	{"Must Not Intersect With (Line-Line)",
	 FORM_FORBID, LINES, LINES, INTERIORS_MEET, "intersects", .by_ends = true},
	{"Must Not Intersect Or Touch Interior (Line)",
	 FORM_FORBID, LINES, 0, INTERIOR_IS_MET,
	 "meets, other than end to end,", .by_ends = true},
	{"Must Not Intersect Or Touch Interior With (Line-Line)",
	 FORM_FORBID, LINES, LINES, INTERIOR_IS_MET,
	 "meets, other than end to end,", .by_ends = true},
	{"Must Be Disjoint (Point)",
	 FORM_FORBID, POINTS, 0, INTERIORS_MEET, "coincides with"},

	{"Must Be Covered By (Area-Area)",
	 FORM_SOME, AREAS, AREAS, COVERED, "is covered by"},
	{"Must Be Covered By (Point-Line)",
	 FORM_SOME, POINTS, LINES, COVERED, "is covered by"},
	{"Contains Point (Area-Point)",
	 FORM_SOME, AREAS, POINTS, INTERIORS_MEET, "contains"},
	{"Contains One Point (Area-Point)",
	 FORM_ONE, AREAS, POINTS, INTERIORS_MEET, "contains", "is inside"},
	{"Must Be Inside (Line-Area)",
	 FORM_SOME, LINES, AREAS, COVERED, "is inside"},
	{"Must Be Properly Inside (Point-Area)",
	 FORM_SOME, POINTS, AREAS, "within", "is properly inside"},
	{"Must Be Covered By Boundary Of (Point-Area)",
	 FORM_SOME, POINTS, AREAS, "FTF******", "is on the boundary of"},
	{"Must Be Covered By Endpoint Of (Point-Line)",
	 FORM_SOME, POINTS, LINES, "FTF******", "is at an end of", .by_ends = true},
	{"Must Coincide With (Point-Point)",
	 FORM_SOME, POINTS, POINTS, COVERED, "coincides with"},

	{"Must Be Covered By Feature Class Of (Area-Area)",
	 FORM_UNION, AREAS, AREAS, COVERED, "is covered by"},
	{"Must Be Covered By Feature Class Of (Line-Line)",
	 FORM_UNION, LINES, LINES, COVERED, "is covered by"},
	{"Must Cover Each Other (Area-Area)",
	 FORM_UNION, AREAS, AREAS, COVERED, "is covered by", "is covered by"},
	{"Boundary Must Be Covered By (Area-Line)",
	 FORM_UNION, AREAS, LINES, COVERED, "is covered by",
	 .aspect = ASPECT_BOUNDARY},
	{"Boundary Must Be Covered By Boundary Of (Area-Area)",
	 FORM_UNION, AREAS, AREAS, COVERED, "is covered by",
	 .aspect = ASPECT_BOUNDARY, .other_aspect = ASPECT_BOUNDARY},
	{"Must Be Covered By Boundary Of (Line-Area)",
	 FORM_UNION, LINES, AREAS, COVERED, "is covered by",
	 .other_aspect = ASPECT_BOUNDARY},
	{"Endpoint Must Be Covered By (Line-Point)",
	 FORM_UNION, LINES, POINTS, COVERED, "is covered by",
	 .aspect = ASPECT_ENDS},

	{"Must Not Have Gaps (Area)", FORM_NO_GAPS, AREAS},
	{"Must Not Have Dangles (Line)", FORM_NO_DANGLES, LINES},
	{"Must Not Have Pseudo-Nodes (Line)", FORM_NO_PSEUDO_NODES, LINES},
	{"Must Not Self-Overlap (Line)", FORM_NO_SELF_OVERLAP, LINES},
	{"Must Not Self-Intersect (Line)", FORM_NO_SELF_INTERSECTION, LINES},
	{"Must Be Single Part (Line)", FORM_SINGLE_PART, ANY_DIMENSION},
	{"Must Be Larger Than Cluster Tolerance (line or area)",
	 FORM_LARGE_ENOUGH, LINES | AREAS},

	/* What QGIS adds */
	{"Must Not Have Duplicates (any type)",
	 FORM_FORBID, ANY_DIMENSION, 0, "equals", "duplicates"},
	{"Must Not Have Invalid Geometries (any type)", FORM_VALID, ANY_DIMENSION},
	{"Must Not Have Multi-Part Geometries (any type)",
	 FORM_SINGLE_PART, ANY_DIMENSION},
	{"Must Be Inside (Point-Area)",
	 FORM_SOME, POINTS, AREAS, "within", "is inside"},
};
/* clang-format on */

/* Each is a second name, and the name in the table above. */
static const char *const synonyms[][2] = {
	{"must_be_valid", "must_not_have_invalid_geometries"},
	{"must_be_coincident_with", "must_coincide_with"},
	{"must_contain", "contains_point"},
	{"must_be_covered_by_endpoints_of", "must_be_covered_by_endpoint_of"},
	{"end_points_must_be_covered_by", "endpoint_must_be_covered_by"},
	{"must_not_have_pseudos", "must_not_have_pseudo_nodes"},
};

static const char *const general_forms[] = {
	[FORM_FORBID] = "forbid",
	[FORM_SOME] = "some",
	[FORM_ONE] = "one",
	[FORM_UNION] = "union",
};

const char *
dimensions_name(Dimensions dimensions)
{
	static const char *const names[] = {
		[0] = "no shapes",
		[POINTS] = "points",
		[LINES] = "lines",
		[AREAS] = "areas",
		[POINTS | LINES] = "points and lines",
		[POINTS | AREAS] = "points and areas",
		[LINES | AREAS] = "lines and areas",
		[ANY_DIMENSION] = "points, lines and areas",
	};

	return names[dimensions];
}

/* The text's words in lower case, with the joint between them. */
static char *
join_words(Span text, const char *joint)
{
	StringInfoData words;
	bool after_word = false;

	initStringInfo(&words);
	for (size_t i = 0; i < text.length; i++)
	{
		const unsigned char c = pg_ascii_tolower(text.start[i]);
		const bool in_word = !IS_HIGHBIT_SET(c) && isalnum(c);

		if (in_word && !after_word && words.len > 0)
			appendStringInfoString(&words, joint);
		if (in_word)
			appendStringInfoChar(&words, (char) c);
		after_word = in_word;
	}
	return words.data;
}

static bool
same_letters(Span a, Span b)
{
	return strcmp(join_words(a, ""), join_words(b, "")) == 0;
}

/* A title, as a name and the types that follow it in brackets. */
typedef struct Title
{
	Span name;
	Span types;
} Title;

static Title
split_title(Span text)
{
	const char *bracket = memchr(text.start, '(', text.length);
	const size_t length = bracket ? bracket - text.start : text.length;

	return (Title){{text.start, length},
				   {text.start + length, text.length - length}};
}

static char *
rule_name(const Rule *rule)
{
	return join_words(split_title(span_of(rule->title)).name, "_");
}

/* The first word, and what follows it. */
static Span
split_word(Span text, Span *rest)
{
	size_t length = 0;

	while (length < text.length && !IS_HIGHBIT_SET(text.start[length]) &&
		   isalpha((unsigned char) text.start[length]))
		length++;
	*rest = (Span){text.start + length, text.length - length};
	return (Span){text.start, length};
}

static bool
read_general_form(Span text, bool has_other, RuleFamily *family)
{
	Span rest;
	const Span word = split_word(text, &rest);

	for (Form form = 0; form < lengthof(general_forms); form++)
	{
		PatternSet patterns;
		const char *relation;

		if (!span_spells(word, general_forms[form]))
			continue;
		if (rest.length == 0)
			ereport(
				ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("rule \"%s\" lacks a relation", general_forms[form]),
				 errhint(
					 "Write a name or a pattern after it, as in \"%s within\".",
					 general_forms[form])));

		/* Other rules' names have underscores, so allow one here. */
		if (rest.start[0] == '_')
			rest = (Span){rest.start + 1, rest.length - 1};
		rest = span_trim(rest);
		span_get_relation(rest, &patterns);
		relation = pnstrdup(rest.start, rest.length);

		family->name = psprintf("%s %s", general_forms[form], relation);
		family->variants[family->count++] = (Rule){
			family->name,  form,
			ANY_DIMENSION, has_other ? ANY_DIMENSION : 0,
			relation,	   psprintf("has the relation \"%s\" to", relation)};
		return true;
	}
	return false;
}

/* Whether the brackets are absent, or begin as those of the rule do. */
static bool
types_agree(Span typed, Span own)
{
	const char *own_letters = join_words(own, "");

	return typed.length == 0 || strncmp(join_words(typed, ""), own_letters,
										strlen(own_letters)) == 0;
}

static void
find_variants(Title typed, RuleFamily *family)
{
	for (size_t i = 0; i < lengthof(synonyms); i++)
	{
		if (same_letters(typed.name, span_of(synonyms[i][0])))
			typed.name = span_of(synonyms[i][1]);
	}
	for (const Rule *rule = rules; rule < rules + lengthof(rules); rule++)
	{
		const Title own = split_title(span_of(rule->title));

		if (same_letters(typed.name, own.name) &&
			types_agree(typed.types, own.types))
		{
			family->name = typed.types.length > 0 ? pstrdup(rule->title)
												  : rule_name(rule);
			family->variants[family->count++] = *rule;
		}
	}
}

static int
hint_at_rule(Span text)
{
	NearestName nearest =
		nearest_name_start(span_of(join_words(split_title(text).name, "_")));
	PatternSet patterns;
	Span rest;
	Span term;

	if (relation_read(text, &patterns, &term) == RELATION_OK)
		return errhint(
			"Put \"forbid\", \"some\", \"one\" or \"union\" before a relation.");

	for (size_t i = 0; i < lengthof(rules); i++)
		nearest_name_offer(&nearest, rule_name(&rules[i]));
	for (size_t i = 0; i < lengthof(synonyms); i++)
		nearest_name_offer(&nearest, synonyms[i][0]);

	split_word(text, &rest);
	if (relation_read(rest, &patterns, &term) == RELATION_OK)
	{
		nearest = nearest_name_start(text);
		for (size_t i = 0; i < lengthof(general_forms); i++)
			nearest_name_offer(&nearest,
							   psprintf("%s %s", general_forms[i],
										span_excerpt(span_trim(rest))));
	}
	return errhint("Perhaps you meant \"%s\".", nearest.name);
}

static void
check_layer_count(const RuleFamily *family, bool has_other)
{
	RuleFamily twin = {0};

	if (has_other == (family->variants[0].other_dimensions != 0))
		return;
	if (!has_other)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("rule \"%s\" needs a second layer", family->name),
				 errhint("Name it in the argument \"other\".")));

	find_variants(split_title(span_of(
					  psprintf("%s_with", rule_name(&family->variants[0])))),
				  &twin);
	ereport(ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("rule \"%s\" takes no second layer", family->name),
			 twin.count > 0
				 ? errhint("The rule for two layers is \"%s\".", twin.name)
				 : 0));
}

RuleFamily
rule_family_read(Span text, bool has_other)
{
	RuleFamily family = {0};
	Span rest;

	text = span_trim(text);
	if (text.length > MAX_RULE_LENGTH)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("rule \"%s\" is longer than %d bytes",
							   span_excerpt(text), MAX_RULE_LENGTH)));
	if (read_general_form(text, has_other, &family))
		return family;

	find_variants(split_title(span_spells(split_word(text, &rest), "qgis")
								  ? rest
								  : text),
				  &family);
	if (family.count == 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("unknown rule \"%s\"", span_excerpt(text)),
						hint_at_rule(text)));
	check_layer_count(&family, has_other);
	return family;
}
