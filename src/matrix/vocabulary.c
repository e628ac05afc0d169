/*
 * vocabulary.c
 *	  Every named relation, defined once, as data.
 */
#include "matrix/vocabulary.h"

/* Pairs of dimensions: P is a point, L a line and A an area. */
#define PP DIMENSION_PAIR(0, 0)
#define PL DIMENSION_PAIR(0, 1)
#define PA DIMENSION_PAIR(0, 2)
#define LP DIMENSION_PAIR(1, 0)
#define LL DIMENSION_PAIR(1, 1)
#define LA DIMENSION_PAIR(1, 2)
#define AP DIMENSION_PAIR(2, 0)
#define AL DIMENSION_PAIR(2, 1)
#define AA DIMENSION_PAIR(2, 2)
#define BOTH_EMPTY DIMENSION_PAIR(-1, -1)
#define A_LOWER                                                               \
	(DIMENSION_PAIR(-1, 0) | DIMENSION_PAIR(-1, 1) | DIMENSION_PAIR(-1, 2) |  \
	 PL | PA | LA)
#define A_HIGHER                                                              \
	(DIMENSION_PAIR(0, -1) | DIMENSION_PAIR(1, -1) | DIMENSION_PAIR(2, -1) |  \
	 LP | AP | AL)
#define ALL ALL_PAIRS
#define NOT_PP (ALL ^ PP)

/* clang-format off */
#define ANY_OF(...) ((const Alternative[]){__VA_ARGS__, {NULL, 0}})

/* What several vocabularies share, some of them for areas only. */
#define EQUALS(pairs)		{"T*F**FFF*", pairs}
#define DISJOINT(pairs)		{"FF*FF****", pairs}
#define TOUCHES(pairs)		{"FT*******", pairs}, {"F**T*****", pairs}, \
							{"F***T****", pairs}
#define INTERSECTS			{"T********", ALL}, {"*T*******", ALL}, \
							{"***T*****", ALL}, {"****T****", ALL}
#define WITHIN				{"T*F**F***", ALL}
#define CONTAINS			{"T*****FF*", ALL}
#define OVERLAPS			{"T*T***T**", BOTH_EMPTY | PP | AA}, \
							{"1*T***T**", LL}
#define EH_OVERLAP(pairs)	{"T*T***T**", pairs}
#define EH_INSIDE(pairs)	{"TFF*FFT**", pairs}
#define EH_CONTAINS(pairs)	{"T*TFF*FF*", pairs}
#define EH_COVEREDBY(pairs)	{"TFF*TFT**", pairs}
#define EH_COVERS(pairs)	{"T*TFT*FF*", pairs}
#define SDO_BDYDISJOINT		{"T*T*F*T**", ALL}
#define SDO_BDYINTERSECT	{"T*T*T*T**", ALL}

const Definition definitions[] = {
	[PREDICATE_EQUALS] = {"equals", ANY_OF(EQUALS(ALL))},
	[PREDICATE_DISJOINT] = {"disjoint", ANY_OF(DISJOINT(ALL))},
	[PREDICATE_INTERSECTS] = {"intersects", ANY_OF(INTERSECTS)},
	[PREDICATE_TOUCHES] = {"touches", ANY_OF(TOUCHES(NOT_PP))},
	[PREDICATE_CROSSES] = {"crosses",
		ANY_OF({"T*T******", A_LOWER}, {"T*****T**", A_HIGHER},
			   {"0********", LL})},
	[PREDICATE_WITHIN] = {"within", ANY_OF(WITHIN)},
	[PREDICATE_CONTAINS] = {"contains", ANY_OF(CONTAINS)},
	[PREDICATE_OVERLAPS] = {"overlaps", ANY_OF(OVERLAPS)},
	[PREDICATE_COVERS] = {"covers",
		ANY_OF({"T*****FF*", ALL}, {"*T****FF*", ALL}, {"***T**FF*", ALL},
			   {"****T*FF*", ALL})},
	[PREDICATE_COVEREDBY] = {"coveredby",
		ANY_OF({"T*F**F***", ALL}, {"*TF**F***", ALL}, {"**FT*F***", ALL},
			   {"**F*TF***", ALL})},
	[PREDICATE_CONTAINSPROPERLY] = {"containsproperly",
		ANY_OF({"T**FF*FF*", ALL})},

	/* Contiguity */
	{"rook", ANY_OF({"F***1****", AA})},
	{"bishop", ANY_OF({"F***0****", AA})},
	{"queen", ANY_OF({"F***T****", AA})},

	/* GeoSPARQL: simple features */
	{"sfEquals", ANY_OF(EQUALS(ALL))},
	{"sfDisjoint", ANY_OF(DISJOINT(ALL))},
	{"sfIntersects", ANY_OF(INTERSECTS)},
	{"sfTouches", ANY_OF(TOUCHES(NOT_PP))},
	{"sfCrosses", ANY_OF({"T*T******", PL | PA | LA}, {"0********", LL})},
	{"sfWithin", ANY_OF(WITHIN)},
	{"sfContains", ANY_OF(CONTAINS)},
	{"sfOverlaps", ANY_OF(OVERLAPS)},

	/* GeoSPARQL: Egenhofer */
	{"ehEquals", ANY_OF(EQUALS(ALL))},
	{"ehDisjoint", ANY_OF(DISJOINT(ALL))},
	{"ehMeet", ANY_OF(TOUCHES(NOT_PP))},
	{"ehOverlap", ANY_OF(EH_OVERLAP(ALL))},
	{"ehInside", ANY_OF(EH_INSIDE(ALL))},
	{"ehContains", ANY_OF(EH_CONTAINS(ALL))},
	{"ehCoveredBy", ANY_OF(EH_COVEREDBY(AA | LA | LL))},
	{"ehCovers", ANY_OF(EH_COVERS(AA | AL | LL))},

	/*
	 * GeoSPARQL: RCC8, by the standard's table of equivalences.  The patterns
	 * that it prints fit only polygons of one ring.
	 */
	{"rcc8eq", ANY_OF(EQUALS(AA))},
	{"rcc8dc", ANY_OF(DISJOINT(AA))},
	{"rcc8ec", ANY_OF(TOUCHES(AA))},
	{"rcc8po", ANY_OF(EH_OVERLAP(AA))},
	{"rcc8tpp", ANY_OF(EH_COVEREDBY(AA))},
	{"rcc8tppi", ANY_OF(EH_COVERS(AA))},
	{"rcc8ntpp", ANY_OF(EH_INSIDE(AA))},
	{"rcc8ntppi", ANY_OF(EH_CONTAINS(AA))},

	/* Oracle's masks */
	{"sdo_anyinteract", ANY_OF(INTERSECTS)},
	{"sdo_disjoint", ANY_OF(DISJOINT(ALL))},
	{"sdo_touch", ANY_OF(TOUCHES(NOT_PP))},
	{"sdo_equal", ANY_OF(EQUALS(ALL))},
	{"sdo_inside", ANY_OF(EH_INSIDE(ALL))},
	{"sdo_contains", ANY_OF(EH_CONTAINS(ALL))},
	{"sdo_coveredby", ANY_OF({"TTF**FT**", ALL}, {"T*F*TFT**", ALL})},
	{"sdo_covers", ANY_OF({"T*TT**FF*", ALL}, {"T*T*T*FF*", ALL})},
	{"sdo_overlapbdydisjoint", ANY_OF(SDO_BDYDISJOINT)},
	{"sdo_overlapbdyintersect", ANY_OF(SDO_BDYINTERSECT)},
	{"sdo_overlaps", ANY_OF(SDO_BDYDISJOINT, SDO_BDYINTERSECT)},
	{"sdo_on", ANY_OF({"FTFF*F***", ALL})},

	{NULL, NULL}
};

#define RANKING(...) ((const char *const[]){__VA_ARGS__, NULL})

static const Vocabulary vocabularies[] = {
	{"ogc", RANKING("equals", "disjoint", "touches", "within", "contains",
					"crosses", "overlaps", "intersects")},
	{"egenhofer", RANKING("ehEquals", "ehDisjoint", "ehMeet", "ehInside",
						  "ehContains", "ehCoveredBy", "ehCovers",
						  "ehOverlap")},
	{"rcc8", RANKING("rcc8eq", "rcc8dc", "rcc8ec", "rcc8ntpp", "rcc8ntppi",
					 "rcc8tpp", "rcc8tppi", "rcc8po")},
	{"sdo", RANKING("sdo_equal", "sdo_disjoint", "sdo_on", "sdo_touch",
					"sdo_inside", "sdo_contains", "sdo_coveredby",
					"sdo_covers", "sdo_overlapbdydisjoint",
					"sdo_overlapbdyintersect", "sdo_anyinteract")},
	{NULL, NULL}
};
/* clang-format on */

const Definition *
definition_find(Span name)
{
	for (const Definition *entry = definitions; entry->name; entry++)
	{
		if (span_spells(name, entry->name))
			return entry;
	}
	return NULL;
}

const Definition *
predicate_find(Span name)
{
	const Definition *found = definition_find(name);

	return found && found < &definitions[PREDICATE_COUNT] ? found : NULL;
}

const Vocabulary *
vocabulary_find(Span name)
{
	for (const Vocabulary *entry = vocabularies; entry->name; entry++)
	{
		if (span_spells(name, entry->name))
			return entry;
	}
	return NULL;
}
