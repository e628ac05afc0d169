/*
 * segment_bsp.c
 *	  A binary space partition of a shape's segments by their own lines: the
 *	  autopartition of Paterson and Yao, but with no segment cut.
 *
 * Segments that cross the dividing line go to a third child, as in an interval
 * tree.  Where segments are short beside their node, boxes work well, and the
 * node is split by midpoints as in a k-d tree.  A segment may cross the lines
 * of many others beyond their ends, so each node has an oriented box too.
 */
#include "prepared/segment_bsp.h"

#include "prepared/distance.h"
#include "geometry/orientation.h"

#define LEAF_SEGMENTS 16
#define SAMPLE_SIZE 16
#define SPLIT_TRIALS 8

/* A segment is long if it spans this share of its node's box. */
#define LONG_SHARE 0.125

typedef enum SplitKind
{
	SPLIT_BY_LINE,
	SPLIT_BY_LONGER_AXIS,
	SPLIT_BY_SHORTER_AXIS,
	SPLIT_KINDS
} SplitKind;

typedef struct Split
{
	SplitKind kind;
	const Vertex *pivot; /* a segment */
	Axis axis;
} Split;

typedef struct BspBuilder
{
	Host *host;
	BspSegment *segments;
	ARRAY(BspNode) nodes;
} BspBuilder;

static inline double
midpoint_along(Axis axis, const Vertex ends[2])
{
	return axis == AXIS_X ? ends[0].x / 2 + ends[1].x / 2
						  : ends[0].y / 2 + ends[1].y / 2;
}

/* 1 or -1; or 0 for a segment that is on both sides, or neither. */
static inline int
side_of(const Split *split, const Vertex ends[2])
{
	double difference;

	if (split->kind == SPLIT_BY_LINE)
		difference = orient(split->pivot[0], split->pivot[1], ends[0]) +
					 orient(split->pivot[0], split->pivot[1], ends[1]);
	else
		difference = midpoint_along(split->axis, ends) -
					 midpoint_along(split->axis, split->pivot);
	return (difference > 0) - (difference < 0);
}

/* Steps by the golden ratio, which keeps clear of the input's own periods. */
static const Vertex *
sample_segment(const BspBuilder *builder, const BspNode *node, uint32_t number)
{
	const uint32_t fraction = number * 0x9E3779B9U;

	return builder
		->segments[node->first + ((uint64_t) fraction * node->count >> 32)]
		.ends;
}

/* How many of a sample are left for a search of the split's fuller side. */
static int
split_cost(const BspBuilder *builder, const BspNode *node, const Split *split)
{
	int counts[3] = {0};

	for (uint32_t i = 0; i < SAMPLE_SIZE; i++)
		counts[1 + side_of(split, sample_segment(builder, node, i))]++;
	return SAMPLE_SIZE - (counts[0] < counts[2] ? counts[0] : counts[2]);
}

static double
half_perimeter(Box box)
{
	return (box.xmax - box.xmin) + (box.ymax - box.ymin);
}

/* False if no split seems to spare a search even a few segments. */
static bool
choose_split(const BspBuilder *builder, const BspNode *node, Split *best)
{
	const Box box = node->box;
	const bool is_wide = box.xmax - box.xmin >= box.ymax - box.ymin;
	const int useless = SAMPLE_SIZE * 7 / 8;
	int least = useless;

	for (SplitKind kind = 0; kind < SPLIT_KINDS && least == useless; kind++)
	{
		const Axis axis =
			is_wide == (kind == SPLIT_BY_LONGER_AXIS) ? AXIS_X : AXIS_Y;

		for (uint32_t i = 0; i < SPLIT_TRIALS && least > SAMPLE_SIZE * 5 / 8;
			 i++)
		{
			const Vertex *pivot = sample_segment(builder, node, i + 1);
			const Split split = {kind, pivot, axis};
			int cost;

			if (kind == SPLIT_BY_LINE &&
				half_perimeter(box_of_segment(pivot[0], pivot[1])) <
					LONG_SHARE * half_perimeter(box))
				continue;
			cost = split_cost(builder, node, &split);
			if (cost < least)
			{
				least = cost;
				*best = split;
			}
		}
	}
	return least < useless;
}

/*
 * Dijkstra's three-way partition, into sides -1, 0 and 1, between the bounds.
 * False if one side is so full that the tree could grow deep.
 */
static bool
partition(BspBuilder *builder, const Split *split, uint32_t bounds[4])
{
	BspSegment *segments = builder->segments;
	const uint32_t most = (uint32_t) ((bounds[3] - bounds[0]) * 0.95);

	bounds[1] = bounds[0];
	bounds[2] = bounds[3];
	for (uint32_t i = bounds[0]; i < bounds[2];)
	{
		const BspSegment segment = segments[i];
		const int side = side_of(split, segment.ends);
		const uint32_t place = side < 0	  ? bounds[1]++
							   : side > 0 ? --bounds[2]
										  : i;

		host_poll_at(builder->host, bounds[2] - i);
		segments[i] = segments[place];
		segments[place] = segment;
		i += side <= 0;
	}
	return bounds[1] - bounds[0] <= most && bounds[2] - bounds[1] <= most &&
		   bounds[3] - bounds[2] <= most;
}

static void
bound_node(BspNode *node, const BspSegment *segments)
{
	const Vertex *longest = segments[0].ends;
	double greatest = 0;

	node->box = EMPTY_BOX;
	for (uint32_t i = 0; i < node->count; i++)
	{
		const Box box =
			box_of_segment(segments[i].ends[0], segments[i].ends[1]);

		node->box = box_union(node->box, box);
		if (half_perimeter(box) > greatest)
		{
			greatest = half_perimeter(box);
			longest = segments[i].ends;
		}
	}
	node->strip = oriented_box_along(longest, node->box);
	for (uint32_t i = 0; i < node->count; i++)
	{
		oriented_box_add(&node->strip, segments[i].ends[0]);
		oriented_box_add(&node->strip, segments[i].ends[1]);
	}
}

static void add_subtree(BspBuilder *builder, BspNode node);

static void
add_children(BspBuilder *builder, uint32_t number)
{
	const BspNode node = builder->nodes.items[number];
	uint32_t bounds[4] = {[0] = node.first, [3] = node.first + node.count};
	const Vertex *line = NULL;
	Split split;

	if (!choose_split(builder, &node, &split) ||
		!partition(builder, &split, bounds))
		bounds[1] = bounds[2] = node.first + node.count / 2;
	else if (split.kind == SPLIT_BY_LINE)
		line = split.pivot;

	for (int i = 0; i < 3; i++)
	{
		if (bounds[i] < bounds[i + 1])
			add_subtree(builder,
						(BspNode){.line = line,
								  .side = line != NULL ? i - 1 : 0,
								  .parent = number,
								  .first = bounds[i],
								  .count = bounds[i + 1] - bounds[i]});
	}
}

static void
add_subtree(BspBuilder *builder, BspNode node)
{
	const uint32_t number = (uint32_t) builder->nodes.count;

	host_poll_at(builder->host, number);
	bound_node(&node, &builder->segments[node.first]);
	*ARRAY_PUSH(builder->host, builder->nodes) = node;
	if (node.count > LEAF_SEGMENTS)
		add_children(builder, number);
	builder->nodes.items[number].after = (uint32_t) builder->nodes.count;
}

/* The shape outlives an interruption, so it gets only a finished tree. */
static void
keep_tree(const BspBuilder *builder, Prepared *shape)
{
	const size_t nodes_size = builder->nodes.count * sizeof(BspNode);
	const size_t segments_size =
		builder->nodes.items[0].count * sizeof(BspSegment);
	const size_t size = sizeof(SegmentBsp) + nodes_size + segments_size;
	SegmentBsp *bsp = host_allocate(shape->host, size);

	bsp->node_count = (uint32_t) builder->nodes.count;
	memcpy(bsp->nodes, builder->nodes.items, nodes_size);
	bsp->segments =
		memcpy(&bsp->nodes[bsp->node_count], builder->segments, segments_size);
	shape->bsp = bsp;
	shape->size += size;
}

void
bsp_build(Host *host, Prepared *shape)
{
	BspBuilder builder = {
		host, host_allocate(host, (size_t) shape->tree.count * RUN_SEGMENTS *
									  sizeof(BspSegment))};
	uint32_t count = 0;

	for (uint32_t item = 0; item < shape->tree.count; item++)
	{
		const Run *run = &shape->runs[item];

		host_poll_at(host, item);
		for (uint32_t i = 0; i < run->segments; i++)
			builder.segments[count++] = (BspSegment){&run->vertices[i], item};
	}
	add_subtree(&builder, (BspNode){.count = count});
	keep_tree(&builder, shape);
	host_release(host, builder.nodes.items);
	host_release(host, builder.segments);
}

BspSearch
bsp_search(const SegmentBsp *bsp, Vertex from, Vertex to, double distance)
{
	return (BspSearch){bsp,
					   {from, to},
					   distance,
					   box_expand(box_of_segment(from, to), distance)};
}

/*
 * True only if the vertex is farther than the distance from the node's side of
 * its line.  The error bound is that of cross_sign, doubled.
 */
static inline bool
is_beyond_line(const BspNode *node, Vertex vertex, double distance)
{
	const Vertex *line = node->line;
	const Vertex along = {line[1].x - line[0].x, line[1].y - line[0].y};
	const double left = along.x * (vertex.y - line[0].y);
	const double right = along.y * (vertex.x - line[0].x);
	const double margin = (fabs(along.x) + fabs(along.y)) * distance;

	return node->side * (right - left) >
		   margin + 0x1p-50 * (fabs(left) + fabs(right) + margin) + DBL_MIN;
}

const BspNode *
bsp_next_node(BspSearch *search)
{
	while (search->node < search->bsp->node_count)
	{
		const BspNode *node = &search->bsp->nodes[search->node];

		if (box_intersects(node->box, search->window) &&
			!(node->side != 0 &&
			  is_beyond_line(node, search->ends[0], search->distance) &&
			  is_beyond_line(node, search->ends[1], search->distance)) &&
			!oriented_box_misses(&node->strip, search->ends, search->distance))
		{
			search->node++;
			return node;
		}
		search->node = node->after;
	}
	return NULL;
}

const BspSegment *
bsp_next(BspSearch *search)
{
	for (;;)
	{
		const BspNode *node;

		while (search->next < search->end)
		{
			const BspSegment *segment = &search->bsp->segments[search->next++];

			if (box_intersects(
					search->window,
					box_of_segment(segment->ends[0], segment->ends[1])))
				return segment;
		}
		node = bsp_next_node(search);
		if (node == NULL)
			return NULL;
		if (node->count <= LEAF_SEGMENTS)
		{
			search->next = node->first;
			search->end = node->first + node->count;
		}
	}
}
