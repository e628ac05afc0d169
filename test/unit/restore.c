/*
 * restore.c
 *	  A rebuilt area gets back its order, Z, M, repeats, arcs and type.
 */
#include "valid/restore.h"

#include <stdio.h>

#include "geometry/linearize.h"
#include "support/check.h"
#include "support/subject.h"

typedef struct Case
{
	const char *original;
	const char *rebuilt;  /* NULL for the original's chords */
	const char *expected; /* NULL for the original */
} Case;

/* clang-format off */
static const Case cases[] = {
	{"SRID=28992;POLYGON ZM((4 4 1 0,4 0 2 1,4 0 3 2,0 0 4 3,0 4 5 4,4 4 1 5))",
	 "POLYGON((0 0,4 0,4 4,0 4,0 0))"},
	{"POLYGON Z((0 0 0,8 0 8,8 8 16,0 8 0,0 0 0))",
	 "POLYGON((7 8,7 0,0 0,0 8,7 8))",
	 "POLYGON Z((0 0 0,7 0 7,7 8 14,0 8 0,0 0 0))"},
	{"POLYGON M((9 9 1,9 1 2,1 1 3,1 9 4,9 9 1))",
	 "POLYGON((1.5 1.25,9.25 1.5,8.5 9.25,1.25 8.5,1.5 1.25))",
	 "POLYGON M((8.5 9.25 1,9.25 1.5 2,1.5 1.25 3,1.25 8.5 4,8.5 9.25 1))"},
	{"POLYGON((0 0,9 0,9 9,0 9,0 0),(7 7,7 8,8 8,7 7),(1 1,1 2,2 2,1 1))",
	 "POLYGON((0 0,9 0,9 9,0 9,0 0),(1 1,1 2,2 2,1 1),(4 1,5 1,5 2,4 1),(7 7,7 8,8 8,7 7))",
	 "POLYGON((0 0,9 0,9 9,0 9,0 0),(7 7,7 8,8 8,7 7),(1 1,1 2,2 2,1 1),(4 1,5 2,5 1,4 1))"},
	{"MULTIPOLYGON(((5 5,6 5,6 6,5 5)),((0 0,1 1,1 0,0 0)))",
	 "MULTIPOLYGON(((0 0,1 0,1 1,0 0)),((5 5,6 5,6 6,5 5)))"},
	{"POLYGON((0 0,2 2,2 0,0 2,0 0))",
	 "MULTIPOLYGON(((0 2,1 1,0 0,0 2)),((1 1,2 0,2 2,1 1)))",
	 "MULTIPOLYGON(((0 0,1 1,0 2,0 0)),((1 1,2 2,2 0,1 1)))"},
	{"TRIANGLE Z((0 0 1,1 1 2,1 0 3,0 0 1))", "POLYGON((0 0,1 0,1 1,0 0))"},
	{"GEOMETRYCOLLECTION(POLYGON((0 0,1 1,1 0,0 0)),MULTIPOINT(5 5,6 6))",
	 "POLYGON((0 0,1 0,1 1,0 0))"},
	{"CURVEPOLYGON(CIRCULARSTRING(0 0,4 0,0 0),(1 0,2 1,3 0,1 0))"},
	{"MULTISURFACE Z(((9 9 1,8 9 2,8 8 3,9 9 1)),"
	 "CURVEPOLYGON Z(COMPOUNDCURVE Z((0 0 1,4 0 2),CIRCULARSTRING Z(4 0 2,2 2 7,0 0 1))))"},
	{"CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(4 0,2 2,0 0),(0 0,2 -2,4 0)))",
	 "POLYGON((0 0,2 -2,4 0,0 0))",
	 "CURVEPOLYGON((4 0,0 0,2 -2,4 0))"},
};
/* clang-format on */

static bool
holds(const Case *test)
{
	TestHost work = test_host();
	Subject *original = subject_read(test->original);
	Subject *rebuilt =
		test->rebuilt != NULL
			? subject_read(test->rebuilt)
			: subject_adopt(&work.host,
							linearize_shape(&work.host, &original->shape));
	Subject *expected =
		subject_read(test->expected != NULL ? test->expected : test->original);
	const Shape result = stored_shape_view(
		restore_shape(&work.host, &original->shape, &rebuilt->shape));
	const ptrdiff_t size = result.end - result.body;
	const bool is_right =
		result.srid == expected->shape.srid &&
		size == expected->shape.end - expected->shape.body &&
		memcmp(result.body, expected->shape.body, (size_t) size) == 0;

	REQUIRE(work.block_count == 1);
	test_host_reclaim(&work);
	subject_free(original);
	subject_free(rebuilt);
	subject_free(expected);
	return is_right;
}

int
main(void)
{
	int failures = 0;

	for (int i = 0; i < lengthof(cases); i++)
	{
		if (!holds(&cases[i]))
		{
			printf("wrongly restored: %s\n", cases[i].original);
			failures++;
		}
	}
	return failures > 0;
}
