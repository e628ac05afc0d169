/*
 * sweep.c
 *	  The contacts that a sweep finds, against relating every pair of shapes.
 */
#include "graph/contacts.h"

#include "snap/condition.h"
#include "support/check.h"
#include "support/subject.h"

#include <stdio.h>
#include "valid/unmatched_vertex.h"

#define MOST_SHAPES 12

/* A valid shape on a coarse lattice, so that much coincides. */
static Subject *
random_shape(Random *random, int side)
{
	const int x = random_below(random, side);
	const int y = random_below(random, side);
	const int x1 = x + random_between(random, 3, 3 + side);
	const int y1 = y + random_between(random, 3, 3 + side);
	const int x2 = random_below(random, 2 * side);
	char wkt[256];

	switch (random_below(random, 5))
	{
		case 0:
			snprintf(wkt, sizeof(wkt), "MULTIPOINT(%d %d,%d %d)", x, y, x2,
					 y1);
			break;
		case 1:
			snprintf(wkt, sizeof(wkt), "LINESTRING(%d %d,%d %d,%d %d,%d %d)",
					 x, y1, x1, y, x2, y1, x2, y);
			break;
		case 2:
			snprintf(wkt, sizeof(wkt), "POLYGON((%d %d,%d %d,%d %d,%d %d))", x,
					 y, x1, y, x2, y1, x, y);
			break;
		case 3:
			snprintf(wkt, sizeof(wkt),
					 "POLYGON((%d %d,%d %d,%d %d,%d %d,%d %d),"
					 "(%d %d,%d %d,%d %d,%d %d))",
					 x, y, x, y1, x1, y1, x1, y, x, y, x + 1, y + 1, x1 - 1,
					 y + 1, x + 1, y1 - 1, x + 1, y + 1);
			break;
		default:
			snprintf(wkt, sizeof(wkt),
					 "GEOMETRYCOLLECTION(POLYGON((%d %d,%d %d,%d %d,%d %d)),"
					 "POLYGON((%d %d,%d %d,%d %d,%d %d)))",
					 x, y, x1, y, x2, y1, x, y, x, y, x1, y1, x, y1, x, y);
	}
	return subject_read(wkt);
}

/* Whether a finder must list a pair that has this matrix. */
static bool
must_list(const ContactFinder *finder, Matrix matrix)
{
	const Matrix contact = matrix & MATRIX_CONTACT;

	return finder->ignored == IGNORE_POINTS
			   ? matrix_greatest(contact) > 0
			   : (contact & ~MATRIX_OF(CELL_BB, 0)) != 0;
}

static bool
trial(Random *random)
{
	const int side = random_between(random, 1, 20);
	const int count = random_between(random, 1, MOST_SHAPES);
	const double margin =
		random_one_in(random, 2) ? 0 : random_fraction(random);
	Subject *shapes[MOST_SHAPES];
	bool listed[MOST_SHAPES][MOST_SHAPES] = {{false}};
	TestHost work = test_host();
	ContactFinder finder = {
		.sweep = {&work.host},
		.room = SIZE_MAX,
		.ignored = random_between(random, IGNORE_NONE, IGNORE_MATCHED),
		.rule = random_between(random, BOUNDARY_MOD2, BOUNDARY_ENDPOINT)};
	ShapeContactList contacts;

	for (int i = 0; i < count; i++)
	{
		shapes[i] = random_shape(random, side);
		REQUIRE(contact_finder_add(&finder, shapes[i]->prepared, margin));
	}

	/* These contacts are dense, so pretend that there is more to sweep. */
	finder.vertex_count *= 1000;
	REQUIRE(contact_finder_run(&finder, &contacts));
	for (size_t i = 0; i < contacts.count; i++)
	{
		const ShapeContact contact = contacts.items[i];

		REQUIRE(!listed[contact.shape][contact.other]);
		listed[contact.shape][contact.other] = true;
	}

	for (int i = 0; i < count * count; i++)
	{
		const int a = i / count;
		const int b = i % count;
		const bool is_near = shapes_within_distance(
			&work.host, shapes[a]->prepared, shapes[b]->prepared,
			listed[a][b] ? 3.001 * margin : margin);

		if (finder.ignored == IGNORE_NONE || listed[a][b] || a == b)
			REQUIRE(listed[a][b] == (a != b && is_near));
		else if (finder.ignored == IGNORE_MATCHED)
			REQUIRE(find_unmatched_vertices(
						&work.host, (Outline){shapes[a]->prepared},
						(Outline){shapes[b]->prepared}, (Radius){margin})
						.bytes == NULL);
		else
			REQUIRE(!must_list(&finder,
							   snapped_matrix(&work.host, shapes[a]->prepared,
											  shapes[b]->prepared, finder.rule,
											  margin)));
	}

	test_host_reclaim(&work);
	for (int i = 0; i < count; i++)
		subject_free(shapes[i]);
	return true;
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 4000, trial);
}
