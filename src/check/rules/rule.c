/*
 * rule.c
 *	  The table of named rules: those of ArcGIS and QGIS, and a few more.
 *
 * To add a rule, add a row here.  If no function of checks.h finds its faults,
 * write one.  Its name in SQL is its title without the brackets.
 */
#include "postgres.h"

#include "check/rules/rule.h"

/* The check and the locality of each general form. */
#define FORBID check_forbidden_pairs, LOCALITY_PAIR
#define SOME check_some_partner, LOCALITY_NEIGHBOURS
#define ONE check_one_partner, LOCALITY_NEIGHBOURS
#define UNION check_union, LOCALITY_NEIGHBOURS

#define INTERIORS_MEET "T********"
#define INTERIOR_IS_MET "T********+*T*******+***T*****"
#define COVERED "coveredby"

/* clang-format off */
const Rule named_rules[] = {
	{"Must Not Overlap (Area)",
	 FORBID, AREAS, 0, INTERIORS_MEET, "overlaps"},
	{"Must Not Overlap (Line)",
	 FORBID, LINES, 0, "1********", "overlaps"},
	{"Must Not Overlap With (Area-Area)",
	 FORBID, AREAS, AREAS, INTERIORS_MEET, "overlaps"},
	{"Must Not Overlap With (Line-Line)",
	 FORBID, LINES, LINES, "1********", "overlaps"},
	{"Must Not Intersect (Line)",
	 FORBID, LINES, 0, INTERIORS_MEET, "intersects", .by_ends = true},
	{"Must Not Intersect With (Line-Line)",
	 FORBID, LINES, LINES, INTERIORS_MEET, "intersects", .by_ends = true},
	{"Must Not Intersect Or Touch Interior (Line)",
	 FORBID, LINES, 0, INTERIOR_IS_MET,
	 "meets, other than end to end,", .by_ends = true},
	{"Must Not Intersect Or Touch Interior With (Line-Line)",
	 FORBID, LINES, LINES, INTERIOR_IS_MET,
	 "meets, other than end to end,", .by_ends = true},
	{"Must Be Disjoint (Point)",
	 FORBID, POINTS, 0, INTERIORS_MEET, "coincides with"},

	{"Must Be Covered By (Area-Area)",
	 SOME, AREAS, AREAS, COVERED, "is covered by"},
	{"Must Be Covered By (Point-Line)",
	 SOME, POINTS, LINES, COVERED, "is covered by"},
	{"Contains Point (Area-Point)",
	 SOME, AREAS, POINTS, INTERIORS_MEET, "contains"},
	{"Contains One Point (Area-Point)",
	 ONE, AREAS, POINTS, INTERIORS_MEET, "contains", "is inside"},
	{"Must Be Inside (Line-Area)",
	 SOME, LINES, AREAS, COVERED, "is inside"},
	{"Must Be Properly Inside (Point-Area)",
	 SOME, POINTS, AREAS, "within", "is properly inside"},
	{"Must Be Covered By Boundary Of (Point-Area)",
	 SOME, POINTS, AREAS, "FTF******", "is on the boundary of",
	 .seeks_boundary = true},
	{"Must Be Covered By Endpoint Of (Point-Line)",
	 SOME, POINTS, LINES, "FTF******", "is at an end of",
	 .by_ends = true, .seeks_boundary = true},
	{"Must Coincide With (Point-Point)",
	 SOME, POINTS, POINTS, COVERED, "coincides with"},

	{"Must Be Covered By Feature Class Of (Area-Area)",
	 UNION, AREAS, AREAS, COVERED, "is covered by"},
	{"Must Be Covered By Feature Class Of (Line-Line)",
	 UNION, LINES, LINES, COVERED, "is covered by"},
	{"Must Cover Each Other (Area-Area)",
	 UNION, AREAS, AREAS, COVERED, "is covered by", "is covered by"},
	{"Boundary Must Be Covered By (Area-Line)",
	 UNION, AREAS, LINES, COVERED, "is covered by",
	 .aspect = ASPECT_BOUNDARY},
	{"Boundary Must Be Covered By Boundary Of (Area-Area)",
	 UNION, AREAS, AREAS, COVERED, "is covered by",
	 .aspect = ASPECT_BOUNDARY, .other_aspect = ASPECT_BOUNDARY},
	{"Must Be Covered By Boundary Of (Line-Area)",
	 UNION, LINES, AREAS, COVERED, "is covered by",
	 .other_aspect = ASPECT_BOUNDARY},
	{"Endpoint Must Be Covered By (Line-Point)",
	 UNION, LINES, POINTS, COVERED, "is covered by",
	 .aspect = ASPECT_ENDS},

	{"Must Not Have Gaps (Area)",
	 check_gaps, LOCALITY_GAPS, AREAS},
	{"Must Not Have Dangles (Line)",
	 check_dangles, LOCALITY_NEIGHBOURS, LINES},
	{"Must Not Have Pseudo-Nodes (Line)",
	 check_pseudo_nodes, LOCALITY_NEIGHBOURS, LINES, .by_ends = true},
	{"Must Not Self-Overlap (Line)",
	 check_self_overlaps, LOCALITY_ROW, LINES},
	{"Must Not Self-Intersect (Line)",
	 check_self_intersections, LOCALITY_ROW, LINES},
	{"Must Be Single Part (Line)",
	 check_single_part, LOCALITY_ROW, ANY_DIMENSION},
	{"Must Be Larger Than Cluster Tolerance (line or area)",
	 check_large_enough, LOCALITY_ROW, LINES | AREAS},

	/* What QGIS adds */
	{"Must Not Have Duplicates (any type)",
	 FORBID, ANY_DIMENSION, 0, "equals", "duplicates"},
	{"Must Not Have Invalid Geometries (any type)",
	 NULL, LOCALITY_ROW, ANY_DIMENSION},
	{"Must Not Have Multi-Part Geometries (any type)",
	 check_single_part, LOCALITY_ROW, ANY_DIMENSION},
	{"Must Be Inside (Point-Area)",
	 SOME, POINTS, AREAS, "within", "is inside"},

	/* What neither has */
	{"Must Not Have Spikes (line or area)",
	 check_spikes, LOCALITY_ROW, LINES | AREAS},
	{"Must Have Matching Vertices (line or area)",
	 check_matching_vertices, LOCALITY_PAIR, LINES | AREAS},
	{"Must Be Connected (line or area)",
	 check_connected, LOCALITY_LAYER, LINES | AREAS},
	{"Must Not Have Narrow Gaps (Area)",
	 check_narrow_gaps, LOCALITY_GAPS, AREAS, .finds_near_misses = true},
	{"Must Not Have Overshoots (Line)",
	 check_overshoots, LOCALITY_NEIGHBOURS, LINES, .finds_near_misses = true},
	{"Must Not Have Undershoots (Line)",
	 check_undershoots, LOCALITY_NEIGHBOURS, LINES, .finds_near_misses = true},
};
/* clang-format on */

const size_t named_rule_count = lengthof(named_rules);

bool
rule_forbids_area_overlap(const Rule *rule)
{
	return rule->check == check_forbidden_pairs && rule->dimensions == AREAS &&
		   strcmp(rule->relation, INTERIORS_MEET) == 0;
}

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
