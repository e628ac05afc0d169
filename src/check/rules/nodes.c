/*
 * nodes.c
 *	  Rules on what meets at the ends of lines: dangles, those of them that
 *	  just miss a line, and pseudo-nodes.
 */
#include "postgres.h"

#include "valid/junction.h"
#include "valid/near_miss.h"
#include "metric/local_plane.h"
#include "check/rules/partner_search.h"
#include "check/rules/shared_ends.h"

static Junction
find_junction(Pass *pass, Vertex at, int limit)
{
	LocalPlane plane;
	Junction junction;
	PartnerSearch search;
	Row *row;

	plane_at(pass->host, pass->metric, pass->srid, at, pass->snap, &plane);
	junction = (Junction){plane_project_vertex(&plane, at), plane_snap(&plane),
						  limit};
	junction_add(pass->host, &junction, plane_project(&plane, pass->shape),
				 pass->row);
	search_partners(pass, box_of_vertex(at), &search);
	while (!junction_is_full(&junction) &&
		   (row = next_partner(&search)) != NULL)
		junction_add(pass->host, &junction,
					 plane_project(&plane, pass_partner(pass, row)), row);
	for (int i = 0; i < junction.end_count; i++)
		junction.ends[i].at =
			plane_unproject_vertex(&plane, junction.ends[i].at);
	return junction;
}

static Fault
fault_at(Pass *pass, Vertex at)
{
	return (Fault){.row = pass->row,
				   .location = derive_point(pass->host, pass->srid, at)};
}

static void
report_node(Pass *pass, Vertex at, Fault fault, const char *complaint)
{
	fault.message =
		psprintf("%s %s%s", row_name(pass->layer, pass->row), complaint,
				 left_out_caveat(pass->layer, box_of_vertex(at)));
	pass_report(pass, fault);
}

static void
check_dangle(Pass *pass, PointOrEndpoint end)
{
	Fault fault;
	const char *nearest;

	fault = fault_at(pass, end.at);
	nearest = note_nearest(pass, &fault,
						   prepare_any_stored(pass->host, fault.location));
	report_node(pass, end.at, fault,
				psprintf("has an end that touches no line%s", nearest));
}

static NearMiss
find_near_miss(Pass *pass, Vertex at)
{
	LocalPlane plane;
	NearMiss miss;
	PartnerSearch search;
	RowList partners = {0};
	Row *row;
	Radius snap;

	/* A chart must be right as far as the tolerance. */
	plane_at(pass->host, pass->metric, pass->srid, at,
			 pass->tolerance + pass->snap, &plane);
	snap = metric_radius(plane.metric,
						 greater(pass->snap, pass->metric->least_snap));
	miss = near_miss_start(pass->host, plane_project(&plane, pass->shape),
						   pass->row, plane_project_vertex(&plane, at),
						   metric_radius(plane.metric, pass->tolerance), snap);

	search_partners_in(
		pass, pass->metric->expand(box_of_vertex(at), pass->tolerance),
		&search);
	while ((row = next_partner(&search)) != NULL)
		*ARRAY_PUSH(pass->host, partners) = row;
	sort_rows(pass, &partners);
	for (size_t i = 0; i < partners.count; i++)
		near_miss_add(
			pass->host, &miss,
			plane_project(&plane, pass_partner(pass, partners.items[i])),
			partners.items[i]);
	return miss;
}

static void
report_near_miss(Pass *pass, Vertex at, MissedLine missed, const char *verb)
{
	Row *partner = missed.owner;
	Fault fault = fault_at(pass, at);

	fault.has_reach = true;
	fault.reach = missed.length;

	/* The report puts the nearest misses first. */
	fault.has_nearest = true;
	fault.nearest_distance = missed.length;
	fault.nearest_id =
		partner->key_is_null ? NULL : row_id(pass->layer, partner);
	if (partner != pass->row)
	{
		fault.other_row = partner;
		fault.matrix =
			pass_matrix(pass, pass->shape, pass_partner(pass, partner));
	}
	report_node(pass, at, fault,
				psprintf("%s %s by %.3g", verb,
						 partner == pass->row ? "another of its parts"
											  : row_name(pass->layer, partner),
						 missed.length));
}

static void
check_overshoot(Pass *pass, PointOrEndpoint end)
{
	NearMiss miss;

	miss = find_near_miss(pass, end.at);
	if (miss.overshoot.owner != NULL)
		report_near_miss(pass, end.at, miss.overshoot, "overshoots");
}

static void
check_undershoot(Pass *pass, PointOrEndpoint end)
{
	NearMiss miss;

	miss = find_near_miss(pass, end.at);
	if (miss.overshoot.owner == NULL && miss.undershoot.owner != NULL)
		report_near_miss(pass, end.at, miss.undershoot, "undershoots");
}

/* Both ends find the node, and only the first by key reports it. */
static void
check_pseudo_node(Pass *pass, PointOrEndpoint end)
{
	const Junction junction = find_junction(pass, end.at, 3);
	const LineEnd *ends = junction.ends;
	Row *partner = ends[1].owner;
	Fault fault;

	if (junction.degree != 2 || junction.end_count != 2 ||
		ends[0].owner != pass->row)
		return;
	if (partner == pass->row)
	{
		/* A closed line must start somewhere, so it passes. */
		if (ends[0].line != ends[1].line &&
			vertex_equal(end.at,
						 ends[vertex_compare(ends[0].at, ends[1].at) > 0].at))
			report_node(pass, end.at, fault_at(pass, end.at),
						"has two parts that meet at a pseudo-node");
	}
	else if (vertex_equal(end.at, ends[0].at) &&
			 (row_precedes(pass->layer, pass->row, partner) ||
			  !is_mutual(pass, partner)))
	{
		fault = fault_at(pass, end.at);
		fault.other_row = partner;
		fault.matrix =
			pass_matrix(pass, pass->shape, pass_partner(pass, partner));
		report_node(pass, end.at, fault,
					psprintf("meets %s at a pseudo-node",
							 row_name(pass->layer, partner)));
	}
}

static bool
is_dangle(Pass *pass, PointOrEndpoint end, SharedEnds *shared)
{
	return end.ends == 1 && !end_is_shared(shared, end.at) &&
		   find_junction(pass, end.at, 0).lines <= 1;
}

static void
check_ends(Pass *pass, void (*check_end)(Pass *pass, PointOrEndpoint end),
		   bool only_dangles)
{
	SharedEnds *shared = only_dangles ? shared_ends_start(pass) : NULL;

	for (skip_joined_rows(shared); pass_next(pass); skip_joined_rows(shared))
	{
		for (uint32 i = 0; i < pass->shape->point_count; i++)
		{
			const PointOrEndpoint end = pass->shape->points[i];

			pass->host->poll(pass->host);
			if (end.ends > 0 &&
				(!only_dangles || is_dangle(pass, end, shared)))
				check_end(pass, end);
		}
	}
}

void
check_dangles(Pass *pass)
{
	check_ends(pass, check_dangle, true);
}

void
check_overshoots(Pass *pass)
{
	check_ends(pass, check_overshoot, true);
}

void
check_undershoots(Pass *pass)
{
	check_ends(pass, check_undershoot, true);
}

void
check_pseudo_nodes(Pass *pass)
{
	check_ends(pass, check_pseudo_node, false);
}
