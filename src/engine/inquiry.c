/*
 * inquiry.c
 *	  The state of one call of relate: what is known, and what is still wanted.
 */
#include "engine/inquiry.h"

void
inquiry_update_wanted(Inquiry *inquiry)
{
	const PatternSet *relation = inquiry->relation;
	const Matrix open = inquiry->possible & ~inquiry->known;
	const DimensionPairs pair = DIMENSION_PAIR(inquiry->shapes[0]->dimension,
											   inquiry->shapes[1]->dimension);

	inquiry->wanted = relation == NULL ? open : 0;
	for (int i = 0; relation != NULL && i < relation->count; i++)
	{
		const Pattern pattern = relation->clauses[i].pattern;
		const Matrix undecided = (pattern.needed | pattern.banned) & open;

		if (!(relation->clauses[i].pairs & pair) ||
			(pattern.banned & inquiry->known) ||
			(pattern.needed & ~inquiry->possible))
			continue;
		if (undecided == 0)
		{
			/* This clause holds, whatever else is found. */
			inquiry->wanted = 0;
			return;
		}
		inquiry->wanted |= undecided;
	}
}

static unsigned
slot_of(Vertex vertex)
{
	const double blend = vertex.x + 0.618 * vertex.y;
	uint64_t bits;

	/* The product's top bits depend on all of the double's. */
	memcpy(&bits, &blend, sizeof(bits));
	return (unsigned) ((bits * UINT64_C(0x9E3779B97F4A7C15)) /
					   (UINT64_MAX / VISITED_SLOTS + 1));
}

static Matrix
examine(Inquiry *inquiry, const Site *site)
{
	inquiry->host->poll(inquiry->host);
	star_examine(&inquiry->star, inquiry->shapes, site, inquiry->rule);
	return inquiry->star.evidence;
}

Matrix
inquiry_look(Inquiry *inquiry, const Site *site)
{
	unsigned slot;
	Visit *visit;

	if (site->first != NULL)
		return examine(inquiry, site);

	slot = slot_of(site->rounded);
	visit = &inquiry->visited[slot];
	if (!(inquiry->slots_used >> slot & 1) ||
		!vertex_equal(visit->at, site->rounded))
	{
		*visit = (Visit){site->rounded, examine(inquiry, site)};
		inquiry->slots_used |= UINT64_C(1) << slot;
	}
	return visit->evidence;
}
