/*
 * stored.c
 *	  Stored bytes are found to be corrupt, or are a usable shape.
 */
#include <string.h>

#include "geometry/reader.h"
#include "support/check.h"
#include "support/exercise.h"
#include "support/test_host.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const size_t prefix = size < SHAPE_PREFIX_SIZE ? size : SHAPE_PREFIX_SIZE;
	TestHost storage = test_host();
	void *bytes = memcpy(host_allocate(&storage.host, size), data, size);
	Shape header;
	const bool has_header = shape_peek(bytes, prefix, &header);
	Shape shape;

	if (shape_open(bytes, size, &shape))
	{
		REQUIRE(has_header && header.type == shape.type);
		wkb_write(&shape, host_allocate(&storage.host, wkb_size(&shape)));
		exercise_shape(&shape);
	}
	test_host_reclaim(&storage);
	return 0;
}
