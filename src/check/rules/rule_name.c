/*
 * rule_name.c
 *	  Finds the rule that a name, a vendor's title or a general form means.
 */
#include "postgres.h"

#include <ctype.h>

#include "lib/stringinfo.h"

#include "pg/type/arguments.h"
#include "check/layer/search.h"
#include "check/rules/rule_name.h"

#define MAX_RULE_LENGTH 4096

/* Other titles of a rule, each with its title in named_rules. */
static const char *const synonyms[][2] = {
	{"must_be_valid", "must_not_have_invalid_geometries"},
	{"must_be_coincident_with", "must_coincide_with"},
	{"must_contain", "contains_point"},
	{"must_be_covered_by_endpoints_of", "must_be_covered_by_endpoint_of"},
	{"end_points_must_be_covered_by", "endpoint_must_be_covered_by"},
	{"must_not_have_pseudos", "must_not_have_pseudo_nodes"},

	/* ArcGIS's dialogs and help pages differ from its Add Rule tool. */
	{"must_be_properly_inside_polygons", "must_be_properly_inside"},
	{"point_must_be_covered_by_line", "must_be_covered_by (Point-Line)"},
	{"area_boundary_must_be_covered_by_boundary_of",
	 "boundary_must_be_covered_by_boundary_of"},

	/* Its exports name a rule by a constant of esriTopologyRuleType. */
	{"esriTRTFeatureLargerThanClusterTolerance",
	 "must_be_larger_than_cluster_tolerance"},
	{"esriTRTAreaNoGaps", "must_not_have_gaps"},
	{"esriTRTAreaNoOverlap", "must_not_overlap (Area)"},
	{"esriTRTAreaNoOverlapArea", "must_not_overlap_with (Area-Area)"},
	{"esriTRTAreaCoveredByArea", "must_be_covered_by (Area-Area)"},
	{"esriTRTAreaCoveredByAreaClass",
	 "must_be_covered_by_feature_class_of (Area-Area)"},
	{"esriTRTAreaAreaCoverEachOther", "must_cover_each_other"},
	{"esriTRTAreaBoundaryCoveredByLine", "boundary_must_be_covered_by"},
	{"esriTRTAreaBoundaryCoveredByAreaBoundary",
	 "boundary_must_be_covered_by_boundary_of"},
	{"esriTRTAreaContainPoint", "contains_point"},
	{"esriTRTAreaContainOnePoint", "contains_one_point"},
	{"esriTRTLineNoOverlap", "must_not_overlap (Line)"},
	{"esriTRTLineNoOverlapLine", "must_not_overlap_with (Line-Line)"},
	{"esriTRTLineNoIntersection", "must_not_intersect"},
	{"esriTRTLineNoIntersectLine", "must_not_intersect_with"},
	{"esriTRTLineNoIntersectOrInteriorTouch",
	 "must_not_intersect_or_touch_interior"},
	{"esriTRTLineNoIntersectOrInteriorTouchLine",
	 "must_not_intersect_or_touch_interior_with"},
	{"esriTRTLineNoDangles", "must_not_have_dangles"},
	{"esriTRTLineNoPseudos", "must_not_have_pseudo_nodes"},
	{"esriTRTLineNoSelfOverlap", "must_not_self_overlap"},
	{"esriTRTLineNoSelfIntersect", "must_not_self_intersect"},
	{"esriTRTLineNoMultipart", "must_be_single_part"},
	{"esriTRTLineCoveredByLineClass",
	 "must_be_covered_by_feature_class_of (Line-Line)"},
	{"esriTRTLineCoveredByAreaBoundary",
	 "must_be_covered_by_boundary_of (Line-Area)"},
	{"esriTRTLineInsideArea", "must_be_inside (Line-Area)"},
	{"esriTRTLineEndpointCoveredByPoint", "endpoint_must_be_covered_by"},
	{"esriTRTPointDisjoint", "must_be_disjoint"},
	{"esriTRTPointCoincidePoint", "must_coincide_with"},
	{"esriTRTPointCoveredByLine", "must_be_covered_by (Point-Line)"},
	{"esriTRTPointCoveredByLineEndpoint", "must_be_covered_by_endpoint_of"},
	{"esriTRTPointCoveredByAreaBoundary",
	 "must_be_covered_by_boundary_of (Point-Area)"},
	{"esriTRTPointProperlyInsideArea", "must_be_properly_inside"},
};

typedef struct GeneralForm
{
	const char *word;
	RuleCheck check;
	Locality locality; /* unless shapes that are apart can have the relation */
} GeneralForm;

static const GeneralForm general_forms[] = {
	{"forbid", check_forbidden_pairs, LOCALITY_PAIR},
	{"some", check_some_partner, LOCALITY_NEIGHBOURS},
	{"one", check_one_partner, LOCALITY_NEIGHBOURS},
	{"union", check_union, LOCALITY_NEIGHBOURS},
};

/* The text's words in lower case, with the separator between them. */
static char *
join_words(Span text, const char *separator)
{
	StringInfoData words;
	bool after_word = false;

	initStringInfo(&words);
	for (size_t i = 0; i < text.length; i++)
	{
		const unsigned char c = pg_ascii_tolower(text.start[i]);
		const bool in_word = !IS_HIGHBIT_SET(c) && isalnum(c);

		if (in_word && !after_word && words.len > 0)
			appendStringInfoString(&words, separator);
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

static void
add_variant(RuleFamily *family, Rule rule)
{
	if (family->count >= MAX_VARIANTS)
		elog(ERROR, "more than %d rules are named \"%s\"", MAX_VARIANTS,
			 family->name);
	family->variants[family->count++] = rule;
}

static bool
read_general_form(Span text, bool has_other, RuleFamily *family)
{
	Span rest;
	const Span word = split_word(text, &rest);

	for (size_t i = 0; i < lengthof(general_forms); i++)
	{
		const GeneralForm *form = &general_forms[i];
		PatternSet patterns;
		const char *relation;

		if (!span_spells(word, form->word))
			continue;
		if (rest.length == 0)
			ereport(
				ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("rule \"%s\" lacks a relation", form->word),
				 errhint(
					 "Write a name or a pattern after it, as in \"%s within\".",
					 form->word)));

		/* Other rules' names have underscores, so allow one here. */
		if (rest.start[0] == '_')
			rest = (Span){rest.start + 1, rest.length - 1};
		rest = span_trim(rest);
		span_get_relation(rest, &patterns);
		relation = pnstrdup(rest.start, rest.length);

		family->name = psprintf("%s %s", form->word, relation);
		add_variant(
			family,
			(Rule){.title = family->name,
				   .check = form->check,
				   .locality = relation_admits_disjoint(&patterns)
								   ? LOCALITY_LAYER
								   : form->locality,
				   .dimensions = ANY_DIMENSION,
				   .other_dimensions = has_other ? ANY_DIMENSION : 0,
				   .relation = relation,
				   .verb = psprintf("has the relation \"%s\" to", relation)});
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
		const Title meant = split_title(span_of(synonyms[i][1]));

		if (!same_letters(typed.name, span_of(synonyms[i][0])))
			continue;
		typed.name = meant.name;
		if (typed.types.length == 0)
			typed.types = meant.types;
	}
	for (const Rule *rule = named_rules; rule < named_rules + named_rule_count;
		 rule++)
	{
		const Title own = split_title(span_of(rule->title));

		if (same_letters(typed.name, own.name) &&
			types_agree(typed.types, own.types))
		{
			family->name = typed.types.length > 0 ? pstrdup(rule->title)
												  : rule_name(rule);
			add_variant(family, *rule);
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

	for (size_t i = 0; i < named_rule_count; i++)
		nearest_name_offer(&nearest, rule_name(&named_rules[i]));
	for (size_t i = 0; i < lengthof(synonyms); i++)
		nearest_name_offer(&nearest, synonyms[i][0]);

	split_word(text, &rest);
	if (relation_read(rest, &patterns, &term) == RELATION_OK)
	{
		nearest = nearest_name_start(text);
		for (size_t i = 0; i < lengthof(general_forms); i++)
			nearest_name_offer(&nearest,
							   psprintf("%s %s", general_forms[i].word,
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
