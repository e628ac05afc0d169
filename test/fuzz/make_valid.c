/*
 * make_valid.c
 *	  Makes any shape valid, in the plane and on the sphere.  An input is WKB.
 */
#include <stdio.h>

#include "geometry/reader.h"
#include "support/check.h"
#include "support/exercise.h"
#include "support/mending.h"
#include "support/test_host.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	TestHost work = test_host();
	StoredShape stored;
	ReadError error;
	Shape shape;
	const bool is_read = wkb_read(&work.host, data, size, &stored, &error) &&
						 shape_open(stored.bytes, stored.size, &shape);

	for (int geodetic = 0; is_read && geodetic < 2; geodetic++)
	{
		const char *complaint;
		ShapeError fault;
		Shape mended;
		Box box;

		shape.geodetic = geodetic;
		if (!metric_of_shape(&shape)->compute_box(&work.host, &shape, &box,
												  &fault))
			continue;
		complaint = mend_and_check(&work.host, &shape, &mended);
		if (complaint != NULL)
			fprintf(stderr, "%s, %s\n", complaint,
					geodetic ? "on the sphere" : "in the plane");
		REQUIRE(complaint == NULL);
		metric_of_shape(&shape)->find_loops(&work.host, &shape);
	}
	test_host_reclaim(&work);
	return 0;
}
