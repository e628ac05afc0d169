/*
 * coverage.c
 *	  The repair of a damaged coverage keeps its six contracts.
 */
#include <stdio.h>
#include <stdlib.h>

#include "oracle/oracle.h"
#include "support/cadastres.h"
#include "support/check.h"

typedef struct Trial
{
	const Survey *survey;
	const Outcome *outcome;
	int row;
} Trial;

static bool
figures_equal(const Figure *a, const Figure *b)
{
	if (a->kind != b->kind || a->count != b->count)
		return false;
	for (size_t i = 0; i < a->count; i++)
	{
		if (figure_is_leaf(a)
				? !position_equal(a->positions[i], b->positions[i])
				: !figures_equal(a->parts[i], b->parts[i]))
			return false;
	}
	return true;
}

static bool
lacks_edge(const Figure *ring, const void *context)
{
	const Position *ends = context;

	for (size_t i = 1; i < ring->count; i++)
	{
		if (position_equal(ring->positions[i - 1], ends[1]) &&
			position_equal(ring->positions[i], ends[0]))
			return false;
	}
	return true;
}

/* All rings have their row on the left, so a shared edge runs both ways. */
static bool
is_shared(const Cadastre *cadastre, const Position ends[2])
{
	for (int i = 0; i < cadastre->count; i++)
	{
		if (!every_ring(cadastre->parcels[i].figure, lacks_edge, ends))
			return true;
	}
	return false;
}

static bool
is_near(const Figure *figure, Position at, double distance)
{
	return distance_to_outline(figure, (Spot){at.x, at.y}) <= distance;
}

/* A notch at the border is no crack until it is ten times as deep as wide. */
static bool
is_closed_up(const Figure *ring, const void *context)
{
	const Trial *trial = context;
	const double margin = 25 * trial->survey->shift + 1e-8;

	for (size_t i = 1; i < ring->count; i++)
	{
		const Position *ends = &ring->positions[i - 1];
		const Position middle = {(ends[0].x + ends[1].x) / 2,
								 (ends[0].y + ends[1].y) / 2};

		if (!is_near(trial->survey->border, middle, margin) &&
			!is_shared(&trial->outcome->after, ends))
			return false;
	}
	return true;
}

static bool
has_roles(const Cadastre *layer)
{
	for (int i = 0; i < layer->count; i++)
	{
		if (layer->parcels[i].role != ROLE_FREE)
			return true;
	}
	return false;
}

static bool
has_priorities(const Cadastre *layer)
{
	for (int i = 0; i < layer->count; i++)
	{
		if (layer->parcels[i].priority > 0)
			return true;
	}
	return false;
}

/* Nothing that the contracts allow for stands in the way of a clean result. */
static bool
is_repairable(const Survey *survey)
{
	for (int i = 0; i < survey->truth.count; i++)
	{
		if (survey->damage[i] > DAMAGE_SLIVERS ||
			!oracle_is_valid(survey->layer.parcels[i].figure))
			return false;
	}
	return survey->layer.rules == ALL_AREA_RULES &&
		   !has_roles(&survey->layer) &&
		   !(survey->has_thin_cells && survey->layer.has_only_polygons);
}

static const char *
find_fault_left(const Survey *survey, const Outcome *outcome)
{
	if (!is_repairable(survey))
		return NULL;
	if (outcome->left > 0)
		return "a fault is left";
	for (int i = 0; i < survey->layer.count; i++)
	{
		if (!every_ring(outcome->after.parcels[i].figure, is_closed_up,
						&(Trial){survey, outcome}))
			return "an inner edge is not shared";
	}
	return NULL;
}

static bool
is_near_damage(const Survey *survey, Position at, double distance)
{
	for (int i = 0; i < survey->layer.count; i++)
	{
		if ((i >= survey->truth.count || survey->damage[i] != DAMAGE_NONE) &&
			distance_to_figure(survey->layer.parcels[i].figure,
							   (Spot){at.x, at.y}) <= distance)
			return true;
	}
	return false;
}

/* Whether the ring has the old row's far vertices, in their order. */
static bool
lacks_far_vertex(const Figure *ring, const void *context)
{
	const Trial *trial = context;
	const Figure *old =
		trial->survey->layer.parcels[trial->row].figure->parts[0];
	size_t next = 0;

	for (size_t i = 0; i + 1 < old->count; i++)
	{
		if (is_near_damage(trial->survey, old->positions[i], 4))
			continue;
		while (next < ring->count &&
			   !position_equal(ring->positions[next], old->positions[i]))
			next++;
		if (next == ring->count)
			return true;
	}
	return false;
}

static bool
meets_damage(const Survey *survey, int row)
{
	const Figure *old = survey->layer.parcels[row].figure->parts[0];

	for (size_t i = 0; i < old->count; i++)
	{
		if (is_near_damage(survey, old->positions[i], 4))
			return true;
	}
	return false;
}

static const char *
find_far_change(const Survey *survey, const Outcome *outcome)
{
	for (int i = 0; i < survey->layer.count && !survey->has_thin_cells; i++)
	{
		if (!outcome->is_changed[i])
			continue;
		if (!meets_damage(survey, i))
			return "a row far from any fault changed";
		if (every_ring(outcome->after.parcels[i].figure, lacks_far_vertex,
					   &(Trial){survey, outcome, i}))
			return "a vertex far from any fault changed";
	}
	return NULL;
}

/* Whether it is shaken, and all eight cells around it are sound. */
static bool
is_alone_at_fault(const Survey *survey, int cell)
{
	const int columns = survey->columns;

	if (cell % columns == 0 || cell % columns == columns - 1 ||
		cell < columns || cell + columns >= survey->truth.count)
		return false;
	for (int i = 0; i < survey->truth.count; i++)
	{
		if (survey->damage[i] != (i == cell ? DAMAGE_SHAKEN : DAMAGE_NONE) &&
			abs(i % columns - cell % columns) <= 1 &&
			abs(i / columns - cell / columns) <= 1)
			return false;
	}
	return true;
}

static bool
lies_in(const Figure *ring, const void *figure)
{
	for (size_t i = 0; i < ring->count; i++)
	{
		if (distance_to_figure(figure, (Spot){ring->positions[i].x,
											  ring->positions[i].y}) > 1e-9)
			return false;
	}
	return true;
}

static const char *
find_wrong_yield(const Survey *survey, const Outcome *outcome)
{
	const Cadastre *layer = &survey->layer;

	for (int i = 0; i < layer->count && !has_roles(layer); i++)
	{
		const Figure *old = layer->parcels[i].figure;
		const Figure *new = outcome->after.parcels[i].figure;
		bool is_supreme = oracle_is_valid(old);

		if (i < survey->truth.count && is_repairable(survey) &&
			!has_priorities(layer) && !survey->has_thin_cells &&
			survey->shift > 1e-7 && is_alone_at_fault(survey, i) &&
			!figures_equal(new, survey->truth.parcels[i].figure))
			return "a row that is off did not move to its neighbours' vertices";
		for (int k = 0; k < layer->count && is_supreme; k++)
			is_supreme =
				k == i ||
				layer->parcels[k].priority < layer->parcels[i].priority ||
				!figures_overlap(old, layer->parcels[k].figure);
		if (is_supreme && !every_ring(old, lies_in, new))
			return "a row lost ground, though it outranks all that it overlaps";
	}
	return NULL;
}

static Cadastre
reversed(Cadastre cadastre)
{
	for (int i = 0; i < cadastre.count / 2; i++)
	{
		const Parcel swapped = cadastre.parcels[i];

		cadastre.parcels[i] = cadastre.parcels[cadastre.count - 1 - i];
		cadastre.parcels[cadastre.count - 1 - i] = swapped;
	}
	return cadastre;
}

/* Keys break ties, so the order is tried only where no rows are alike. */
static const char *
find_unrepeatable(const Survey *survey, const Outcome *outcome)
{
	const Cadastre backward = reversed(survey->layer);
	Outcome second = repair_cadastre(&outcome->after);
	Outcome reordered = repair_cadastre(&backward);
	const char *broken =
		second.changed_count > 0 ? "a second repair changed a row" : NULL;

	for (int i = 0; i < backward.count && !survey->is_regular; i++)
	{
		if (!figures_equal(
				reordered.after.parcels[backward.count - 1 - i].figure,
				outcome->after.parcels[i].figure))
			broken = "the order of the rows matters";
	}
	cadastre_free(&second.after);
	cadastre_free(&reordered.after);
	return broken;
}

static bool
trial(Random *random)
{
	const char *(*const contracts[])(const Survey *, const Outcome *) = {
		find_fault_left, find_far_change, find_wrong_yield, find_unrepeatable};
	Survey survey = survey_new(random);
	Outcome outcome = repair_cadastre(&survey.layer);
	const char *broken = find_unsafe_change(&survey.layer, &outcome);

	for (int i = 0; i < lengthof(contracts) && broken == NULL; i++)
		broken = contracts[i](&survey, &outcome);
	if (broken != NULL)
	{
		printf("%s, with a shift of %g in\n", broken, survey.shift);
		cadastre_print(&survey.layer);
	}
	cadastre_free(&outcome.after);
	survey_free(&survey);
	return broken == NULL;
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 100, trial);
}
