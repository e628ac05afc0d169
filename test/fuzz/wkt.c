/*
 * wkt.c
 *	  Text is refused at a place within it, or gives a usable shape.
 */
#include <stdlib.h>
#include <string.h>

#include "geometry/reader.h"
#include "support/check.h"
#include "support/exercise.h"
#include "support/test_host.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *) data, size);
	TestHost storage = test_host();
	StoredShape stored;
	ReadError error;

	REQUIRE(text != NULL);
	if (wkt_read(&storage.host, text, &stored, &error))
		exercise_stored(stored);
	else
		REQUIRE(error.offset <= strlen(text) && error.expected != NULL);
	test_host_reclaim(&storage);
	free(text);
	return 0;
}
