/*
 * relate_state.c
 *	  The state of one call of relate: what is known, and what is still wanted.
 *	  It has the jobs of JTS's TopologyComputer and IMPatternMatcher.
 */
#include "relate/relate_state.h"

void
relate_state_update_wanted(RelateState *state)
{
	const PatternSet *relation = state->relation;
	const Matrix open = state->possible & ~state->known;
	const DimensionPairs pair =
		DIMENSION_PAIR(state->dimensions[0], state->dimensions[1]);

	state->wanted = relation == NULL ? open : 0;
	for (int i = 0; relation != NULL && i < relation->count; i++)
	{
		const Pattern pattern = relation->clauses[i].pattern;
		const Matrix undecided = (pattern.needed | pattern.banned) & open;

		if (!(relation->clauses[i].pairs & pair) ||
			(pattern.banned & state->known) ||
			(pattern.needed & ~state->possible))
			continue;
		if (undecided == 0)
		{
			/* This clause holds, whatever else is found. */
			state->wanted = 0;
			return;
		}
		state->wanted |= undecided;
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
examine(RelateState *state, const ExactPoint *node, Matrix of_pair)
{
	state->host->poll(state->host);
	edge_star_gather(&state->star, state->shapes, node);
	if (of_pair != 0 && state->star.count == 4)
		return of_pair;
	edge_star_label(&state->star, state->shapes, node, state->rule);
	return state->star.evidence;
}

Matrix
relate_state_look(RelateState *state, const ExactPoint *node, Matrix of_pair)
{
	unsigned slot;
	VisitedNode *visit;

	if (node->first != NULL)
		return examine(state, node, of_pair);

	slot = slot_of(node->rounded);
	visit = &state->visited[slot];
	if (!(state->slots_used >> slot & 1) ||
		!vertex_equal(visit->at, node->rounded))
	{
		*visit = (VisitedNode){node->rounded, examine(state, node, of_pair)};
		state->slots_used |= UINT64_C(1) << slot;
	}
	return visit->evidence;
}
