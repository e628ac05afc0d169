/*
 * faces.h
 *	  Traces the polygons that some cells of an arrangement fill.
 */
#ifndef DE9IM_FACES_H
#define DE9IM_FACES_H

#include "graph/arrangement.h"
#include "graph/cell_set.h"

#define NO_RING SIZE_MAX

/* A closed path that visits no node twice, with the cells on its left. */
typedef struct Ring
{
	size_t first; /* its half-edges are path[first], and so on */
	size_t length;
	size_t start; /* which of those leaves its least node */
	bool is_shell;
	size_t shell;	  /* a hole's, once known; else NO_RING */
	size_t next_hole; /* of the same polygon, or NO_RING */
} Ring;

typedef struct Faces
{
	ARRAY(size_t) path;
	ARRAY(Ring) rings;
	size_t shell_count;
} Faces;

/* If the cells include EE, the unbounded face is left out. */
extern Faces faces_trace(const Arrangement *graph, CellSet cells);
extern void faces_free(Host *host, Faces *faces);

/* The half-edges of a ring, from its least node; the step may equal its
 * length. */
static inline size_t
ring_half_edge(const Faces *faces, const Ring *ring, size_t step)
{
	size_t place = ring->start + step;

	if (place >= ring->length)
		place -= ring->length;
	return faces->path.items[ring->first + place];
}

#endif /* DE9IM_FACES_H */
