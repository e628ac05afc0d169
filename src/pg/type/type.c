/*
 * type.c
 *	  The SQL type de9im_shape: input, output, casts and identity.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "libpq/pqformat.h"
#include "utils/builtins.h"

#include "geometry/portable.h"
#include "pg/type/arguments.h"
#include "pg/type/disclosure.h"
#include "pg/type/input.h"
#include "pg/type/output.h"

#if PG_VERSION_NUM < 160000
#define errsave(context, ...) ereport(ERROR, __VA_ARGS__)
#endif

static Datum
report_input_error(FunctionCallInfo fcinfo, const InputError *error)
{
	errsave(fcinfo->context,
			(errcode(error->sqlstate), errmsg_internal("%s", error->message)));
	return (Datum) 0;
}

static Datum
shape_of_text(FunctionCallInfo fcinfo, const char *text)
{
	InputError error;
	Datum shape;

	return input_text(text, &shape, &error)
			   ? shape
			   : report_input_error(fcinfo, &error);
}

static Datum
shape_of_wkb(FunctionCallInfo fcinfo, const char *bytes, size_t size)
{
	InputError error;
	Datum shape;

	return input_wkb(bytes, size, &shape, &error)
			   ? shape
			   : report_input_error(fcinfo, &error);
}

PG_FUNCTION_INFO_V1(de9im_shape_in);
Datum
de9im_shape_in(PG_FUNCTION_ARGS)
{
	return shape_of_text(fcinfo, PG_GETARG_CSTRING(0));
}

PG_FUNCTION_INFO_V1(de9im_shape_from_text);
Datum
de9im_shape_from_text(PG_FUNCTION_ARGS)
{
	return shape_of_text(fcinfo, text_to_cstring(PG_GETARG_TEXT_PP(0)));
}

PG_FUNCTION_INFO_V1(de9im_shape_from_jsonb);
Datum
de9im_shape_from_jsonb(PG_FUNCTION_ARGS)
{
	InputError error;
	Datum shape;

	return input_geojson(PG_GETARG_JSONB_P(0), &shape, &error)
			   ? shape
			   : report_input_error(fcinfo, &error);
}

PG_FUNCTION_INFO_V1(de9im_shape_recv);
Datum
de9im_shape_recv(PG_FUNCTION_ARGS)
{
	StringInfo message = (StringInfo) PG_GETARG_POINTER(0);
	const int size = message->len - message->cursor;

	return shape_of_wkb(fcinfo, pq_getmsgbytes(message, size), (size_t) size);
}

PG_FUNCTION_INFO_V1(de9im_shape_from_bytea);
Datum
de9im_shape_from_bytea(PG_FUNCTION_ARGS)
{
	const bytea *wkb = PG_GETARG_BYTEA_PP(0);

	return shape_of_wkb(fcinfo, VARDATA_ANY(wkb), VARSIZE_ANY_EXHDR(wkb));
}

PG_FUNCTION_INFO_V1(de9im_shape_out);
Datum
de9im_shape_out(PG_FUNCTION_ARGS)
{
	const Shape shape = datum_get_shape(PG_GETARG_DATUM(0));

	PG_RETURN_CSTRING(output_text(&shape));
}

PG_FUNCTION_INFO_V1(de9im_shape_send);
Datum
de9im_shape_send(PG_FUNCTION_ARGS)
{
	const Shape shape = datum_get_shape(PG_GETARG_DATUM(0));

	PG_RETURN_BYTEA_P(output_wkb(&shape));
}

static Datum
cast_to_geometry(Datum datum, bool may_leave_sphere)
{
	struct varlena *value = PG_DETOAST_DATUM(datum);
	const Shape shape = varlena_get_shape(value);
	const char *reason;

	if (shape.geodetic && !may_leave_sphere)
		ereport(
			ERROR, errcode(ERRCODE_DATA_EXCEPTION),
			errmsg("cannot take a shape on the sphere for a geometry"),
			errhint(
				"Write ::geography to stay on the sphere, or ::geometry for its degrees in the plane."));
	if (!shape_is_portable(&shape, &reason))
		ereport(
			ERROR, errcode(ERRCODE_DATA_EXCEPTION),
			errmsg("cannot cast shape to geometry: %s", reason),
			errors_may_show_values()
				? errdetail("The shape is %s.", output_excerpt(&shape))
				: 0,
			errhint(
				"Find such shapes with de9im_validate, and repair them or leave them out."));
	return shape.geodetic ? shape_with_geodetic_flag(&shape, false)
						  : PointerGetDatum(value);
}

/*
 * The explicit cast.  Were it a binary cast, PostGIS's predicates would match
 * an index on a shape column and fail to find their operators in it.
 */
PG_FUNCTION_INFO_V1(de9im_geometry);
Datum
de9im_geometry(PG_FUNCTION_ARGS)
{
	return cast_to_geometry(PG_GETARG_DATUM(0), true);
}

PG_FUNCTION_INFO_V1(de9im_planar_geometry);
Datum
de9im_planar_geometry(PG_FUNCTION_ARGS)
{
	return cast_to_geometry(PG_GETARG_DATUM(0), false);
}

PG_FUNCTION_INFO_V1(de9im_geography);
Datum
de9im_geography(PG_FUNCTION_ARGS)
{
	const Shape shape = datum_get_shape(PG_GETARG_DATUM(0));

	return shape_with_geodetic_flag(&shape, true);
}

/* The SRID and the flags, but not the box, which an equal shape may lack. */
static uint32
header_identity(const Shape *shape)
{
	return (uint32) (shape->srid + (shape->geodetic ? SRID_GEODETIC : 0))
			   << 2 |
		   (uint32) shape->has_z << 1 | (uint32) shape->has_m;
}

PG_FUNCTION_INFO_V1(de9im_identical);
Datum
de9im_identical(PG_FUNCTION_ARGS)
{
	struct varlena *first = PG_GETARG_VARLENA_P(0);
	struct varlena *second = PG_GETARG_VARLENA_P(1);
	const Shape a = varlena_get_shape(first);
	const Shape b = varlena_get_shape(second);
	const bool identical =
		header_identity(&a) == header_identity(&b) &&
		a.end - a.body == b.end - b.body &&
		memcmp(a.body, b.body, (size_t) (a.end - a.body)) == 0;

	PG_FREE_IF_COPY(first, 0);
	PG_FREE_IF_COPY(second, 1);
	PG_RETURN_BOOL(identical);
}

/* The unseeded hash must be the low half of the hash with seed 0. */
PG_FUNCTION_INFO_V1(de9im_shape_hash);
Datum
de9im_shape_hash(PG_FUNCTION_ARGS)
{
	struct varlena *value = PG_GETARG_VARLENA_P(0);
	const Shape shape = varlena_get_shape(value);
	const bool has_seed = PG_NARGS() > 1;
	const uint64 hash =
		hash_bytes_extended(shape.body, (int) (shape.end - shape.body),
							has_seed ? (uint64) PG_GETARG_INT64(1) : 0) ^
		header_identity(&shape);

	PG_FREE_IF_COPY(value, 0);
	return has_seed ? UInt64GetDatum(hash) : UInt32GetDatum((uint32) hash);
}
