/*
 * cadastres.h
 *	  Random coverages, each made from a clean one by known damage.
 */
#ifndef TEST_CADASTRES_H
#define TEST_CADASTRES_H

#include "support/random.h"
#include "support/repairing.h"

typedef enum Damage
{
	DAMAGE_NONE,
	DAMAGE_SHAKEN,
	DAMAGE_SHRUNK,	  /* so that cracks run round it */
	DAMAGE_SLIVERS,	  /* its edges have vertices that its neighbours lack */
	DAMAGE_SPIKE,	  /* into a neighbour, and deeper than max_move */
	DAMAGE_NESTED,	  /* a small row lies inside it */
	DAMAGE_DUPLICATE, /* a second row lies almost on it */
	DAMAGE_COUNT
} Damage;

typedef struct Survey
{
	Cadastre layer;
	Cadastre truth; /* the cells, which are the layer's first rows */
	Figure *border; /* of the truth, as a line */
	Damage damage[MAX_PARCELS]; /* by cell; later rows are all damage */
	int columns;
	double shift; /* how far a shaken or shrunk vertex may be from its place */
	bool has_thin_cells;
	bool is_regular; /* then rows may tie in area */
} Survey;

extern Survey survey_new(Random *random);
extern void survey_free(Survey *survey);

#endif /* TEST_CADASTRES_H */
