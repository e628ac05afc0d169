/*
 * fuzz.c
 *	  What the fuzzers share.
 */
#include "support/fuzz.h"

#include "geometry/reader.h"
#include "support/agreement.h"
#include "support/check.h"

static const char partner_text[] =
	"GEOMETRYCOLLECTION(POLYGON((0 0,4 0,4 4,0 4,0 0),(1 1,2 1,1 2,1 1)),"
	"LINESTRING(2 2,6 3,1e300 -1e-300),POINT(5 5))";

void
exercise_shape(const Shape *shape)
{
	Subject *subject = subject_view(shape);
	Obstacle obstacle;
	Box box;

	REQUIRE(shape_measure(shape, &box, &obstacle) ==
			(subject->prepared != NULL));
	if (subject->prepared != NULL)
	{
		Subject *partner = subject_read(partner_text);
		Random random = {0};

		/* An index goes by the first box, and the engine by the second. */
		REQUIRE(box_covers(box, subject->prepared->box));
		REQUIRE(find_inconsistency(&random, subject, partner) == NULL);
		REQUIRE(find_inconsistency(&random, subject, subject) == NULL);
		subject_free(partner);
	}
	subject_free(subject);
}

static void
require_round_trip(const Shape *shape, StoredShape stored)
{
	TestHost work = test_host();
	const size_t size = wkb_size(shape);
	uint8_t *wkb = host_allocate(&work.host, size);
	StoredShape copy;
	ReadError error;

	wkb_write(shape, wkb);
	REQUIRE(wkb_read(&work.host, wkb, size, &copy, &error));
	REQUIRE(copy.size == stored.size &&
			memcmp(copy.bytes, stored.bytes, stored.size) == 0);
	test_host_reclaim(&work);
}

void
exercise_stored(StoredShape stored)
{
	Shape shape;

	REQUIRE(shape_open(stored.bytes, stored.size, &shape));
	require_round_trip(&shape, stored);
	exercise_shape(&shape);
}
