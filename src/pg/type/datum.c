/*
 * datum.c
 *	  From a de9im_shape (or geometry) datum to the plain C layers, and back.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "miscadmin.h"
#include "utils/float.h"

#include "pg/type/datum.h"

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
raise_corrupt(void)
{
	ereport(ERROR, (errcode(ERRCODE_DATA_CORRUPTED),
					errmsg("stored shape is corrupt, or of an unknown type")));
}

Shape
varlena_get_shape(const struct varlena *value)
{
	Shape shape;

	if (!shape_open(value, VARSIZE(value), &shape))
		raise_corrupt();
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

Datum
stored_shape_get_datum(StoredShape stored)
{
	if (stored.size > SHAPE_MAX_SIZE)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("shape of %zu bytes exceeds the limit of 1 GB",
							   stored.size)));
	SET_VARSIZE(stored.bytes, stored.size);
	return PointerGetDatum(stored.bytes);
}

Prepared *
prepare_or_raise(Host *host, const Shape *shape)
{
	ShapeFault obstacle;
	Prepared *prepared = prepare_shape(host, shape, &obstacle);

	if (prepared != NULL)
		return prepared;
	if (obstacle.kind == SHAPE_FAULT_TYPE)
		ereport(
			ERROR,
			(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			 errmsg("cannot relate a %s", shape_types[obstacle.type].name),
			 errhint(
				 "Convert curves and surfaces to lines and polygons first, as PostGIS's ST_CurveToLine and ST_ForceSFS do.")));
	ereport(
		ERROR,
		(errcode(ERRCODE_DATA_EXCEPTION),
		 errmsg(
			 "cannot relate a shape whose vertex %zu is not finite: (%s %s)",
			 obstacle.vertex_number, float8out_internal(obstacle.vertex.x),
			 float8out_internal(obstacle.vertex.y)),
		 errhint(
			 "Find such shapes with de9im_validate, and repair them or leave them out.")));
	pg_unreachable();
}

void
check_same_srid(int32 srid_a, int32 srid_b)
{
	if (srid_a != srid_b)
		ereport(
			ERROR,
			(errcode(ERRCODE_DATA_EXCEPTION),
			 errmsg("cannot relate shapes with different SRIDs, %d and %d",
					srid_a, srid_b),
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

/* Returns false if the header has no box. */
static bool
peek_outline(const struct varlena *prefix, ShapeHeader *outline)
{
	Shape shape;
	const float *box;

	if (!shape_peek(prefix, VARSIZE(prefix), &shape))
		raise_corrupt();
	box = shape.box;
	outline->srid = shape.srid;
	if (box == NULL)
		return false;

	outline->box = (Box){box[0], box[2], box[1], box[3]};
	if (shape.type > SHAPE_COLLECTION || !box_covers(EVERYWHERE, outline->box))
		outline->box = EVERYWHERE;
	return true;
}

static ShapeHeader
measure_outline(const struct varlena *value)
{
	const Shape shape = varlena_get_shape(value);
	ShapeFault obstacle;
	Box box;

	return (ShapeHeader){shape.srid, shape_measure(&shape, &box, &obstacle)
										 ? box_as_stored(box)
										 : EVERYWHERE};
}

ShapeHeader
datum_get_header(Datum datum)
{
	struct varlena *stored = (struct varlena *) DatumGetPointer(datum);
	struct varlena *value;
	ShapeHeader outline;
	bool boxed;

	if (varlena_is_at_hand(stored))
	{
		ShortBuffer buffer;
		const struct varlena *aligned = varlena_align(stored, &buffer);

		return peek_outline(aligned, &outline) ? outline
											   : measure_outline(aligned);
	}

	value = detoast_attr_slice(stored, 0, SHAPE_PREFIX_SIZE - VARHDRSZ);
	boxed = peek_outline(value, &outline);
	pfree(value);
	if (!boxed)
	{
		value = detoast_attr(stored);
		outline = measure_outline(value);
		pfree(value);
	}
	return outline;
}
