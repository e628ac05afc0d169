/*
 * fault_map.h
 *	  The pictures of one rule's faults: a map of all, and views of a few.
 */
#ifndef DE9IM_FAULT_MAP_H
#define DE9IM_FAULT_MAP_H

#include "check/check.h"
#include "render/sketch.h"

/* What is drawn in one picture, from the bottom up. */
typedef enum Plate
{
	PLATE_SURROUNDINGS,
	PLATE_OTHER_ROW,
	PLATE_ROW,
	PLATE_COUNT
} Plate;

typedef struct Scene
{
	View view;
	Sketch plates[PLATE_COUNT];
} Scene;

/* A fault that gets pictures of its own.  The caller sets the first three. */
typedef struct Exhibit
{
	int64 fault_id;
	const char *ids[2]; /* id and other_id */
	Prepared *location; /* or NULL */

	Box row_boxes[2];
	int scene_count; /* none, its rows, or those and a close-up */
	Scene scenes[2];
} Exhibit;

typedef struct FaultMap
{
	Host *host;
	const Check *check; /* NULL if only the faults can be drawn */
	int layer;			/* being read: 0, or 1 for the other */
	Exhibit *exhibits;
	int exhibit_count;

	bool has_srid;
	int32 srid;
	Box fault_box;

	/* These are of the first layer. */
	Box layer_box;
	int64 row_count;
	double mean_row_radius;

	View map;
	Sketch map_layers[2];
	Sketch map_faults;
	Sketch map_markers[2]; /* of the open faults, and of the accepted */
} FaultMap;

/*
 * Use in this order: measure every fault, draw the layers, draw every fault,
 * and then write each picture once.
 */
extern FaultMap atlas_start(Host *host, const Check *check, Exhibit *exhibits,
							int exhibit_count);
extern void atlas_measure_fault(FaultMap *atlas, const Prepared *location,
								bool accepted);
extern void atlas_draw_layers(FaultMap *atlas);
extern void atlas_draw_fault(FaultMap *atlas, const Prepared *location,
							 bool accepted);

/* A point of the location, which the exhibit must have. */
extern Vertex exhibit_place(const Exhibit *exhibit);

extern void atlas_write_map(FaultMap *atlas, Markup *output);
extern void atlas_write_exhibit(FaultMap *atlas, Exhibit *exhibit,
								Markup *output);

#endif /* DE9IM_FAULT_MAP_H */
