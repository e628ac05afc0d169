/*
 * geojson.c
 *	  Reads a GeoJSON geometry or feature, once PostgreSQL has parsed the JSON.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "utils/builtins.h"

#include "geometry/reader.h"
#include "pg/type/arguments.h"
#include "pg/type/input.h"

#define WGS84_SRID 4326

/* A value, and the way to it from the top, for messages. */
typedef struct Place
{
	const struct Place *parent;
	const char *key; /* NULL in an array */
	uint32 index;
	JsonbValue value; /* of type jbvNull if it is missing */
	bool is_missing;
} Place;

typedef struct GeoJsonReader
{
	Builder builder;
	uint32 widest; /* the most numbers in any position so far */
	InputError *error;
} GeoJsonReader;

static char *
place_path(const Place *place)
{
	if (place->parent == NULL)
		return pstrdup("$");
	if (place->key != NULL)
		return psprintf("%s.%s", place_path(place->parent), place->key);
	return psprintf("%s[%u]", place_path(place->parent), place->index);
}

static bool
fail_as(GeoJsonReader *reader, int sqlstate, const Place *place,
		const char *expected)
{
	*reader->error =
		(InputError){sqlstate,
					 psprintf("invalid GeoJSON: expected %s at %s", expected,
							  place_path(place)),
					 NULL};
	return false;
}

static bool
fail(GeoJsonReader *reader, const Place *place, const char *expected)
{
	return fail_as(reader, ERRCODE_INVALID_TEXT_REPRESENTATION, place,
				   expected);
}

static bool
is_array(const Place *place)
{
	return place->value.type == jbvBinary &&
		   JsonContainerIsArray(place->value.val.binary.data);
}

static uint32
item_count(const Place *array)
{
	return JsonContainerSize(array->value.val.binary.data);
}

static Place
array_item(const Place *array, uint32 index)
{
	JsonbValue *value =
		getIthJsonbValueFromContainer(array->value.val.binary.data, index);
	const Place item = {array, NULL, index, *value, false};

	pfree(value);
	CHECK_FOR_INTERRUPTS();
	return item;
}

static Place
object_member(const Place *object, const char *key)
{
	Place member = {object, key, 0, {.type = jbvNull}, true};

	if (object->value.type == jbvBinary &&
		JsonContainerIsObject(object->value.val.binary.data))
		member.is_missing = getKeyJsonValueFromContainer(
								object->value.val.binary.data, key,
								(int) strlen(key), &member.value) == NULL;
	return member;
}

/* Empty if it is not a string. */
static Span
string_of(const Place *place)
{
	if (place->value.type != jbvString)
		return span_of("");
	return (Span){place->value.val.string.val,
				  (size_t) place->value.val.string.len};
}

static bool
read_number(GeoJsonReader *reader, const Place *place, double *number)
{
	char *digits;

	if (place->value.type != jbvNumeric)
		return fail(reader, place, "a number");
	digits = DatumGetCString(DirectFunctionCall1(
		numeric_out, NumericGetDatum(place->value.val.numeric)));
	*number = strtod(digits, NULL);
	pfree(digits);
	return !isinf(*number) ||
		   fail_as(reader, ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE, place,
				   RANGE_EXPECTATION);
}

/* Returns false with no error if the builder has too few ordinates. */
static bool
read_position(GeoJsonReader *reader, const Place *position)
{
	const uint32 count = is_array(position) ? item_count(position) : 0;
	double ordinates[MAX_ORDINATES] = {0};

	if (count < 2 || count > MAX_ORDINATES)
		return fail(reader, position, "a position of two to four numbers");
	if (count > reader->widest)
	{
		reader->widest = count;
		return false;
	}

	for (uint32 i = 0; i < count; i++)
	{
		const Place number = array_item(position, i);

		if (!read_number(reader, &number, &ordinates[i]))
			return false;
	}
	builder_pad_vertex(&reader->builder, ordinates, count > 2, count > 3);
	return true;
}

static bool
read_ring(GeoJsonReader *reader, const Place *ring)
{
	if (!is_array(ring))
		return fail(reader, ring, "an array of positions");
	for (uint32 i = 0; i < item_count(ring); i++)
	{
		const Place position = array_item(ring, i);

		if (!read_position(reader, &position))
			return false;
	}
	builder_end_ring(&reader->builder, item_count(ring));
	return true;
}

static bool read_geometry(GeoJsonReader *reader, const Place *geometry,
						  int depth);

/* Reads an element from its coordinates or, for a collection, geometries. */
static bool
read_element(GeoJsonReader *reader, ShapeType type, const Place *contents,
			 int depth)
{
	const size_t element = builder_open(&reader->builder, type);
	uint32 count;
	bool ok = true;

	if (depth > SHAPE_MAX_DEPTH)
		return fail_as(reader, ERRCODE_PROGRAM_LIMIT_EXCEEDED, &(Place){NULL},
					   DEPTH_EXPECTATION);
	if (!is_array(contents))
		return fail(reader, contents, "an array");
	count = item_count(contents);

	if (type == SHAPE_POINT && count > 0)
	{
		builder_close(&reader->builder, element, 1);
		return read_position(reader, contents);
	}
	for (uint32 i = 0; ok && i < count; i++)
	{
		const Place item = array_item(contents, i);

		if (type == SHAPE_LINESTRING)
			ok = read_position(reader, &item);
		else if (type == SHAPE_POLYGON)
			ok = read_ring(reader, &item);
		else if (type == SHAPE_COLLECTION)
			ok = read_geometry(reader, &item, depth + 1);
		else
			ok = read_element(reader, shape_types[type].plain_member, &item,
							  depth + 1);
	}
	if (ok)
		builder_close(&reader->builder, element, count);
	return ok;
}

static bool
read_geometry(GeoJsonReader *reader, const Place *geometry, int depth)
{
	const Place name = object_member(geometry, "type");

	for (ShapeType type = SHAPE_POINT; type <= SHAPE_COLLECTION; type++)
	{
		if (span_spells(string_of(&name), shape_types[type].name))
		{
			const Place contents = object_member(
				geometry,
				type == SHAPE_COLLECTION ? "geometries" : "coordinates");

			return read_element(reader, type, &contents, depth);
		}
	}
	fail(reader, &name, "a geometry type, such as \"Point\" or \"Polygon\",");
	if (span_spells(string_of(&name), "FeatureCollection"))
		reader->error->hint =
			"Give one feature at a time, from jsonb_array_elements(document->'features').";
	return false;
}

/* The first GeoJSON had this member, and PostGIS and GDAL still write it. */
static bool
read_crs(GeoJsonReader *reader, const Place *object)
{
	const Place crs = object_member(object, "crs");
	const Place properties = object_member(&crs, "properties");
	const Place name = object_member(&properties, "name");
	const char *text =
		pnstrdup(string_of(&name).start, string_of(&name).length);
	const char *code = strrchr(text, ':');
	char *end;
	long srid;

	if (crs.value.type == jbvNull || strstr(text, "CRS84") != NULL)
		return true;
	if (code != NULL && (strstr(text, "EPSG:") || strstr(text, "epsg:")))
	{
		srid = strtol(code + 1, &end, 10);
		if (*end == '\0' && srid > 0 && srid <= SHAPE_MAX_SRID)
		{
			reader->builder.srid = (int32) srid;
			return true;
		}
	}
	return fail(reader, &name, "a name such as \"EPSG:3857\"");
}

/* A null geometry is empty.  PostGIS 3.3 writes it as a null type. */
static bool
read_feature(GeoJsonReader *reader, const Place *feature)
{
	const Place geometry = object_member(feature, "geometry");
	const Place name = object_member(&geometry, "type");

	if (geometry.is_missing)
		return fail(reader, &geometry, "a geometry or null");
	if (geometry.value.type != jbvNull &&
		(name.is_missing || name.value.type != jbvNull))
		return read_crs(reader, &geometry) &&
			   read_geometry(reader, &geometry, 1);
	builder_close(&reader->builder,
				  builder_open(&reader->builder, SHAPE_COLLECTION), 0);
	return true;
}

static bool
read_document(GeoJsonReader *reader, Jsonb *json)
{
	const Place top = {
		.value = {.type = jbvBinary, .val.binary.data = &json->root}};
	const Place name = object_member(&top, "type");

	return read_crs(reader, &top) && (span_spells(string_of(&name), "Feature")
										  ? read_feature(reader, &top)
										  : read_geometry(reader, &top, 1));
}

/* Nothing announces Z or M, so the first position with one starts it anew. */
bool
input_geojson(Jsonb *json, Datum *shape, InputError *error)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	GeoJsonReader reader = {.widest = 2, .error = error};

	for (;;)
	{
		const uint32 width = reader.widest;

		reader.builder = builder_start(&memory.host, WGS84_SRID);
		reader.builder.has_z = width > 2;
		reader.builder.has_m = width > 3;
		if (read_document(&reader, json))
			break;
		if (reader.widest == width)
			return false;
		pfree(reader.builder.bytes);
	}
	*shape = stored_shape_get_datum(builder_finish(&reader.builder));
	return true;
}
