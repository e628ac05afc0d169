/*
 * geojson.c
 *	  Reads a GeoJSON (RFC 7946) geometry, feature or feature collection from
 *	  jsonb, with the "crs" member of the 2008 specification.
 */
#include "postgres.h"

#include <ctype.h>
#include <math.h>

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/formatting.h"

#include "geometry/reader.h"
#include "pg/type/arguments.h"
#include "pg/type/datum.h"
#include "pg/type/geojson.h"

#define WGS84_SRID 4326

/* A value, with its path from the root for messages. */
typedef struct JsonNode
{
	const struct JsonNode *parent;
	const char *key; /* NULL in an array */
	uint32 index;
	JsonbValue value; /* of type jbvNull if it is missing */
	bool is_missing;
} JsonNode;

typedef struct GeoJsonReader
{
	Builder builder;
	uint32 max_ordinates; /* in any position so far */
	bool has_srid;		  /* a geometry has set the builder's SRID */
	InputError *error;
} GeoJsonReader;

static char *
node_path(const JsonNode *node)
{
	if (node->parent == NULL)
		return pstrdup("$");
	if (node->key != NULL)
		return psprintf("%s.%s", node_path(node->parent), node->key);
	return psprintf("%s[%u]", node_path(node->parent), node->index);
}

static bool
fail_as(GeoJsonReader *reader, int sqlstate, const JsonNode *node,
		const char *expected)
{
	*reader->error =
		(InputError){sqlstate, psprintf("invalid GeoJSON: expected %s at %s",
										expected, node_path(node))};
	return false;
}

static bool
fail(GeoJsonReader *reader, const JsonNode *node, const char *expected)
{
	return fail_as(reader, ERRCODE_INVALID_TEXT_REPRESENTATION, node,
				   expected);
}

static bool
is_array(const JsonNode *node)
{
	return node->value.type == jbvBinary &&
		   JsonContainerIsArray(node->value.val.binary.data);
}

static uint32
item_count(const JsonNode *array)
{
	return JsonContainerSize(array->value.val.binary.data);
}

static JsonNode
array_item(const JsonNode *array, uint32 index)
{
	JsonbValue *value =
		getIthJsonbValueFromContainer(array->value.val.binary.data, index);
	const JsonNode item = {array, NULL, index, *value, false};

	pfree(value);
	CHECK_FOR_INTERRUPTS();
	return item;
}

static JsonNode
object_member(const JsonNode *object, const char *key)
{
	JsonNode member = {object, key, 0, {.type = jbvNull}, true};

	if (object->value.type == jbvBinary &&
		JsonContainerIsObject(object->value.val.binary.data))
		member.is_missing = getKeyJsonValueFromContainer(
								object->value.val.binary.data, key,
								(int) strlen(key), &member.value) == NULL;
	return member;
}

/* Empty if it is not a string. */
static Span
string_of(const JsonNode *node)
{
	if (node->value.type != jbvString)
		return span_of("");
	return (Span){node->value.val.string.val,
				  (size_t) node->value.val.string.len};
}

static bool
read_number(GeoJsonReader *reader, const JsonNode *node, double *number)
{
	if (node->value.type != jbvNumeric)
		return fail(reader, node, "a number");
	*number = DatumGetFloat8(DirectFunctionCall1(
		numeric_float8_no_overflow, NumericGetDatum(node->value.val.numeric)));
	return !isinf(*number) ||
		   fail_as(reader, ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE, node,
				   RANGE_EXPECTATION);
}

/*
 * Numbers after the fourth are ignored.  Returns false with no error if the
 * builder has too few ordinates.
 */
static bool
read_position(GeoJsonReader *reader, const JsonNode *position)
{
	const uint32 count =
		is_array(position) ? Min(item_count(position), MAX_ORDINATES) : 0;
	double ordinates[MAX_ORDINATES] = {0};

	if (count < 2)
		return fail(reader, position, "a position of at least two numbers");
	if (count > reader->max_ordinates)
	{
		reader->max_ordinates = count;
		return false;
	}

	for (uint32 i = 0; i < count; i++)
	{
		const JsonNode number = array_item(position, i);

		if (!read_number(reader, &number, &ordinates[i]))
			return false;
	}
	builder_pad_vertex(&reader->builder, ordinates, count > 2, count > 3);
	return true;
}

static bool
read_ring(GeoJsonReader *reader, const JsonNode *ring)
{
	if (!is_array(ring))
		return fail(reader, ring, "an array of positions");
	for (uint32 i = 0; i < item_count(ring); i++)
	{
		const JsonNode position = array_item(ring, i);

		if (!read_position(reader, &position))
			return false;
	}
	builder_end_ring(&reader->builder, item_count(ring));
	return true;
}

static bool read_geometry(GeoJsonReader *reader, const JsonNode *geometry,
						  int32 srid, int depth);

/* Reads an element from its coordinates or, for a collection, geometries. */
static bool
read_element(GeoJsonReader *reader, ShapeType type, const JsonNode *contents,
			 int32 srid, int depth)
{
	const size_t element = builder_open(&reader->builder, type);
	uint32 count;
	bool ok = true;

	if (depth > SHAPE_MAX_DEPTH)
		return fail_as(reader, ERRCODE_PROGRAM_LIMIT_EXCEEDED,
					   &(JsonNode){NULL}, DEPTH_EXPECTATION);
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
		const JsonNode item = array_item(contents, i);

		if (type == SHAPE_LINESTRING)
			ok = read_position(reader, &item);
		else if (type == SHAPE_POLYGON)
			ok = read_ring(reader, &item);
		else if (type == SHAPE_COLLECTION)
			ok = read_geometry(reader, &item, srid, depth + 1);
		else
			ok = read_element(reader, shape_types[type].plain_member, &item,
							  srid, depth + 1);
	}
	if (ok)
		builder_close(&reader->builder, element, count);
	return ok;
}

/*
 * The SRID in a name such as EPSG:2056, a URN or a URL, or 0 if there is none.
 * A compound name gives its horizontal system first.
 */
static int32
srid_of_crs_name(Span typed)
{
	const Span name = span_skip_prefix(span_trim(typed), "urn:ogc:def:crs,");
	char *system = asc_tolower(name.start, name.length);
	char *code = system + strcspn(system, ",+&");
	long srid;

	*code = '\0';
	if (strstr(system, "crs84") != NULL)
		return WGS84_SRID;
	if (strstr(system, "epsg") == NULL && strstr(system, "esri") == NULL)
		return 0;

	while (isdigit((unsigned char) code[-1]))
		code--;
	srid = strtol(code, NULL, 10);
	return strchr(":/#", code[-1]) != NULL && srid <= SHAPE_MAX_SRID
			   ? (int32) srid
			   : 0;
}

/* Replaces the inherited SRID if the object has a crs of its own. */
static bool
read_crs(GeoJsonReader *reader, const JsonNode *object, int32 *srid)
{
	const JsonNode crs = object_member(object, "crs");
	const JsonNode properties = object_member(&crs, "properties");
	const JsonNode name = object_member(&properties, "name");

	if (crs.value.type == jbvNull)
		return true;
	*srid = srid_of_crs_name(string_of(&name));
	if (*srid == 0)
		return fail(reader, &name, "a name such as \"EPSG:3857\"");
	if (!reader->has_srid)
		reader->builder.srid = *srid;
	return true;
}

/* A shape has one SRID, so all of its geometries must agree. */
static bool
set_srid(GeoJsonReader *reader, const JsonNode *geometry, int32 srid)
{
	if (reader->has_srid && srid != reader->builder.srid)
		return fail_as(reader, ERRCODE_DATA_EXCEPTION, geometry,
					   psprintf("SRID %d as before, not %d,",
								reader->builder.srid, srid));
	reader->builder.srid = srid;
	reader->has_srid = true;
	return true;
}

static bool
has_type(const JsonNode *object, const char *type)
{
	const JsonNode name = object_member(object, "type");

	return span_spells(string_of(&name), type);
}

static bool
read_geometry(GeoJsonReader *reader, const JsonNode *geometry, int32 srid,
			  int depth)
{
	const JsonNode name = object_member(geometry, "type");

	if (!read_crs(reader, geometry, &srid))
		return false;
	for (ShapeType type = SHAPE_POINT; type <= SHAPE_COLLECTION; type++)
	{
		if (span_spells(string_of(&name), shape_types[type].name))
		{
			const bool is_collection = type == SHAPE_COLLECTION;
			const JsonNode contents = object_member(
				geometry, is_collection ? "geometries" : "coordinates");

			return (is_collection || set_srid(reader, geometry, srid)) &&
				   read_element(reader, type, &contents, srid, depth);
		}
	}
	return fail(reader, &name,
				"a geometry type, such as \"Point\" or \"Polygon\",");
}

/*
 * Adds the feature's geometry to the shape and to the count, unless it is
 * null.  PostGIS 3.3 writes a null geometry as one with a null type.
 */
static bool
read_feature(GeoJsonReader *reader, const JsonNode *feature, int32 srid,
			 int depth, uint32 *count)
{
	const JsonNode geometry = object_member(feature, "geometry");
	const JsonNode name = object_member(&geometry, "type");

	if (geometry.is_missing)
		return fail(reader, &geometry, "a geometry or null");
	if (!read_crs(reader, feature, &srid))
		return false;
	if (geometry.value.type == jbvNull ||
		(!name.is_missing && name.value.type == jbvNull))
		return true;
	(*count)++;
	return read_geometry(reader, &geometry, srid, depth);
}

static bool
read_feature_collection(GeoJsonReader *reader, const JsonNode *collection)
{
	const JsonNode features = object_member(collection, "features");
	const size_t element = builder_open(&reader->builder, SHAPE_COLLECTION);
	int32 srid = WGS84_SRID;
	uint32 count = 0;

	if (!read_crs(reader, collection, &srid))
		return false;
	if (!is_array(&features))
		return fail(reader, &features, "an array");
	for (uint32 i = 0; i < item_count(&features); i++)
	{
		const JsonNode feature = array_item(&features, i);

		if (!read_feature(reader, &feature, srid, 2, &count))
			return false;
	}
	builder_close(&reader->builder, element, count);
	return true;
}

static bool
read_document(GeoJsonReader *reader, Jsonb *json)
{
	const JsonNode root = {
		.value = {.type = jbvBinary, .val.binary.data = &json->root}};
	uint32 count = 0;

	if (has_type(&root, "FeatureCollection"))
		return read_feature_collection(reader, &root);
	if (!has_type(&root, "Feature"))
		return read_geometry(reader, &root, WGS84_SRID, 1);

	if (!read_feature(reader, &root, WGS84_SRID, 1, &count))
		return false;
	if (count == 0)
		builder_close(&reader->builder,
					  builder_open(&reader->builder, SHAPE_COLLECTION), 0);
	return true;
}

/*
 * GeoJSON does not declare Z or M, so reading starts again, at most twice, on
 * meeting a position with more ordinates than the shape has so far.
 */
bool
input_geojson(Jsonb *json, Datum *shape, InputError *error)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	GeoJsonReader reader = {.max_ordinates = 2, .error = error};

	for (;;)
	{
		const uint32 ordinates = reader.max_ordinates;

		reader.builder = builder_start(&memory.host, WGS84_SRID);
		reader.builder.has_z = ordinates > 2;
		reader.builder.has_m = ordinates > 3;
		reader.has_srid = false;
		if (read_document(&reader, json))
			break;
		if (reader.max_ordinates == ordinates)
			return false;
		pfree(reader.builder.bytes);
	}
	*shape = stored_shape_get_datum(builder_finish(&reader.builder));
	return true;
}
