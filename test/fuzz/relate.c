/*
 * relate.c
 *	  The engine against the oracle.  An input is the WKB of a collection,
 *	  whose two members are the pair.
 */
#include "geometry/reader.h"
#include "oracle/oracle.h"
#include "support/agreement.h"
#include "support/check.h"
#include "support/defects.h"
#include "support/exercise.h"
#include "support/measuring.h"

static void
check_pair(Pair pair)
{
	Random random = {0};
	Subject *a;
	Subject *b;

	REQUIRE(validates_like_oracle(pair.a) && validates_like_oracle(pair.b));
	if (oracle_is_fit(pair.a) && oracle_is_fit(pair.b))
	{
		REQUIRE(agrees_with_oracle(&random, pair));
		REQUIRE(upholds(find_wrong_measure(pair), pair));
		return;
	}
	a = subject_of(pair.a, "");
	b = subject_of(pair.b, "");
	REQUIRE(upholds(find_inconsistency(&random, a, b), pair));
	subject_measure(a, b, SHARED_AREA, 0);
	subject_measure(a, b, SHARED_LINES, 0);
	subject_free(a);
	subject_free(b);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	TestHost storage = test_host();
	StoredShape stored;
	ReadError error;
	Shape shape;
	ShapeError obstacle;
	Box box;

	if (wkb_read(&storage.host, data, size, &stored, &error) &&
		shape_open(stored.bytes, stored.size, &shape) &&
		shape_is_linear_pair(&shape) &&
		shape_compute_box(&shape, &box, &obstacle))
	{
		Figure *both = figure_of_shape(&shape);

		check_pair((Pair){both->parts[0], both->parts[1]});
		figure_free(both);
	}
	test_host_reclaim(&storage);
	return 0;
}
