/*
 * datum.c
 *	  From a de9im_shape (or geometry) datum to the plain C layers, and back.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "miscadmin.h"
#include "utils/float.h"

#include "geometry/reader.h"
#include "metric/metric.h"
#include "pg/type/datum.h"
#include "pg/type/disclosure.h"

/* A dump holds two digits for each byte of WKB, in a line of under 1 GB. */
#define MAX_WKB_SIZE ((size_t) 500 * 1024 * 1024)

static void *
context_resize(Host *host, void *block, size_t size)
{
	if (block != NULL)
		return repalloc_huge(block, size);
	return MemoryContextAllocHuge(((ContextHost *) host)->context, size);
}

static void
context_release(Host *host, void *block)
{
	pfree(block);
}

static void
context_poll(Host *host)
{
	CHECK_FOR_INTERRUPTS();
}

ContextHost
context_host(MemoryContext context)
{
	return (ContextHost){
		{context_resize, context_release, context_poll, qsort_interruptible},
		context};
}

static void
raise_unreadable(const struct varlena *value)
{
	if (shape_bytes_hold_nurbs(value, VARSIZE(value)))
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("NURBSCURVE is not supported")));
	ereport(ERROR, (errcode(ERRCODE_DATA_CORRUPTED),
					errmsg("stored shape is corrupt, or of an unknown type")));
}

Shape
varlena_get_shape(const struct varlena *value)
{
	Shape shape;

	Assert(!VARATT_IS_EXTENDED(value));
	if (!shape_open(value, VARSIZE(value), &shape))
		raise_unreadable(value);
	return shape;
}

Shape
datum_get_shape(Datum datum)
{
	return varlena_get_shape(PG_DETOAST_DATUM(datum));
}

Shape
datum_get_shape_in(Datum datum, MemoryContext context)
{
	MemoryContext caller = MemoryContextSwitchTo(context);
	const Shape shape = datum_get_shape(datum);

	MemoryContextSwitchTo(caller);
	return shape;
}

/* WKB takes at most five times the stored bytes, as an empty point does. */
static bool
is_too_large(StoredShape stored)
{
	Shape shape;

	if (likely(stored.size < MAX_WKB_SIZE / 5))
		return false;
	shape = stored_shape_view(stored);
	return stored.size > SHAPE_MAX_SIZE || wkb_size(&shape) > MAX_WKB_SIZE;
}

Datum
stored_shape_get_datum(StoredShape stored)
{
	if (is_too_large(stored))
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("shape exceeds the limit of 500 MB as WKB"));
	SET_VARSIZE(stored.bytes, stored.size);
	return PointerGetDatum(stored.bytes);
}

Datum
shape_with_geodetic_flag(const Shape *shape, bool geodetic)
{
	ContextHost memory = context_host(CurrentMemoryContext);

	return stored_shape_get_datum(
		copy_with_geodetic_flag(&memory.host, shape, geodetic));
}

/* Such as " (1 2)", or nothing if the user may not see it. */
static const char *
vertex_text(Vertex vertex)
{
	return errors_may_show_values()
			   ? psprintf(" (%s %s)", float8out_internal(vertex.x),
						  float8out_internal(vertex.y))
			   : "";
}

/* Raises the errors that arise only on the sphere, and returns for others. */
static void
raise_geodetic_fault(const ShapeError *fault)
{
	const char *place =
		psprintf("%zu%s", fault->vertex_number, vertex_text(fault->vertex));

	if (fault->kind == SHAPE_ERROR_LATITUDE)
		ereport(
			ERROR,
			(errcode(ERRCODE_DATA_EXCEPTION),
			 errmsg(
				 "cannot relate a geography whose vertex %s has a latitude past 90 degrees",
				 place),
			 errhint("Give degrees, with the longitude first.")));
	if (fault->kind == SHAPE_ERROR_ANTIPODAL_EDGE)
		ereport(
			ERROR,
			(errcode(ERRCODE_DATA_EXCEPTION),
			 errmsg(
				 "cannot relate a geography whose edge from vertex %s joins antipodes",
				 place),
			 errhint(
				 "Add a vertex between them, to say which way the edge goes.")));
	if (fault->kind == SHAPE_ERROR_FULL_TURN_EDGE)
		ereport(
			ERROR,
			(errcode(ERRCODE_DATA_EXCEPTION),
			 errmsg(
				 "cannot relate a geography whose edge from vertex %s goes right round the globe",
				 place),
			 errdetail(
				 "An edge is the shortest way between its ends, and these are one point."),
			 errhint(
				 "Add vertices along the parallel, as ST_Segmentize(geometry, 1) does before the cast. More than half the globe takes several polygons.")));
	if (fault->kind == SHAPE_ERROR_HALVING_RING)
		ereport(
			ERROR,
			(errcode(ERRCODE_DATA_EXCEPTION),
			 errmsg(
				 "cannot relate a geography whose ring from vertex %s halves the sphere",
				 place),
			 errdetail("A ring encloses the smaller of its two sides."),
			 errhint("Use a collection of smaller polygons.")));
}

Prepared *
prepare_or_raise(Host *host, const Shape *shape)
{
	ShapeError fault;
	Prepared *prepared = prepare_any_shape(host, shape, &fault);

	if (prepared != NULL)
		return prepared;
	raise_geodetic_fault(&fault);
	if (fault.kind == SHAPE_ERROR_TOO_MANY_CHORDS)
		ereport(
			ERROR,
			(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			 errmsg(
				 "cannot relate a shape whose arcs take more than %d chords",
				 SHAPE_MAX_CHORDS),
			 errhint("Split the shape into its parts.")));
	if (fault.kind == SHAPE_ERROR_ARC_TOO_LARGE)
		ereport(
			ERROR,
			(errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
			 errmsg(
				 "cannot relate a shape whose arc from vertex %zu is too large for double precision",
				 fault.vertex_number)));
	ereport(
		ERROR,
		(errcode(ERRCODE_DATA_EXCEPTION),
		 errmsg("cannot relate a shape whose vertex %zu is not finite%s%s",
				fault.vertex_number, errors_may_show_values() ? ":" : "",
				vertex_text(fault.vertex)),
		 errhint(
			 "Find such shapes with de9im_validate, and repair them or leave them out.")));
	pg_unreachable();
}

void
check_same_srid(int32 srid_a, int32 srid_b)
{
	if (srid_is_geodetic(srid_a) != srid_is_geodetic(srid_b))
		ereport(
			ERROR,
			(errcode(ERRCODE_DATA_EXCEPTION),
			 errmsg("cannot relate a geography to a shape in the plane"),
			 errhint(
				 "Put both on the sphere with de9im_geography(), or both in the plane with ::geometry.")));
	if (srid_a != srid_b)
		ereport(
			ERROR,
			(errcode(ERRCODE_DATA_EXCEPTION),
			 errmsg("cannot relate shapes with different SRIDs, %d and %d",
					srid_untagged(srid_a), srid_untagged(srid_b)),
			 srid_a == 0 || srid_b == 0
				 ? errhint(
					   "Give the shape without an SRID the other's, as in 'SRID=%d;POINT(1 2)'.",
					   srid_a + srid_b)
				 : errhint(
					   "Transform one into the other's coordinate system first.")));
}

Box
box_as_stored(Box box)
{
	if (box_is_empty(box))
		return box;
	return (Box){stored_lower_bound(box.xmin), stored_lower_bound(box.ymin),
				 stored_upper_bound(box.xmax), stored_upper_bound(box.ymax)};
}

/*
 * Returns false if the header has no box that can be trusted.  PostGIS boxes
 * a very small or flat arc by its ends alone, so whatever may hold an arc is
 * measured afresh.
 */
static bool
peek_header(const struct varlena *prefix, ShapeHeader *header)
{
	Shape shape;
	const float *box;

	if (!shape_peek(prefix, VARSIZE(prefix), &shape))
		raise_unreadable(prefix);
	box = shape.box;
	header->srid = shape_tagged_srid(&shape);
	if (box == NULL || shape.type >= SHAPE_COLLECTION)
		return false;

	header->box = (Box){box[0], box[2], box[1], box[3]};
	if (!box_covers(EVERYWHERE, header->box))
		header->box = EVERYWHERE;
	return true;
}

static ShapeHeader
measure_header(const struct varlena *value)
{
	const Shape shape = varlena_get_shape(value);
	ShapeError fault;
	Box box;
	ContextHost memory = context_host(CurrentMemoryContext);
	const bool is_fit = metric_of_shape(&shape)->compute_box(
		&memory.host, &shape, &box, &fault);

	return (ShapeHeader){shape_tagged_srid(&shape),
						 is_fit ? box_as_stored(box) : EVERYWHERE};
}

ShapeHeader
datum_get_header(Datum datum)
{
	struct varlena *stored = (struct varlena *) DatumGetPointer(datum);
	struct varlena *value;
	ShapeHeader header;
	bool boxed;

	if (varlena_is_at_hand(stored))
	{
		ShortBuffer buffer;
		const struct varlena *aligned = varlena_align(stored, &buffer);

		return peek_header(aligned, &header) ? header
											 : measure_header(aligned);
	}

	value = detoast_attr_slice(stored, 0, SHAPE_PREFIX_SIZE - VARHDRSZ);
	boxed = peek_header(value, &header);
	pfree(value);
	if (!boxed)
	{
		value = detoast_attr(stored);
		header = measure_header(value);
		pfree(value);
	}
	return header;
}
