/*
 * row_fingerprint.c
 *	  A fingerprint of the ids and whole geometries of a fault's rows.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "common/hashfn.h"

#include "geometry/order.h"
#include "pg/type/datum.h"
#include "check/layer/scan.h"
#include "saved/catalog/box_datum.h"
#include "saved/runs/digest.h"
#include "saved/runs/row_fingerprint.h"

typedef struct RowDigest
{
	const char *id;
	pg_uuid_t digest; /* of its id and geometry */
} RowDigest;

typedef struct LayerDigests
{
	const Source *source;
	HTAB *rows; /* of RowDigest, for the wanted rows */
} LayerDigests;

/* For a rule within one layer, the two are the same. */
struct RowDigests
{
	LayerDigests layer;
	LayerDigests other;
};

bool
source_has_lasting_ids(const Source *source)
{
	return !list_member_int(source->key_numbers,
							SelfItemPointerAttributeNumber);
}

/* Not the stored bytes, which vary with the tool that wrote them. */
static void
digest_geometry(Digest *digest, const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	digest_number(digest, (uint32) shape->srid);
	while (shape_next(&cursor, &element))
	{
		digest_number(digest, element.type);
		digest_number(digest, element.count);
		for (uint32 i = 0; element.type == SHAPE_POLYGON && i < element.count;
			 i++)
			digest_number(digest, element.ring_sizes[i]);
		for (size_t i = 0; i < element.vertex_count; i++)
			digest_vertex(digest, shape_vertex(shape, element.ordinates, i));
	}
}

/* As a set of vertices: where a ring starts may depend on unrelated rows. */
static void
digest_vertex_set(Digest *digest, const Shape *location)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	ARRAY(Vertex) vertices = {0};
	ShapeCursor cursor = shape_walk(location);
	Element element;

	while (shape_next(&cursor, &element))
	{
		for (size_t i = 0; i < element.vertex_count; i++)
			*ARRAY_PUSH(&memory.host, vertices) =
				shape_vertex(location, element.ordinates, i);
	}
	ARRAY_SORT_DISTINCT(&memory.host, vertices, compare_vertices);
	for (size_t i = 0; i < vertices.count; i++)
		digest_vertex(digest, vertices.items[i]);
	host_release(&memory.host, vertices.items);
}

static uint32
hash_id(const void *key, Size size)
{
	const char *id = *(const char *const *) key;

	return hash_bytes((const unsigned char *) id, (int) strlen(id));
}

static int
compare_ids(const void *a, const void *b, Size size)
{
	return strcmp(*(const char *const *) a, *(const char *const *) b);
}

static LayerDigests
start_layer(const Source *source)
{
	const HASHCTL rows = {.keysize = sizeof(char *),
						  .entrysize = sizeof(RowDigest),
						  .hash = hash_id,
						  .match = compare_ids,
						  .hcxt = CurrentMemoryContext};

	return (LayerDigests){
		source,
		hash_create("de9im rows at fault", 64, &rows,
					HASH_ELEM | HASH_FUNCTION | HASH_COMPARE | HASH_CONTEXT)};
}

static RowDigest *
find_row(const LayerDigests *layer, const char *id)
{
	return id != NULL ? hash_search(layer->rows, &id, HASH_FIND, NULL) : NULL;
}

static void
want_row(LayerDigests *layer, const FoundFaults *found, FoundColumn column)
{
	const char *id = found_text(found, column);

	if (id != NULL && find_row(layer, id) == NULL)
		*(RowDigest *) hash_search(layer->rows, &id, HASH_ENTER, NULL) =
			(RowDigest){MemoryContextStrdup(found->context, id)};
}

static void
digest_row(const VisitedRow *row, void *context)
{
	const LayerDigests *layer = context;
	RowDigest *entry = find_row(layer, row->id);
	Digest *digest;
	pg_uuid_t result;

	if (entry == NULL)
		return;
	digest = digest_start();
	if (source_has_lasting_ids(layer->source))
		digest_text(digest, row->id);
	if (row->shape != NULL)
		digest_geometry(digest, row->shape);
	else if (row->unreadable != NULL)
		digest_bytes(digest, VARDATA(row->unreadable),
					 VARSIZE(row->unreadable) - VARHDRSZ);
	result = digest_finish(digest);

	/* Rows may share an id, and a sum does not depend on their order. */
	for (int i = 0; i < UUID_LEN; i++)
		entry->digest.data[i] += result.data[i];
}

static void
read_layer(LayerDigests *layer, const BoxSet *region)
{
	if (hash_get_num_entries(layer->rows) > 0)
		source_scan_region(layer->source, region, digest_row, layer);
}

RowDigests *
row_digests_read(const Check *check, FoundFaults *found, WantedRows wanted)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	RowDigests *digests = palloc(sizeof(RowDigests));
	bool only_nearby = wanted == ROWS_AT_ALL_FAULTS;
	BoxList windows = {0};
	BoxSet nearby;

	digests->layer = start_layer(&check->layer);
	digests->other =
		check->has_other ? start_layer(&check->other) : digests->layer;
	while (found_faults_next(found))
	{
		const Box anchor = box_from_datum(found_value(found, FOUND_ANCHOR));
		const NullableDatum location = found_value(found, FOUND_LOCATION);

		if (wanted == ROWS_WITHOUT_LOCATION && !location.isnull)
			continue;
		want_row(&digests->layer, found, FOUND_ID);
		want_row(&digests->other, found, FOUND_OTHER_ID);
		only_nearby &= !location.isnull && !box_is_empty(anchor);
		if (only_nearby)
			*ARRAY_PUSH(&memory.host, windows) = check_window(
				check, datum_get_header(location.value).srid, anchor);
	}
	nearby = box_set_around(&memory.host, windows);
	read_layer(&digests->layer, only_nearby ? &nearby : NULL);
	if (check->has_other)
		read_layer(&digests->other, only_nearby ? &nearby : NULL);
	return digests;
}

static pg_uuid_t
digest_of_row(const LayerDigests *layer, const char *id)
{
	const RowDigest *row = find_row(layer, id);

	Assert(row != NULL || id == NULL);
	return row != NULL ? row->digest : NO_DIGEST;
}

pg_uuid_t
row_fingerprint(const RowDigests *digests, const FoundFaults *found)
{
	NullableDatum location = found_value(found, FOUND_FULL_LOCATION);
	Digest *digest = digest_start();

	if (location.isnull)
		location = found_value(found, FOUND_LOCATION);
	digest_pair(
		digest, digest_of_row(&digests->layer, found_text(found, FOUND_ID)),
		digest_of_row(&digests->other, found_text(found, FOUND_OTHER_ID)),
		digests->layer.rows != digests->other.rows);
	if (!location.isnull)
	{
		const Shape shape = datum_get_shape(location.value);

		digest_vertex_set(digest, &shape);
	}
	return digest_finish(digest);
}
