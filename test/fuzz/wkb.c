/*
 * wkb.c
 *	  Bytes are refused at a place within them, or give a usable shape.
 */
#include "geometry/reader.h"
#include "support/check.h"
#include "support/exercise.h"
#include "support/test_host.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	TestHost storage = test_host();
	StoredShape stored;
	ReadError error;

	if (wkb_read(&storage.host, data, size, &stored, &error))
		exercise_stored(stored);
	else
		REQUIRE(error.offset <= size && error.expected != NULL);
	test_host_reclaim(&storage);
	return 0;
}
