/*
 * fault_map.h
 *	  Draws a rule's layers: as a map of all its faults, and into scenes.
 */
#ifndef DE9IM_FAULT_MAP_H
#define DE9IM_FAULT_MAP_H

#include "check/check.h"
#include "saved/report/scene.h"

/* In the order of drawing. */
typedef enum FaultStatus
{
	STATUS_FIXED,
	STATUS_ACCEPTED,
	STATUS_OPEN,
	STATUS_NEW,
	STATUS_COUNT
} FaultStatus;

typedef struct FaultMap
{
	Host *host;
	const Check *check; /* NULL if only the faults can be drawn */
	int32 srid;			/* tagged; shapes in any other are left out */
	const Metric *metric;
	double meridian; /* the middle of a map of the sphere */
	ListedFault *faults;
	int fault_count;
	Box fault_box;

	/* These are of the first layer. */
	Box layer_box;
	int64 row_count;
	double mean_row_radius;

	Box subject;
	View view;
	Sketch layers[2];
	Sketch locations;
	Sketch markers[STATUS_COUNT];
} FaultMap;

/*
 * Use in this order: measure every fault, draw the layers, draw every fault,
 * and write.  Layers are read as the current user.
 */
extern FaultMap fault_map_start(Host *host, const Check *check, int32 srid,
								ListedFault *faults, int fault_count);
extern void fault_map_measure_fault(FaultMap *map, const Prepared *location,
									FaultStatus status);
extern void fault_map_draw_layers(FaultMap *map);
extern void fault_map_draw_fault(FaultMap *map, const Prepared *location,
								 FaultStatus status);
extern void fault_map_write(FaultMap *map, Markup *output);

/* What the map shows when it is zoomed to a fault that has a location. */
extern Box fault_map_zoom_box(const FaultMap *map, const ListedFault *fault);

/* Adds the rows that each scene shows, in one scan of each layer. */
extern void fault_map_draw_scenes(const FaultMap *map, Scene *scenes,
								  int count);

#endif /* DE9IM_FAULT_MAP_H */
