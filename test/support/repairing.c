/*
 * repairing.c
 *	  Repairs a coverage of figures, and checks the contracts with the oracle.
 */
#include "support/repairing.h"

#include <stdio.h>
#include <stdlib.h>

#include "oracle/oracle.h"
#include "support/check.h"
#include "support/subject.h"

/* A reach may be 1% short of the truth. */
#define REACH_SLACK 1.011

/* Points on each edge that are tried for contract 3. */
#define SAMPLES 8

/* Of a collection's areas, so that the oracle is quick. */
#define MAX_ROWS 6

Outcome
repair_cadastre(const Cadastre *before)
{
	const RepairFault everywhere = {REPAIR_OVERLAPS,
									{-DBL_MAX, -DBL_MAX, DBL_MAX, DBL_MAX}};
	TestHost work = test_host();
	Subject *subjects[MAX_PARCELS];
	RepairRow rows[MAX_PARCELS];
	RepairGroup group = {&work.host,
						 &plane_metric,
						 before->rules,
						 {before->max_move},
						 before->has_only_polygons ? 1U << SHAPE_POLYGON
												   : UINT32_MAX,
						 rows,
						 (uint32_t) before->count,
						 &everywhere,
						 1};
	Outcome outcome = {*before};

	for (int i = 0; i < before->count; i++)
	{
		const Parcel *parcel = &before->parcels[i];

		subjects[i] = subject_of(parcel->figure, "");
		rows[i] =
			(RepairRow){subjects[i]->shape, parcel->role, parcel->priority};
	}
	repair_coverage(&group);
	for (int i = 0; i < before->count; i++)
	{
		const bool is_changed = rows[i].repaired.bytes != NULL;
		const Shape shape =
			is_changed ? stored_shape_view(rows[i].repaired) : rows[i].shape;

		outcome.after.parcels[i].figure = figure_of_shape(&shape);
		outcome.is_changed[i] = is_changed;
		outcome.moved[i] = rows[i].moved;
		outcome.changed_count += is_changed;
		subject_free(subjects[i]);
	}
	for (int i = 0; i < OBSTACLE_COUNT; i++)
		outcome.left += group.left[i];
	test_host_reclaim(&work);
	return outcome;
}

void
cadastre_free(Cadastre *cadastre)
{
	for (int i = 0; i < cadastre->count; i++)
		figure_free(cadastre->parcels[i].figure);
}

void
cadastre_print(const Cadastre *cadastre)
{
	printf("rules %u, max_move %.17g%s\n", cadastre->rules, cadastre->max_move,
		   cadastre->has_only_polygons ? ", only polygons" : "");
	for (int i = 0; i < cadastre->count; i++)
	{
		const Parcel *parcel = &cadastre->parcels[i];
		char *text = figure_write(parcel->figure, "");

		printf("%d\t%d\t%u\t%s\n", i, parcel->role, parcel->priority, text);
		free(text);
	}
}

bool
figures_overlap(const Figure *a, const Figure *b)
{
	const Bounds first = figure_bounds(a);
	const Bounds second = figure_bounds(b);

	return first.low.x < second.high.x && second.low.x < first.high.x &&
		   first.low.y < second.high.y && second.low.y < first.high.y &&
		   oracle_relate(a, b).matrix[0][0] != 'F';
}

static Length
ring_area(const Figure *ring)
{
	const Position *at = ring->positions;
	Length twice = 0;

	for (size_t i = 2; i < ring->count; i++)
		twice += ((Length) at[i - 1].x - at->x) * ((Length) at[i].y - at->y) -
				 ((Length) at[i - 1].y - at->y) * ((Length) at[i].x - at->x);
	return fabsl(twice) / 2;
}

Length
figure_area(const Figure *figure)
{
	Length area = 0;

	if (figure_is_leaf(figure))
		return figure->kind == FIGURE_RING ? ring_area(figure) : 0;
	for (size_t i = 0; i < figure->count; i++)
		area += (figure->kind == FIGURE_POLYGON && i > 0 ? -1 : 1) *
				figure_area(figure->parts[i]);
	return area;
}

bool
every_ring(const Figure *figure,
		   bool (*holds)(const Figure *ring, const void *context),
		   const void *context)
{
	if (figure_is_leaf(figure))
		return figure->kind != FIGURE_RING || holds(figure, context);
	for (size_t i = 0; i < figure->count; i++)
	{
		if (!every_ring(figure->parts[i], holds, context))
			return false;
	}
	return true;
}

typedef struct Leash
{
	const Figure *from;
	Length length;
} Leash;

static bool
keeps_near(const Figure *ring, const void *context)
{
	const Leash *leash = context;

	for (size_t i = 1; i < ring->count; i++)
	{
		const Position a = ring->positions[i - 1];
		const Position b = ring->positions[i];

		for (int k = 0; k < SAMPLES; k++)
		{
			const Spot spot = {a.x + ((Length) b.x - a.x) * k / SAMPLES,
							   a.y + ((Length) b.y - a.y) * k / SAMPLES};

			if (distance_to_outline(leash->from, spot) > leash->length)
				return false;
		}
	}
	return true;
}

static bool
is_outranked(const Cadastre *cadastre, int row)
{
	for (int i = 0; i < cadastre->count; i++)
	{
		if (cadastre->parcels[i].priority > cadastre->parcels[row].priority &&
			figures_overlap(cadastre->parcels[i].figure,
							cadastre->parcels[row].figure))
			return true;
	}
	return false;
}

static const char *
find_unsafe_row(const Cadastre *before, const Outcome *outcome, int row)
{
	const Figure *old = before->parcels[row].figure;
	const Figure *new = outcome->after.parcels[row].figure;
	const Bounds bounds = figure_bounds(old);
	const Length precision = 4 * figure_precision(old);
	const Length perimeter =
		4 * (bounds.high.x - bounds.low.x + bounds.high.y - bounds.low.y);

	if (before->parcels[row].role != ROLE_FREE)
		return "a locked or filtered row changed";
	if (!oracle_is_valid(new) || !(figure_area(new) >= 0))
		return "a changed row is invalid";
	if (new->kind != old->kind &&
		(before->has_only_polygons || new->kind != FIGURE_MULTIPOLYGON ||
		 new->count < 2))
		return "a row changed its type";
	if (!(outcome->moved[row] <= before->max_move))
		return "moved is above max_move";
	if (!oracle_is_valid(old))
		return NULL;
	if (!every_ring(
			new, keeps_near,
			&(Leash){old, REACH_SLACK * outcome->moved[row] + precision}))
		return "a row changed further than moved says";
	if (2 * figure_area(new) < figure_area(old) - precision * perimeter &&
		!is_outranked(before, row))
		return "a row lost over half its area";
	return NULL;
}

const char *
find_unsafe_change(const Cadastre *before, const Outcome *outcome)
{
	const Parcel *old = before->parcels;
	const Parcel *new = outcome->after.parcels;
	bool was_valid[MAX_PARCELS];
	size_t overlaps = 0;

	for (int i = 0; i < before->count; i++)
	{
		const char *broken = outcome->is_changed[i]
								 ? find_unsafe_row(before, outcome, i)
								 : NULL;

		if (broken != NULL)
			return broken;
		was_valid[i] = oracle_is_valid(old[i].figure);
		for (int k = 0; k < i && was_valid[i]; k++)
		{
			if (!was_valid[k] ||
				!figures_overlap(new[i].figure, new[k].figure))
				continue;
			if (!figures_overlap(old[i].figure, old[k].figure))
				return "there is a new overlap";
			overlaps +=
				old[i].role != ROLE_FILTERED && old[k].role != ROLE_FILTERED;
		}
	}
	if ((before->rules & REPAIR_OVERLAPS) && overlaps > outcome->left)
		return "an overlap is left, and not counted";
	return NULL;
}

static bool
has_no_vertex(const Figure *ring, const void *context)
{
	return ring->count == 0;
}

static Cadastre
cadastre_of(const Figure *collection, Box box, Random *random)
{
	Cadastre cadastre = {
		.rules = random_one_in(random, 2)
					 ? ALL_AREA_RULES
					 : (RepairRules) random_between(random, 1, ALL_AREA_RULES),
		.max_move = greater(
			lesser(ldexp(box.xmax - box.xmin, -random_below(random, 8)),
				   DBL_MAX),
			DBL_MIN),
		.has_only_polygons = random_one_in(random, 4)};

	for (size_t i = 0; i < collection->count && cadastre.count < MAX_ROWS; i++)
	{
		Figure *member = collection->parts[i];

		if ((member->kind == FIGURE_POLYGON ||
			 member->kind == FIGURE_MULTIPOLYGON) &&
			!every_ring(member, has_no_vertex, NULL))
			cadastre.parcels[cadastre.count++] = (Parcel){
				member,
				random_one_in(random, 6) ? (RepairRole) random_below(random, 3)
										 : ROLE_FREE,
				random_one_in(random, 4)};
	}
	return cadastre;
}

bool
repairs_safely(const Figure *collection, Box box, Random *random)
{
	const Cadastre before = cadastre_of(collection, box, random);
	const char *broken;
	Outcome outcome;

	if (before.count == 0)
		return true;
	outcome = repair_cadastre(&before);
	broken = find_unsafe_change(&before, &outcome);
	if (broken != NULL)
	{
		printf("%s in\n", broken);
		cadastre_print(&before);
	}
	cadastre_free(&outcome.after);
	return broken == NULL;
}
