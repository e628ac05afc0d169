/*
 * network_search.c
 *	  Searches among the rows of a network under repair.
 */
#include "repair/network.h"

#include "geometry/orientation.h"
#include "valid/junction.h"

static int
compare_rows(const void *a, const void *b, void *context)
{
	const LineRow *first = *(LineRow *const *) a;
	const LineRow *second = *(LineRow *const *) b;

	return (first > second) - (first < second);
}

LineRowList
network_rows_near(LineNetwork *network, Box box)
{
	LineRowList rows = {0};
	ItemSearch search;
	uint32_t item;

	/* The index has the boxes that the rows began with. */
	row_index_search(&network->index, network_window(network, box),
					 row_index_all(&network->index), &search);
	for (size_t step = 0; row_index_next(&search, &item); step++)
	{
		host_poll_at(network->host, step);
		if (box_intersects(network->indexed[item]->lines->box, box))
			*ARRAY_PUSH(network->host, rows) = network->indexed[item];
	}
	ARRAY_SORT(network->host, rows, compare_rows, NULL);
	return rows;
}

int
network_lines_at(LineNetwork *network, Vertex at)
{
	const LineRowList rows = network_rows_near(network, box_of_vertex(at));
	Junction junction = {at};

	for (size_t i = 0; i < rows.count; i++)
	{
		if (takes_part(rows.items[i]))
			junction_add(network->host, &junction, rows.items[i]->lines, NULL);
	}
	host_release(network->host, rows.items);
	return junction.lines;
}

/* Whether a vertex that is on the segment is neither of its ends. */
static bool
is_inside(const Vertex ends[2], Vertex vertex)
{
	return !vertex_equal(vertex, ends[0]) && !vertex_equal(vertex, ends[1]);
}

static bool
is_in_the_way(const Vertex ends[2], const Vertex other[2])
{
	const Intersection intersection = segments_intersect(ends, other);
	Vertex common[2];

	if (intersection == 0 || intersection == INTERSECT_CROSSING)
		return false;
	segments_common(ends, other, intersection, common);
	return !vertex_equal(common[0], common[1]) || is_inside(ends, common[0]);
}

bool
network_has_room(LineNetwork *network, Vertex from, Vertex to,
				 Segment replaced)
{
	const Vertex ends[2] = {from, to};
	const Box box = box_of_segment(from, to);
	const LineRowList rows = network_rows_near(network, box);
	bool has_room = !vertex_equal(from, to);

	for (size_t i = 0; i < rows.count && has_room; i++)
	{
		SegmentSearch search;
		Segment segment;

		segment_search(rows.items[i]->lines, box, &search);
		for (size_t step = 0; has_room && segment_next(&search, &segment);
			 step++)
		{
			host_poll_at(network->host, step);
			has_room = segment.ends == replaced.ends ||
					   !is_in_the_way(ends, segment.ends);
		}
	}
	host_release(network->host, rows.items);
	return has_room;
}

void
network_list_junctions(LineNetwork *network, Segment segment,
					   LineEditList *edits)
{
	const Vertex *ends = segment.ends;
	const Box box = box_of_segment(ends[0], ends[1]);
	const LineRowList rows = network_rows_near(network, box);

	for (size_t i = 0; i < rows.count; i++)
	{
		SegmentSearch search;
		Segment other;

		segment_search(rows.items[i]->lines, box, &search);
		for (size_t step = 0; segment_next(&search, &other); step++)
		{
			host_poll_at(network->host, step);

			/* Any other segment's start is the end of the one before. */
			for (int k = !segment_is_first(other); k < 2; k++)
			{
				const Vertex at = other.ends[k];

				if (box_covers_vertex(box, at) && is_inside(ends, at) &&
					orient(ends[0], ends[1], at) == 0)
					*ARRAY_PUSH(network->host, *edits) =
						(LineEdit){EDIT_INSERT, segment, at};
			}
		}
	}
	host_release(network->host, rows.items);
}

bool
network_passes_dangle(LineNetwork *network, Vertex from, Vertex to,
					  Vertex own_end, const Vertex old[2])
{
	const Box window = network_window(network, box_of_segment(from, to));
	const LineRowList rows = network_rows_near(network, window);
	bool passes = false;

	for (size_t i = 0; i < rows.count && !passes; i++)
	{
		const Prepared *lines = rows.items[i]->lines;

		for (const PointOrEndpoint *end =
				 prepared_points_from(lines, window.xmin);
			 !passes && end < lines->points + lines->point_count &&
			 end->at.x <= window.xmax;
			 end++)
		{
			network->host->poll(network->host);
			passes =
				end->ends == 1 && !vertex_equal(end->at, own_end) &&
				!vertex_equal(end->at, from) && !vertex_equal(end->at, to) &&
				segment_within_radius(from, to, end->at, network->max_move) &&
				(old == NULL || !segment_within_radius(old[0], old[1], end->at,
													   network->max_move)) &&
				network_lines_at(network, end->at) == 1;
		}
	}
	host_release(network->host, rows.items);
	return passes;
}
