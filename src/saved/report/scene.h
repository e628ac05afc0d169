/*
 * scene.h
 *	  A picture of one fault among the rows around it.
 */
#ifndef DE9IM_SCENE_H
#define DE9IM_SCENE_H

#include "render/sketch.h"

/* The largest part of a location, which is not empty. */
typedef struct MainPart
{
	Box box;
	Vertex point; /* lies on it */
} MainPart;

extern MainPart location_main_part(const Prepared *location);

/* A fault that the report lists. */
typedef struct ListedFault
{
	int64 fault_id;
	const char *ids[2];		  /* id and other_id, or NULL */
	const Prepared *location; /* or NULL */
	MainPart main_part;		  /* of the location, if there is one */
	int place;				  /* from 1, by how much it matters */
	bool has_card;
	Box row_boxes[2]; /* of those two rows; found only if it has a card */
} ListedFault;

/* What a row is to a fault, in the order of drawing. */
typedef enum RowRole
{
	ROLE_NEIGHBOUR,
	ROLE_OTHER_ROW,
	ROLE_ROW,
	ROLE_COUNT
} RowRole;

typedef struct Scene
{
	const ListedFault *fault;
	View view;
	Box window; /* covers what the view shows */
	Sketch rows[ROLE_COUNT];
} Scene;

/* Half of the longer side, which cannot overflow. */
extern double box_radius(Box box);

/* The size is in pixels.  The caller then adds rows to the sketches. */
extern Scene scene_start(Host *host, const ListedFault *fault, Box subject,
						 int width, int height);

/* Writes an svg element of this class, and frees the sketches. */
extern void scene_finish(Scene *scene, const char *class, double pen_scale,
						 Markup *output);

#endif /* DE9IM_SCENE_H */
