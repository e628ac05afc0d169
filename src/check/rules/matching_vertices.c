/*
 * matching_vertices.c
 *	  The rule that neighbours have the same vertices where they meet.
 */
#include "postgres.h"

#include "valid/unmatched_vertex.h"
#include "metric/local_plane.h"
#include "check/rules/partner_search.h"

/* Chords, and the bends in a chart of the whole sphere, end at no vertex. */
static Outline
outline_of(Pass *pass, LocalPlane *plane, Row *row)
{
	const CachedShape *cached = layer_shape(pass->layer, row);
	const bool has_other_ends = (plane->is_chart && !plane->chart.clips) ||
								(cached->prepared->linear_twin.bytes != NULL &&
								 !shape_is_linear(&cached->shape));

	return (Outline){
		plane_project(plane, cached->prepared),
		has_other_ends ? plane_project(plane, layer_vertices(pass->layer, row))
					   : NULL};
}

/* The chart is centred on the smaller row, whichever found the other. */
static StoredShape
locate_unmatched(Pass *pass, Row *partner)
{
	Prepared *other = pass_partner(pass, partner);
	const double excess =
		box_longer_side(pass->row->box) - box_longer_side(partner->box);
	const bool around_other =
		excess != 0 ? excess > 0
					: row_precedes(pass->layer, partner, pass->row);
	LocalPlane plane;

	plane_around(pass->host, pass->metric, around_other ? other : pass->shape,
				 pass->snap, &plane);
	return plane_unproject(
		&plane, find_unmatched_vertices(
					pass->host, outline_of(pass, &plane, pass->row),
					outline_of(pass, &plane, partner), plane_snap(&plane)));
}

static void
check_pair(Pass *pass, Row *partner)
{
	Prepared *other = pass_partner(pass, partner);
	Fault fault = {pass->row, partner,
				   .location = locate_unmatched(pass, partner)};

	if (fault.location.bytes == NULL)
		return;
	fault.matrix = pass_matrix(pass, pass->shape, other);
	if (row_precedes(pass->layer, partner, pass->row) &&
		is_mutual(pass, partner))
		fault = (Fault){partner, pass->row, matrix_transpose(fault.matrix),
						fault.location};
	fault.message =
		psprintf("%s and %s meet where only one of them has a vertex",
				 row_name(pass->layer, fault.row),
				 row_id(pass->layer, fault.other_row));
	pass_report(pass, fault);
}

void
check_matching_vertices(Pass *pass)
{
	/* A chart adds bends, which would pass for vertices. */
	if (pass->metric->has_straight_edges)
		pass->contacts.ignored = IGNORE_MATCHED;
	while (pass_next(pass))
	{
		PartnerSearch search;
		Row *partner;

		search_partners(pass, pass->row->box, &search);
		while ((partner = next_partner(&search)) != NULL)
		{
			if (leads_pair(pass, &search, partner))
				check_pair(pass, partner);
		}
	}
}
