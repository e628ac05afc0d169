/*
 * box_filter.c
 *	  Derives the envelope tests of a relation from its patterns.
 */
#include "relate/box_filter.h"

/*
 * A shape is the closure of its interior, so one cell says that it is covered:
 * none of its interior is in the other's exterior.
 */
BoxFilter
relation_box_filter(const PatternSet *relation)
{
	Matrix banned_by_all = ~(Matrix) 0;

	if (!relation_implies_contact(relation))
		return (BoxFilter){.meet = false};
	for (int i = 0; i < relation->count; i++)
		banned_by_all &= relation->clauses[i].pattern.banned;
	return (BoxFilter){
		.meet = true,
		.covers = {(banned_by_all & MATRIX_OF(CELL_EI, 0)) != 0,
				   (banned_by_all & MATRIX_OF(CELL_IE, 0)) != 0}};
}
