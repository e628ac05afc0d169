/*
 * network.c
 *	  The repair of a network, on any finite input.  An input is the WKB of a
 *	  collection, whose members that are lines are the rows.
 */
#include "geometry/reader.h"
#include "repair/repair.h"
#include "support/check.h"
#include "support/exercise.h"
#include "support/test_host.h"

#define MAX_ROWS 16

/* Returns false if the member cannot be a row. */
static bool
read_row(Host *host, const Shape *layer, ShapeCursor *cursor, RepairRow *row)
{
	const uint8_t *start = cursor->next;
	Element element;
	uint64_t after;
	ShapeError error;
	const Prepared *lines;

	REQUIRE(shape_next(cursor, &element));
	*row = (RepairRow){*layer};
	row->shape.type = element.type;
	row->shape.box = NULL;
	row->shape.body = start;
	for (after = shape_pending_after(cursor, &element);
		 cursor->pending > after;)
		REQUIRE(shape_next(cursor, &element));
	row->shape.end = cursor->next;

	lines = prepare_shape(host, &row->shape, &error);
	return lines != NULL && lines->dimension == 1 &&
		   validate_shape(host, &row->shape, (Prepared *) lines, 1).count == 0;
}

static void
check_row(Host *host, const RepairGroup *group, const RepairRow *row)
{
	Shape shape;
	ShapeError error;
	const Prepared *before;
	const Prepared *after;

	if (row->repaired.bytes == NULL)
		return;
	REQUIRE(row->role == ROLE_FREE && row->moved <= group->max_move.length);
	REQUIRE(shape_open(row->repaired.bytes, row->repaired.size, &shape));
	REQUIRE(shape.stride == row->shape.stride);
	before = prepare_shape(host, &row->shape, &error);
	after = prepare_shape(host, &shape, &error);
	REQUIRE(after != NULL && after->chain_count == before->chain_count);
	REQUIRE(box_covers(box_expand(before->box, group->max_move.length),
					   after->box));
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	TestHost storage = test_host();
	Host *host = &storage.host;
	RepairRow rows[MAX_ROWS];
	RepairFault faults[MAX_ROWS];
	RepairGroup group = {host,
						 &plane_metric,
						 REPAIR_UNDERSHOOTS | REPAIR_OVERSHOOTS |
							 REPAIR_MATCHING_VERTICES,
						 {0.25 * (double) (1 + size / 8 % 7)},
						 UINT32_MAX,
						 rows,
						 .faults = faults};
	StoredShape stored;
	ReadError error;
	Shape layer;

	if (wkb_read(host, data, size, &stored, &error) &&
		shape_open(stored.bytes, stored.size, &layer) && !layer.geodetic &&
		layer.type == SHAPE_COLLECTION)
	{
		ShapeCursor cursor = shape_walk(&layer);
		Element top;
		ShapeError ignored;

		REQUIRE(shape_next(&cursor, &top));
		while (cursor.pending > 0 && group.row_count < MAX_ROWS)
		{
			RepairRow *row = &rows[group.row_count];

			if (!read_row(host, &layer, &cursor, row))
				continue;
			row->priority = (uint32_t) (size >> group.row_count) % 2;
			row->role = group.row_count == 2 ? ROLE_LOCKED : ROLE_FREE;
			shape_compute_box(&row->shape, &faults[group.row_count].box,
							  &ignored);
			group.fault_count = ++group.row_count;
		}
	}
	if (group.row_count > 0)
		repair_network(&group);
	for (uint32_t i = 0; i < group.row_count; i++)
		check_row(host, &group, &rows[i]);
	test_host_reclaim(&storage);
	return 0;
}
