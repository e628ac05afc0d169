/*
 * coverage.c
 *	  The repair of coverages, on any finite input.  An input is the WKB of a
 *	  collection, whose areas are the rows; its size chooses the options.
 */
#include "geometry/reader.h"
#include "support/check.h"
#include "support/exercise.h"
#include "support/repairing.h"
#include "support/subject.h"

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
		shape_compute_box(&shape, &box, &fault) && !box_is_empty(box))
	{
		Figure *collection = figure_of_shape(&shape);

		REQUIRE(repairs_safely(collection, box, &(Random){size}));
		figure_free(collection);
	}
	test_host_reclaim(&storage);
	return 0;
}
