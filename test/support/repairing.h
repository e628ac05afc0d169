/*
 * repairing.h
 *	  Repairs a coverage of figures, and checks the contracts with the oracle.
 */
#ifndef TEST_REPAIRING_H
#define TEST_REPAIRING_H

#include "repair/repair.h"
#include "oracle/distance.h"
#include "support/random.h"

#define MAX_PARCELS 48

#define ALL_AREA_RULES                                                        \
	(REPAIR_VALID | REPAIR_OVERLAPS | REPAIR_NARROW_GAPS |                    \
	 REPAIR_MATCHING_VERTICES)

typedef struct Parcel
{
	Figure *figure;
	RepairRole role;
	uint32_t priority;
} Parcel;

/* A layer, and how it is to be repaired. */
typedef struct Cadastre
{
	Parcel parcels[MAX_PARCELS];
	int count;
	RepairRules rules;
	double max_move;
	bool has_only_polygons; /* its column holds no multipolygon */
} Cadastre;

typedef struct Outcome
{
	Cadastre after; /* with figures of its own */
	bool is_changed[MAX_PARCELS];
	double moved[MAX_PARCELS];
	int changed_count;
	size_t left;
} Outcome;

/* Takes the collection's areas for rows, with any options.  It has the box. */
extern bool repairs_safely(const Figure *collection, Box box, Random *random);

extern Outcome repair_cadastre(const Cadastre *before);
extern void cadastre_free(Cadastre *cadastre);
extern void cadastre_print(const Cadastre *cadastre);

extern bool figures_overlap(const Figure *a, const Figure *b);
extern Length figure_area(const Figure *figure);

/* Calls back for each ring, until that returns false. */
extern bool every_ring(const Figure *figure,
					   bool (*holds)(const Figure *ring, const void *context),
					   const void *context);

/*
 * What must hold of any input: no new fault, and contracts 3 and 4.  Returns
 * what is broken, or NULL.
 */
extern const char *find_unsafe_change(const Cadastre *before,
									  const Outcome *outcome);

#endif /* TEST_REPAIRING_H */
