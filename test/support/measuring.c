/*
 * measuring.c
 *	  Holds shared areas and lengths to what docs/functions.md promises.
 */
#include "support/measuring.h"

#include <float.h>

#include "metric/metric.h"
#include "oracle/measure.h"
#include "prepared/segment_bsp.h"
#include "support/check.h"

double
subject_measure(const Subject *a, const Subject *b, SharedPart part,
				double snap)
{
	const Metric *metric = metric_of(a->prepared->srid);
	TestHost work = test_host();
	const double measure = metric->shared_measure(&work.host, a->prepared,
												  b->prepared, part, snap);

	REQUIRE(measure >= 0 && !signbit(measure));
	REQUIRE(measure == metric->shared_measure(&work.host, b->prepared,
											  a->prepared, part, snap));
	REQUIRE(work.block_count == 0);
	return measure;
}

static bool
is_within_slack(double found, Measure expected)
{
	/* Each edge's length may be rounded to a subnormal. */
	const Length error =
		expected.slack + 4 * DBL_EPSILON * (expected.value + 256 * DBL_MIN);

	if (expected.value == 0)
		return found == 0;
	return isinf(found) ? expected.value + error > DBL_MAX
						: fabsl(found - expected.value) <= error;
}

static void
add_bsp(Subject *subject)
{
	TestHost work = test_host();

	if (subject->prepared->bsp == NULL && subject->prepared->chain_count > 0)
		bsp_build(&work.host, subject->prepared);
}

const char *
find_wrong_measure(Pair pair)
{
	Subject *a = subject_of(pair.a, "");
	Subject *b = subject_of(pair.b, "");
	const double area = subject_measure(a, b, SHARED_AREA, 0);
	const double length = subject_measure(a, b, SHARED_LINES, 0);
	const char *complaint = NULL;

	add_bsp(a);
	add_bsp(b);
	if (!is_within_slack(area, oracle_measure(pair.a, pair.b, 2)))
		complaint = "the shared area is wrong";
	else if (!is_within_slack(length, oracle_measure(pair.a, pair.b, 1)))
		complaint = "the shared length is wrong";
	else if (subject_measure(a, b, SHARED_AREA, 0) != area ||
			 subject_measure(a, b, SHARED_LINES, 0) != length)
		complaint = "a BSP changes a measure";
	subject_free(a);
	subject_free(b);
	return complaint;
}
