/*
 * cards.c
 *	  Chooses the faults that get a picture.
 */
#include "postgres.h"

#include "saved/report/cards.h"

/* Cards are at first this share of the faults' extent apart. */
#define FIRST_SPACING (1.0 / 32)

/* Then the spacing is quartered so many times, while cards are left. */
#define SPACINGS 8

static int
compare_importance(const void *a, const void *b)
{
	const int first = (*(ListedFault *const *) a)->place;
	const int second = (*(ListedFault *const *) b)->place;

	return (first > second) - (first < second);
}

/* A fault with no location has no picture, so it waits for a spacing of 0. */
static bool
is_apart(const ListedFault *fault, ListedFault *const *cards, int count,
		 double spacing)
{
	if (spacing == 0 || fault->location == NULL)
		return spacing == 0;
	for (int i = 0; i < count; i++)
	{
		if (box_radius(box_of_segment(fault->main_part.point,
									  cards[i]->main_part.point)) < spacing)
			return false;
	}
	return true;
}

void
cards_choose(ListedFault *faults, int count)
{
	ListedFault **ordered = palloc(count * sizeof(ListedFault *));
	ListedFault *cards[MAX_CARDS];
	int card_count = 0;
	Box extent = EMPTY_BOX;
	double spacing;

	for (int i = 0; i < count; i++)
	{
		ordered[i] = &faults[i];
		if (faults[i].location != NULL)
			extent =
				box_union(extent, box_of_vertex(faults[i].main_part.point));
	}
	qsort(ordered, count, sizeof(ListedFault *), compare_importance);
	spacing = box_is_empty(extent) ? 0 : box_radius(extent) * FIRST_SPACING;

	for (int round = 1; round <= SPACINGS + 1; round++)
	{
		for (int i = 0; i < count && card_count < MAX_CARDS; i++)
		{
			if (ordered[i]->has_card ||
				!is_apart(ordered[i], cards, card_count, spacing))
				continue;
			ordered[i]->has_card = true;
			cards[card_count++] = ordered[i];
		}
		spacing = round < SPACINGS ? spacing / 4 : 0;
	}
}
