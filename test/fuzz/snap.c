/*
 * snap.c
 *	  Snapping, on any finite input.  An input is the WKB of a collection of
 *	  two members, which are the pair; its size chooses the snap.
 */
#include <float.h>

#include "geometry/reader.h"
#include "oracle/distance.h"
#include "support/agreement.h"
#include "support/check.h"
#include "support/exercise.h"
#include "support/measuring.h"
#include "support/snapping.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	TestHost storage = test_host();
	StoredShape stored;
	ReadError error;
	Shape shape;
	ShapeError fault;
	Box box;

	if (wkb_read(&storage.host, data, size, &stored, &error) &&
		shape_open(stored.bytes, stored.size, &shape) &&
		shape_is_linear_pair(&shape) &&
		shape_compute_box(&shape, &box, &fault) && !box_is_empty(box))
	{
		Figure *both = figure_of_shape(&shape);
		const double snap =
			lesser(ldexp(box.xmax - box.xmin, -(int) (size % 11)), DBL_MAX);
		const Pair pair = {both->parts[0], both->parts[1]};
		Subject *a = subject_of(pair.a, "");
		Subject *b = subject_of(pair.b, "");
		Random random = {0};

		REQUIRE(upholds(find_broken_promise(&random, pair, snap), pair));
		subject_measure(a, b, size % 2 ? SHARED_AREA : SHARED_LINES, snap);
		subject_free(a);
		subject_free(b);
		figure_free(both);
	}
	test_host_reclaim(&storage);
	return 0;
}
