/*
 * rounds.c
 *	  Repairs a group of areas again, until a repair finds nothing to do.
 *
 * Where a fault is left, mending those around it can bring it within reach.
 * And closing a crack changes the cuts around its mouth, which can show
 * another.  A second call would then propose more, so that is done now.  Each
 * further round is held to the contracts as measured from the rows that were
 * given.
 */
#include "repair/weld.h"

#include "valid/make_valid.h"

#define MAX_ROUNDS 6

static bool
may_find_more(const RepairGroup *round)
{
	bool has_changes = false;
	bool leaves_faults = false;

	for (uint32_t i = 0; i < round->row_count; i++)
		has_changes |= round->rows[i].repaired.bytes != NULL;
	for (int i = 0; i < OBSTACLE_COUNT; i++)
		leaves_faults |= round->left[i] > 0;
	return has_changes && (leaves_faults || round->had_cracks);
}

static RepairGroup
next_round(const RepairGroup *group)
{
	RepairGroup round = *group;

	round.rows =
		host_allocate(group->host, group->row_count * sizeof(RepairRow));
	memset(round.left, 0, sizeof(round.left));
	round.had_cracks = false;
	for (uint32_t i = 0; i < group->row_count; i++)
	{
		const RepairRow *row = &group->rows[i];

		round.rows[i] = (RepairRow){row->repaired.bytes != NULL
										? stored_shape_view(row->repaired)
										: row->shape,
									row->role, row->priority};
	}
	return round;
}

static double
distance_from_given(const RepairGroup *group, const Shape *given,
					StoredShape repaired)
{
	Host *host = group->host;
	const StoredShape valid = make_valid(host, given);
	ShapeError error;
	Prepared *old = valid.bytes != NULL ? prepare_stored(host, valid)
										: prepare_shape(host, given, &error);
	const StoredShape difference =
		overlay_cells(host, old, prepare_stored(host, repaired), BOUNDARY_MOD2,
					  CELL_BIT(CELL_IE) | CELL_BIT(CELL_EI));

	return group->metric->reach(host, prepare_stored(host, difference), old);
}

bool
second_change_holds(const RepairGroup *group, const Shape *given,
					RepairRow *row, double lost_before, double lost_now)
{
	row->moved = distance_from_given(group, given, row->repaired);
	return row->moved <= group->max_move.length &&
		   !(lost_now > 0 && lost_before + lost_now > 0.5);
}

static bool
keeps_contracts(const RepairGroup *group, RepairGroup *round,
				const double *lost_before, const double *lost_now)
{
	for (uint32_t i = 0; i < group->row_count; i++)
	{
		RepairRow *row = &round->rows[i];

		group->host->poll(group->host);
		if (row->repaired.bytes != NULL &&
			group->rows[i].repaired.bytes != NULL &&
			!second_change_holds(group, &group->rows[i].shape, row,
								 lost_before[i], lost_now[i]))
			return false;
	}
	return true;
}

static void
repair_in_rounds(RepairGroup *group, double *lost_before)
{
	double *lost_now =
		host_allocate(group->host, group->row_count * sizeof(double));
	RepairGroup round;

	repair_once(group, lost_before);
	round = *group;
	for (int count = 1; count < MAX_ROUNDS && may_find_more(&round); count++)
	{
		round = next_round(group);
		repair_by_welding(&round, lost_now, repair_once);
		if (!keeps_contracts(group, &round, lost_before, lost_now))
			return;
		for (uint32_t i = 0; i < group->row_count; i++)
		{
			RepairRow *row = &group->rows[i];

			if (round.rows[i].repaired.bytes == NULL)
				continue;
			row->repaired = round.rows[i].repaired;
			row->moved = round.rows[i].moved;
			row->mended |= round.rows[i].mended;
			lost_before[i] += lost_now[i];
		}
		memcpy(group->left, round.left, sizeof(round.left));
	}
}

/* The first welds come before the rounds, which then have fewer rows. */
void
repair_coverage(RepairGroup *group)
{
	repair_by_welding(
		group, host_allocate(group->host, group->row_count * sizeof(double)),
		repair_in_rounds);
}
