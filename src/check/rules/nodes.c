/*
 * nodes.c
 *	  Rules on what meets at the ends of lines: dangles and pseudo-nodes.
 */
#include "postgres.h"

#include "relate/orientation.h"
#include "check/rules/pass.h"

/* A piece of line that leaves a node. */
typedef struct Arm
{
	Row *row;
	uint32 line; /* its number in the row */
} Arm;

/* A line that ends at a node gives it one arm; one that passes, two. */
typedef struct Junction
{
	int count;
	Arm arms[2];
} Junction;

static void
add_arms(Junction *junction, Row *row, const Prepared *shape, Vertex at,
		 int enough)
{
	SegmentSearch search;
	Segment segment;

	segment_search(shape, box_of_vertex(at), &search);
	while (junction->count < enough && segment_next(&search, &segment))
	{
		const bool at_end = vertex_equal(at, segment.ends[0]) ||
							vertex_equal(at, segment.ends[1]);

		if (!at_end && orient(segment.ends[0], segment.ends[1], at) != 0)
			continue;
		if (junction->count < (int) lengthof(junction->arms))
			junction->arms[junction->count] =
				(Arm){row, segment.chain->element};
		junction->count += at_end ? 1 : 2;
	}
}

/* The first arm is the current row's.  Stops counting at enough. */
static Junction
find_junction(Pass *pass, Vertex at, int enough)
{
	Junction junction = {0};
	RowSearch search;
	Row *row;

	add_arms(&junction, pass->row, pass->shape, at, enough);
	row_search(pass->layer, (RowQuery){LINES, .box = box_of_vertex(at)},
			   &search);
	while (junction.count < enough && (row = row_next(&search)) != NULL)
	{
		if (row != pass->row)
			add_arms(&junction, row, pass_partner(pass, row), at, enough);
	}
	return junction;
}

static void
report_node(Pass *pass, Vertex at, Fault fault, const char *complaint)
{
	fault.row = pass->row;
	fault.location = derive_point(pass->host, pass->srid, at);
	fault.message =
		psprintf("%s %s%s", row_name(pass->layer, pass->row), complaint,
				 left_out_caveat(pass->layer, box_of_vertex(at)));
	pass_report(pass, fault);
}

static void
check_dangle(Pass *pass, Vertex at)
{
	if (find_junction(pass, at, 2).count == 1)
		report_node(pass, at, (Fault){0}, "has an end that touches no line");
}

static void
check_pseudo_node(Pass *pass, Vertex at)
{
	const Junction junction = find_junction(pass, at, 3);
	Row *partner = junction.arms[1].row;

	if (junction.count != 2)
		return;
	if (partner == pass->row)
	{
		/* A closed line cannot do without its node. */
		if (junction.arms[0].line != junction.arms[1].line)
			report_node(pass, at, (Fault){0},
						"has two parts that meet at a pseudo-node");
	}
	else if (row_precedes(pass->layer, pass->row, partner))
		report_node(
			pass, at,
			(Fault){.other_row = partner,
					.matrix = relate_matrix(pass->host, pass->shape,
											pass_partner(pass, partner),
											BOUNDARY_ENDPOINT)},
			psprintf("meets %s at a pseudo-node",
					 row_name(pass->layer, partner)));
}

static void
check_ends(Pass *pass, void (*check_end)(Pass *pass, Vertex at))
{
	while (pass_next(pass))
	{
		for (uint32 i = 0; i < pass->shape->point_count; i++)
		{
			const PointOrEndpoint mark = pass->shape->points[i];

			pass->host->poll(pass->host);
			if (mark.ends > 0)
				check_end(pass, mark.at);
		}
	}
}

void
check_dangles(Pass *pass)
{
	check_ends(pass, check_dangle);
}

void
check_pseudo_nodes(Pass *pass)
{
	check_ends(pass, check_pseudo_node);
}
