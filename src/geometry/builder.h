/*
 * builder.h
 *	  Writes the stored form of a shape, one element after another.
 */
#ifndef DE9IM_BUILDER_H
#define DE9IM_BUILDER_H

#include "geometry/host.h"
#include "geometry/shape.h"

#define MAX_ORDINATES 4

/* A block from the host.  Its length word is left for the caller to fill. */
typedef struct StoredShape
{
	void *bytes;
	size_t size;
} StoredShape;

typedef ARRAY(StoredShape) StoredShapeList;

typedef struct Builder
{
	Host *host;
	int32_t srid; /* these three may be set until the first vertex */
	bool has_z;
	bool has_m;
	uint8_t *bytes;
	size_t size;
	size_t capacity;
	ARRAY(uint32_t) ring_sizes; /* of the polygon being written */
} Builder;

/* A tagged SRID may be given, to write a geodetic shape. */
extern Builder builder_start(Host *host, int32_t srid);

/* With the shape's SRID, Z and M. */
extern Builder builder_start_like(Host *host, const Shape *shape);

/*
 * builder_open begins an element, and returns a handle for builder_close,
 * whose count is that of the vertices, rings or members written in between.
 */
extern size_t builder_open(Builder *builder, ShapeType type);
extern void builder_close(Builder *builder, size_t element, size_t count);

/* Returns room for the ordinates, valid until the next call. */
extern double *builder_add_vertices(Builder *builder, size_t count);

/* Adds a vertex that may lack the shape's Z or M, which is then NaN. */
extern void builder_pad_vertex(Builder *builder, const double *ordinates,
							   bool has_z, bool has_m);
extern void builder_end_ring(Builder *builder, size_t vertex_count);

/* These have the builder's Z and M.  An element's members are not copied. */
extern void builder_copy_vertices(Builder *builder, const double *ordinates,
								  size_t count);
extern void builder_copy_element(Builder *builder, const Element *element);

/* Whole elements of a shape without Z or M. */
extern void builder_add_point(Builder *builder, Vertex vertex);
extern void builder_add_line(Builder *builder, const Vertex *vertices,
							 size_t count);
extern void builder_add_ring(Builder *builder, const Vertex *vertices,
							 size_t count);

extern StoredShape builder_finish(Builder *builder);

/* A copy with the geodetic flag set or cleared, and with no box. */
extern StoredShape copy_with_geodetic_flag(Host *host, const Shape *shape,
										   bool geodetic);

/* The view of a shape that was just built, and so cannot be corrupt. */
extern Shape stored_shape_view(StoredShape stored);

#endif /* DE9IM_BUILDER_H */
