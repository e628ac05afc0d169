/*
 * shape.h
 *	  The stored form of a shape, and a view of it that copies nothing.
 *
 * The bytes are those of a PostGIS geometry; docs/formats.md lays them out.
 */
#ifndef DE9IM_SHAPE_H
#define DE9IM_SHAPE_H

#include <stddef.h>
#include <stdint.h>

#include "geometry/box.h"

/* Levels of elements within elements that WKT and GeoJSON may have. */
#define SHAPE_MAX_DEPTH 256
#define SHAPE_MAX_SIZE ((size_t) 0x3FFFFFFF)
#define SHAPE_MAX_SRID 999999

/* The chords that one shape's arcs may take, at 16 bytes each. */
#define SHAPE_MAX_CHORDS 30000000

/* The length word is the caller's; nothing here reads or writes it. */
#define SHAPE_LENGTH_WORD 4

/* An element begins with its type and its count. */
#define ELEMENT_HEADER_SIZE (2 * sizeof(uint32_t))

/* A prefix this long holds any header, and the first type and count. */
#define SHAPE_PREFIX_SIZE 56

#define SHAPE_FLAG_Z 0x01
#define SHAPE_FLAG_M 0x02
#define SHAPE_FLAG_BOX 0x04
#define SHAPE_FLAG_GEODETIC 0x08
#define SHAPE_FLAG_EXTENDED 0x10
#define SHAPE_FLAG_VERSION_2 0x40

typedef enum ShapeType
{
	SHAPE_NO_TYPE,
	SHAPE_POINT,
	SHAPE_LINESTRING,
	SHAPE_POLYGON,
	SHAPE_MULTIPOINT,
	SHAPE_MULTILINESTRING,
	SHAPE_MULTIPOLYGON,
	SHAPE_COLLECTION,
	/* From here on, types are related as their linear twins. */
	SHAPE_CIRCULARSTRING,
	SHAPE_COMPOUNDCURVE,
	SHAPE_CURVEPOLYGON,
	SHAPE_MULTICURVE,
	SHAPE_MULTISURFACE,
	SHAPE_POLYHEDRALSURFACE,
	SHAPE_TRIANGLE,
	SHAPE_TIN,
	SHAPE_TYPE_COUNT
} ShapeType;

/* What an element's count counts. */
typedef enum Layout
{
	LAYOUT_VERTICES,
	LAYOUT_RINGS,
	LAYOUT_MEMBERS
} Layout;

typedef struct ShapeTypeInfo
{
	const char *name;
	uint32_t wkb_code;
	Layout layout;
	ShapeType plain_member; /* the type of a member that WKT leaves unnamed */
	uint32_t member_types;	/* a bit for each type that may be a member */
} ShapeTypeInfo;

extern const ShapeTypeInfo shape_types[SHAPE_TYPE_COUNT];

static inline bool
shape_type_admits(ShapeType parent, ShapeType member)
{
	return shape_types[parent].member_types >> member & 1;
}

typedef struct Shape
{
	int32_t srid; /* 0 if unknown */
	bool has_z;
	bool has_m;
	bool geodetic;	  /* it is on the sphere, in degrees */
	int stride;		  /* doubles in a vertex */
	const float *box; /* xmin, xmax, ymin, ymax; or NULL */
	ShapeType type;
	const uint8_t *body; /* the first element */
	const uint8_t *end;
} Shape;

/*
 * Only shapes in one coordinate system, and on one surface, can be related.
 * So that one comparison tests both, a tagged SRID has this added for the
 * sphere, where an unknown SRID counts as WGS 84, as it does in PostGIS.
 */
#define SRID_GEODETIC (1 << 24)
#define SRID_WGS84 4326

static inline int32_t
shape_tagged_srid(const Shape *shape)
{
	if (!shape->geodetic)
		return shape->srid;
	return SRID_GEODETIC + (shape->srid > 0 ? shape->srid : SRID_WGS84);
}

static inline bool
srid_is_geodetic(int32_t tagged_srid)
{
	return tagged_srid >= SRID_GEODETIC;
}

static inline int32_t
srid_untagged(int32_t tagged_srid)
{
	return tagged_srid - (srid_is_geodetic(tagged_srid) ? SRID_GEODETIC : 0);
}

/*
 * A box of degrees that holds a micrometre around the point.  Returns false
 * near a pole or the antimeridian, where that takes more work.
 */
static inline bool
geodetic_point_box(Vertex point, Box *box)
{
	const double margin = 1e-8;

	*box = (Box){point.x - margin, point.y - margin, point.x + margin,
				 point.y + margin};
	return fabs(point.x) < 179.9 && fabs(point.y) < 89.9;
}

/* One point, line, polygon or collection.  Members follow their parent. */
typedef struct Element
{
	ShapeType type;
	uint32_t count;
	const uint32_t *ring_sizes; /* of a polygon */
	const double *ordinates;	/* all its vertices; not its members' */
	size_t vertex_count;
} Element;

typedef struct ShapeCursor
{
	const Shape *shape;
	const uint8_t *next;
	uint64_t pending; /* elements announced and not yet read */
} ShapeCursor;

/*
 * Both take bytes aligned for doubles, beginning with the length word, and
 * return false if they are corrupt.  shape_peek reads the header alone, and
 * can be given a prefix; only a shape from shape_open may be walked.
 */
extern bool shape_peek(const void *bytes, size_t size, Shape *shape);
extern bool shape_open(const void *bytes, size_t size, Shape *shape);

/* Whether bytes that they refuse hold a NURBSCURVE, and may not be corrupt. */
extern bool shape_bytes_hold_nurbs(const void *bytes, size_t size);

/* Whether it has only points, lines, polygons and collections of them. */
extern bool shape_is_linear(const Shape *shape);

static inline ShapeCursor
shape_walk(const Shape *shape)
{
	return (ShapeCursor){shape, shape->body, 1};
}

extern bool shape_next(ShapeCursor *cursor, Element *element);

/* What cursor->pending falls to once the element just read has been passed. */
static inline uint64_t
shape_pending_after(const ShapeCursor *cursor, const Element *element)
{
	return cursor->pending -
		   (shape_types[element->type].layout == LAYOUT_MEMBERS
				? element->count
				: 0);
}

static inline Vertex
shape_vertex(const Shape *shape, const double *ordinates, size_t index)
{
	const double *vertex = ordinates + index * (size_t) shape->stride;

	return (Vertex){vertex[0], vertex[1]};
}

/* False unless the shape is one point.  It may come from shape_peek. */
static inline bool
shape_get_point(const Shape *shape, Vertex *point)
{
	const double *ordinates =
		(const double *) (shape->body + ELEMENT_HEADER_SIZE);

	if (shape->type != SHAPE_POINT ||
		((const uint32_t *) shape->body)[1] != 1 ||
		(size_t) (shape->end - shape->body) !=
			ELEMENT_HEADER_SIZE + (size_t) shape->stride * sizeof(double))
		return false;
	*point = shape_vertex(shape, ordinates, 0);
	return true;
}

/* How many vertices, from the first, bound the element: not a hole's. */
static inline size_t
element_outline_size(const Element *element)
{
	return element->type == SHAPE_POLYGON && element->count > 0
			   ? element->ring_sizes[0]
			   : element->vertex_count;
}

/* Why a shape cannot be related. */
typedef enum ShapeErrorKind
{
	SHAPE_ERROR_NONE,
	SHAPE_ERROR_NOT_FINITE,
	SHAPE_ERROR_ARC_TOO_LARGE, /* for double precision */
	SHAPE_ERROR_TOO_MANY_CHORDS,
	/* The rest arise only on the sphere. */
	SHAPE_ERROR_LATITUDE,
	SHAPE_ERROR_ANTIPODAL_EDGE, /* from the vertex to the next */
	SHAPE_ERROR_FULL_TURN_EDGE, /* likewise */
	SHAPE_ERROR_HALVING_RING
} ShapeErrorKind;

typedef struct ShapeError
{
	ShapeErrorKind kind;
	size_t vertex_number; /* from 1, over the whole shape */
	Vertex vertex;
} ShapeError;

/*
 * Finds the box of the points, lines and shells; EMPTY_BOX if there are none.
 * It is exact, except that it covers both an arc and its chords.  Returns
 * false, and the reason, if the shape cannot be related.
 */
extern bool shape_compute_box(const Shape *shape, Box *box, ShapeError *fault);

/* The same with the holes; EMPTY_BOX if the shape cannot be related. */
extern Box shape_box_with_holes(const Shape *shape);

/*
 * Finds a box that covers that one, in a fraction of the time if there are
 * arcs. The shape may come from shape_peek.  Returns false if it is empty or
 * corrupt, or if the box would not fit in floats.  Like a stored box, it may
 * overlook a NaN.
 */
extern bool shape_loose_box(const Shape *shape, Box *box);

/*
 * Round as a stored box does: outward, but no further than FLT_MAX.  Boxes
 * that meet still meet when both are rounded so, but a rounded box must never
 * be compared with an exact one.
 */
extern float stored_lower_bound(double value);
extern float stored_upper_bound(double value);

#endif /* DE9IM_SHAPE_H */
