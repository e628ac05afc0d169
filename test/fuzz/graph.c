/*
 * graph.c
 *	  The graph's guarantees, on any finite input.  An input is the WKB of a
 *	  collection, whose members are the shapes.
 */
#include "geometry/reader.h"
#include "support/agreement.h"
#include "support/check.h"
#include "support/exercise.h"
#include "support/guarantees.h"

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
		shape.type == SHAPE_COLLECTION && shape_is_linear(&shape) &&
		shape_compute_box(&shape, &box, &fault))
	{
		Figure *layer = figure_of_shape(&shape);
		Random random = {0};

		REQUIRE(upholds(find_broken_guarantee(&random, layer),
						(Pair){layer, layer}));
		figure_free(layer);
	}
	test_host_reclaim(&storage);
	return 0;
}
