/*
 * gap_strips.c
 *	  Traces the gaps of a layer whose edges do not cancel, in bounded memory.
 *
 * Rows are taken in the order in which they begin, along the layer's longer
 * side.  No later row can change an uncovered face that ends before the next
 * one begins, which is the front.  A wall there covers all that lies ahead,
 * and the faces that reach it are open.  The rows around those are carried
 * into the next strip.  The rest leave false faces where they were, but those
 * end before the former front, as do the gaps that are already known.
 *
 * What is outside of the wall and the rows is outside for good.  But a wall
 * would change a snap, so under one a frame makes all the outside an open
 * face.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "prepared/distance.h"
#include "check/layer/decode.h"
#include "check/rules/gap_strips.h"

/* About what tracing takes for an edge that crosses another. */
#define BYTES_PER_EDGE 512

/* Nearly all of a thinner strip would be carried. */
#define LEAST_STRIP_ROWS 8192

/* A strip has this many times the edges that it starts with, or more. */
#define LEAST_GROWTH 3

typedef struct GapStrips
{
	Pass *pass;
	Axis axis;
	double margin; /* in coordinates: how far a snap's effects reach */

	/* Items of the layer's index. */
	ARRAY(uint32) order;
	size_t next; /* in order */
	ARRAY(uint32) carried;
	bool *is_wanted; /* by item: it is near an open face */
} GapStrips;

static size_t
edges_that_fit(void)
{
	return (size_t) maintenance_work_mem * 1024 / BYTES_PER_EDGE;
}

static Box
layer_extent(const Layer *layer)
{
	const BoxTree *tree = &layer->sound.tree;
	Box extent = EMPTY_BOX;

	for (uint32 slot = 0; slot < BOXTREE_FANOUT; slot++)
		extent = box_union(
			extent,
			boxnode_get(boxtree_node(tree, tree->levels - 1, 0), slot));
	return extent;
}

/* The inner edge of the frame, well clear of the rows and of any snap. */
static Box
clearing_around(const Pass *pass)
{
	const Box reached =
		pass->metric->expand(layer_extent(pass->layer), pass->margin);

	return box_expand(reached, box_longer_side(reached));
}

bool
gaps_need_strips(const Pass *pass, const EdgeSum *sum)
{
	return sum->count > edges_that_fit() && pass->metric->has_straight_edges &&
		   pass->layer->sound.tree.count > 4 * LEAST_STRIP_ROWS &&
		   box_magnitude(clearing_around(pass)) < DBL_MAX / 16;
}

static double
box_start(const GapStrips *strips, Box box)
{
	return strips->axis == AXIS_X ? box.xmin : box.ymin;
}

static double
box_end(const GapStrips *strips, Box box)
{
	return strips->axis == AXIS_X ? box.xmax : box.ymax;
}

static Row *
row_of(const GapStrips *strips, uint32 item)
{
	return strips->pass->layer->sound_rows[item];
}

static int
compare_starts(const void *a, const void *b, void *context)
{
	const double first =
		box_start(context, row_of(context, *(const uint32 *) a)->box);
	const double second =
		box_start(context, row_of(context, *(const uint32 *) b)->box);

	return (first > second) - (first < second);
}

static GapStrips
start_strips(Pass *pass, Host *host)
{
	const uint32 count = pass->layer->sound.tree.count;
	const Box extent = layer_extent(pass->layer);
	const Box reached = pass->metric->expand(extent, pass->margin);
	double longest = 0;
	GapStrips strips = {
		.pass = pass,
		.axis = extent.xmax - extent.xmin >= extent.ymax - extent.ymin
					? AXIS_X
					: AXIS_Y,
		.margin =
			greater(reached.xmax - extent.xmax, reached.ymax - extent.ymax),
		.is_wanted = host_allocate_zeros(host, count * sizeof(bool))};

	for (uint32 item = 0; item < count; item++)
	{
		const Row *row = row_of(&strips, item);

		if (!row_is_of(row, pass->rule.dimensions))
			continue;
		*ARRAY_PUSH(host, strips.order) = item;
		longest = greater(longest, box_longer_side(row->box));
	}

	/* A snap at one end of an edge moves the crossings all along it. */
	if (pass->snap > 0)
		strips.margin += longest;
	ARRAY_SORT(host, strips.order, compare_starts, &strips);
	return strips;
}

static void
add_row(const GapStrips *strips, EdgeSum *sum, uint32 item)
{
	Layer *layer = strips->pass->layer;

	scratch_reset(layer->scratch);
	edge_sum_add(sum, layer_shape(layer, row_of(strips, item))->prepared);
}

static void
add_wall_or_frame(const GapStrips *strips, EdgeSum *sum, double front)
{
	Pass *pass = strips->pass;
	const Box clearing = clearing_around(pass);
	Box shell = box_expand(clearing, box_longer_side(clearing));

	if (pass->snap == 0)
		*(strips->axis == AXIS_X ? &shell.xmin : &shell.ymin) = front;
	edge_sum_add(sum, prepare_stored(
						  pass->host,
						  derive_box(pass->host, pass->srid, shell,
									 pass->snap > 0 ? clearing : EMPTY_BOX)));
}

/* Sums the carried rows and some more, which join them.  Returns the front. */
static double
sum_strip(GapStrips *strips, Host *lasting, EdgeSum *sum)
{
	const size_t least_next = strips->next + LEAST_STRIP_ROWS;
	size_t limit;

	for (size_t i = 0; i < strips->carried.count; i++)
		add_row(strips, sum, strips->carried.items[i]);
	limit = Max(edges_that_fit(), LEAST_GROWTH * sum->count);
	for (; strips->next < strips->order.count; strips->next++)
	{
		const uint32 item = strips->order.items[strips->next];

		if (sum->count >= limit && strips->next >= least_next)
		{
			const double front = box_start(strips, row_of(strips, item)->box);

			add_wall_or_frame(strips, sum, front);
			return front;
		}
		add_row(strips, sum, item);
		*ARRAY_PUSH(lasting, strips->carried) = item;
	}
	return INFINITY;
}

static void
want_rows_around(GapStrips *strips, const Element *face)
{
	const Vertex *ring = (const Vertex *) face->ordinates;

	for (uint32 i = 0; i < face->count; ring += face->ring_sizes[i++])
	{
		for (uint32 j = 1; j < face->ring_sizes[i]; j++)
		{
			BoxSearch search;
			uint32 item;

			CHECK_FOR_INTERRUPTS();
			boxtree_search(&strips->pass->layer->sound.tree,
						   window_around(box_of_segment(ring[j - 1], ring[j]),
										 strips->margin),
						   &search);
			while (boxtree_next(&search, &item))
				strips->is_wanted[item] = true;
		}
	}
}

/*
 * Keeps the faces that end between the two fronts, and the rows still needed.
 */
static void
pass_front(GapStrips *strips, StoredShapeList *faces, double former,
		   double front)
{
	size_t kept = 0;

	for (size_t i = 0; i < strips->carried.count; i++)
		strips->is_wanted[strips->carried.items[i]] = false;
	for (size_t i = 0; i < faces->count; i++)
	{
		const Shape shape = stored_shape_view(faces->items[i]);
		const double end =
			box_end(strips, box_of_shape(&shape)) + strips->margin;
		ShapeCursor cursor = shape_walk(&shape);
		Element face;

		if (end >= front && shape_next(&cursor, &face))
			want_rows_around(strips, &face);
		else if (end >= former)
			faces->items[kept++] = faces->items[i];
	}
	faces->count = kept;

	kept = 0;
	for (size_t i = 0; i < strips->carried.count; i++)
	{
		const uint32 item = strips->carried.items[i];

		if (strips->is_wanted[item] ||
			box_end(strips, window_around(row_of(strips, item)->box,
										  2 * strips->margin)) >= front)
			strips->carried.items[kept++] = item;
	}
	strips->carried.count = kept;
}

void
trace_gaps_in_strips(Pass *pass, GapVisitor visit)
{
	ContextHost lasting = context_host(pass->context);
	ContextHost memory = context_host(AllocSetContextCreate(
		pass->context, "de9im strip", ALLOCSET_DEFAULT_SIZES));
	GapStrips strips = start_strips(pass, &lasting.host);
	double front = -INFINITY;

	progress_stage(pass->layer->progress, "tracing the gaps in",
				   pass->layer->name, strips.order.count);
	ereport(DEBUG1, (errmsg_internal("tracing the gaps in strips")));
	while (front < INFINITY)
	{
		const double former = front;
		AreaCover cover = {{&memory.host}};
		StoredShapeList faces;

		front = sum_strip(&strips, &lasting.host, &cover.edges);
		faces = pass->metric->cover_gaps(pass->host, &cover, pass->srid,
										 pass->snap);
		pass_front(&strips, &faces, former, front);
		visit(pass, faces, memory.context);
		pass->layer->progress->done = strips.next;
		MemoryContextReset(memory.context);
	}
}
