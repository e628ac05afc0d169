/*
 * fingerprint.c
 *	  Recognises a fault from one run to the next, by a truncated SHA-256.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "common/cryptohash.h"
#include "common/hashfn.h"
#include "common/sha2.h"
#include "miscadmin.h"
#include "port/pg_bswap.h"
#include "utils/hsearch.h"

#include "graph/corners.h"
#include "pg/type/datum.h"
#include "saved/catalog/box_datum.h"
#include "saved/runs/fingerprint.h"
#include "saved/catalog/utf8.h"
#include "check/layer/scan.h"

typedef struct RowPrint
{
	const char *id;
	pg_uuid_t print; /* of its id and geometry */
} RowPrint;

typedef struct LayerPrints
{
	Fingerprinter *printer;
	Source source;
	HTAB *rows; /* of RowPrint, for the rows that have a fault */
} LayerPrints;

typedef struct Repeats
{
	pg_uuid_t print;
	uint64 count;
} Repeats;

struct Fingerprinter
{
	MemoryContext context;
	pg_cryptohash_ctx *hash;
	LayerPrints *layer;
	LayerPrints *other; /* the same, for a rule within one layer */
	HTAB *repeats;		/* has each fingerprint that is taken */
	bool with_version_1;
	bool finds_gaps;
};

static void
check_hash(const Fingerprinter *printer, int status)
{
	if (status < 0)
		elog(ERROR, "could not compute a fingerprint: %s",
			 pg_cryptohash_error(printer->hash));
}

static void
begin_print(Fingerprinter *printer)
{
	check_hash(printer, pg_cryptohash_init(printer->hash));
}

static void
add_bytes(Fingerprinter *printer, const void *bytes, size_t size)
{
	check_hash(printer, pg_cryptohash_update(printer->hash, bytes, size));
}

static void
add_string(Fingerprinter *printer, const char *text)
{
	add_bytes(printer, text, strlen(text) + 1);
}

/* In one byte order, as a dump may be restored on another kind of machine. */
static void
add_number(Fingerprinter *printer, uint64 number)
{
	const uint64 bytes = pg_hton64(number);

	add_bytes(printer, &bytes, sizeof(bytes));
}

static void
add_ordinate(Fingerprinter *printer, double ordinate)
{
	uint64 bits = 0;

	if (ordinate != 0) /* -0 is the same place */
		memcpy(&bits, &ordinate, sizeof(bits));
	add_number(printer, bits);
}

static pg_uuid_t
end_print(Fingerprinter *printer)
{
	uint8 digest[PG_SHA256_DIGEST_LENGTH];
	pg_uuid_t print;

	check_hash(printer,
			   pg_cryptohash_final(printer->hash, digest, sizeof(digest)));
	memcpy(print.data, digest, UUID_LEN);
	return print;
}

/* Not the stored bytes, which vary with the tool that wrote them. */
static void
add_geometry(Fingerprinter *printer, const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	add_number(printer, (uint32) shape->srid);
	while (shape_next(&cursor, &element))
	{
		add_number(printer, element.type);
		add_number(printer, element.count);
		for (uint32 i = 0; element.type == SHAPE_POLYGON && i < element.count;
			 i++)
			add_number(printer, element.ring_sizes[i]);
		for (size_t i = 0; i < element.vertex_count; i++)
		{
			const Vertex vertex = shape_vertex(shape, element.ordinates, i);

			CHECK_FOR_INTERRUPTS();
			add_ordinate(printer, vertex.x);
			add_ordinate(printer, vertex.y);
		}
	}
}

static int
compare_vertices(const void *a, const void *b, void *context)
{
	return vertex_compare(*(const Vertex *) a, *(const Vertex *) b);
}

/* As a set of vertices: where a ring starts may depend on unrelated rows. */
static void
add_vertex_set(Fingerprinter *printer, const Shape *location)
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
	ARRAY_SORT(&memory.host, vertices, compare_vertices, NULL);
	for (size_t i = 0; i < vertices.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (i > 0 && vertex_equal(vertices.items[i - 1], vertices.items[i]))
			continue;
		add_ordinate(printer, vertices.items[i].x);
		add_ordinate(printer, vertices.items[i].y);
	}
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

static LayerPrints *
start_layer(Fingerprinter *printer, const Source *source)
{
	const HASHCTL rows = {.keysize = sizeof(char *),
						  .entrysize = sizeof(RowPrint),
						  .hash = hash_id,
						  .match = compare_ids,
						  .hcxt = printer->context};
	LayerPrints *layer = palloc(sizeof(LayerPrints));

	*layer = (LayerPrints){
		printer, *source,
		hash_create("de9im rows at fault", 64, &rows,
					HASH_ELEM | HASH_FUNCTION | HASH_COMPARE | HASH_CONTEXT)};
	return layer;
}

void
fingerprinter_end(Fingerprinter *printer)
{
	pg_cryptohash_free(printer->hash);
}

static RowPrint *
find_row(const LayerPrints *layer, const char *id)
{
	return id != NULL ? hash_search(layer->rows, &id, HASH_FIND, NULL) : NULL;
}

static void
want_row(LayerPrints *layer, const char *id)
{
	RowPrint *row;
	bool found;

	if (id == NULL)
		return;
	row = hash_search(layer->rows, &id, HASH_ENTER, &found);
	if (!found)
		*row = (RowPrint){MemoryContextStrdup(layer->printer->context, id)};
}

/* A ctid changes with every update, and says nothing of the row. */
static bool
has_lasting_ids(const LayerPrints *layer)
{
	return !list_member_int(layer->source.key_numbers,
							SelfItemPointerAttributeNumber);
}

static void
print_row(const VisitedRow *row, void *context)
{
	const LayerPrints *layer = context;
	Fingerprinter *printer = layer->printer;
	RowPrint *entry = find_row(layer, row->id);
	pg_uuid_t print;

	if (entry == NULL)
		return;
	begin_print(printer);
	if (has_lasting_ids(layer))
		add_string(printer, text_as_utf8(row->id));
	if (row->shape != NULL)
		add_geometry(printer, row->shape);
	else if (row->unreadable != NULL)
		add_bytes(printer, VARDATA(row->unreadable),
				  VARSIZE(row->unreadable) - VARHDRSZ);
	print = end_print(printer);

	/* Rows may share an id, and a sum does not depend on their order. */
	for (int i = 0; i < UUID_LEN; i++)
		entry->print.data[i] += print.data[i];
}

static void
read_layer(LayerPrints *layer, const BoxSet *region)
{
	if (hash_get_num_entries(layer->rows) > 0)
		source_scan_region(&layer->source, region, print_row, layer);
}

static bool
needs_version_1(const Fingerprinter *printer, const FoundFaults *found)
{
	return printer->with_version_1 ||
		   found_value(found, FOUND_LOCATION).isnull;
}

/* Reads the rows of the faults that need version 1. */
static void
read_rows(Fingerprinter *printer, const Check *check, FoundFaults *found,
		  bool only_nearby)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	BoxList places = {0};
	BoxSet nearby;

	while (found_faults_next(found))
	{
		const Box anchor = box_from_datum(found_value(found, FOUND_ANCHOR));
		const NullableDatum location = found_value(found, FOUND_LOCATION);

		if (!needs_version_1(printer, found))
			continue;
		want_row(printer->layer, found_text(found, FOUND_ID));
		want_row(printer->other, found_text(found, FOUND_OTHER_ID));
		only_nearby &= !location.isnull && !box_is_empty(anchor);
		if (only_nearby)
			*ARRAY_PUSH(&memory.host, places) = check_window(
				check, datum_get_header(location.value).srid, anchor);
	}
	nearby = box_set_around(&memory.host, places);
	read_layer(printer->layer, only_nearby ? &nearby : NULL);
	if (printer->other != printer->layer)
		read_layer(printer->other, only_nearby ? &nearby : NULL);
}

Fingerprinter *
fingerprinter_start(const Check *check, FoundFaults *found,
					Version1Rows version_1)
{
	const HASHCTL repeats = {.keysize = sizeof(pg_uuid_t),
							 .entrysize = sizeof(Repeats),
							 .hcxt = CurrentMemoryContext};
	Fingerprinter *printer = palloc(sizeof(Fingerprinter));

	printer->context = CurrentMemoryContext;
	printer->hash = pg_cryptohash_create(PG_SHA256);
	printer->layer = start_layer(printer, &check->layer);
	printer->other = check->has_other ? start_layer(printer, &check->other)
									  : printer->layer;
	printer->repeats = hash_create("de9im fingerprints", 64, &repeats,
								   HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
	printer->with_version_1 = version_1 != VERSION_1_UNWANTED;
	printer->finds_gaps = check->family.variants[0].locality == LOCALITY_GAPS;
	read_rows(printer, check, found, version_1 == VERSION_1_NEARBY_ROWS);
	return printer;
}

static pg_uuid_t
row_print(const LayerPrints *layer, const char *id)
{
	const RowPrint *row = find_row(layer, id);

	return row != NULL ? row->print : (pg_uuid_t){{0}};
}

static pg_uuid_t
id_print(const LayerPrints *layer, const char *id)
{
	if (id == NULL || !has_lasting_ids(layer))
		return (pg_uuid_t){{0}};
	begin_print(layer->printer);
	add_string(layer->printer, text_as_utf8(id));
	return end_print(layer->printer);
}

static void
begin_with_rows(Fingerprinter *printer, pg_uuid_t row, pg_uuid_t other_row)
{
	/* Which of a layer's two rows comes first depends on the collation. */
	const bool swap = printer->other == printer->layer &&
					  memcmp(&row, &other_row, UUID_LEN) < 0;

	begin_print(printer);
	add_bytes(printer, swap ? &other_row : &row, UUID_LEN);
	add_bytes(printer, swap ? &row : &other_row, UUID_LEN);
}

static pg_uuid_t
fingerprint_rows(Fingerprinter *printer, const FoundFaults *found)
{
	NullableDatum location = found_value(found, FOUND_FULL_LOCATION);

	if (location.isnull)
		location = found_value(found, FOUND_LOCATION);
	begin_with_rows(
		printer, row_print(printer->layer, found_text(found, FOUND_ID)),
		row_print(printer->other, found_text(found, FOUND_OTHER_ID)));
	if (!location.isnull)
	{
		const Shape shape = datum_get_shape(location.value);

		add_vertex_set(printer, &shape);
	}
	return end_print(printer);
}

pg_uuid_t
fingerprint_location(Fingerprinter *printer, const char *id,
					 const char *other_id, Datum location)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	const Shape shape = datum_get_shape(location);
	const CornerList corners = shape_corners(&memory.host, &shape);

	/* A gap names two of the rows around it, but is the same with others. */
	if (printer->finds_gaps && corners.count > 0 &&
		corners.items[0].dimension == 2)
		id = other_id = NULL;
	begin_with_rows(printer, id_print(printer->layer, id),
					id_print(printer->other, other_id));
	add_number(printer, (uint32) shape.srid);
	for (size_t i = 0; i < corners.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		add_ordinate(printer, corners.items[i].vertex.x);
		add_ordinate(printer, corners.items[i].vertex.y);
		add_number(printer,
				   corners.items[i].degree << 2 | corners.items[i].dimension);
	}
	host_release(&memory.host, corners.items);
	return end_print(printer);
}

static Repeats *
find_repeats(Fingerprinter *printer, const pg_uuid_t *print, bool *is_taken)
{
	Repeats *repeats =
		hash_search(printer->repeats, print, HASH_ENTER, is_taken);

	if (!*is_taken)
		repeats->count = 0;
	return repeats;
}

void
fingerprinter_reserve(Fingerprinter *printer, const pg_uuid_t *print)
{
	bool is_taken;

	find_repeats(printer, print, &is_taken);
}

static pg_uuid_t
make_unique(Fingerprinter *printer, pg_uuid_t print)
{
	bool is_taken;
	Repeats *repeats = find_repeats(printer, &print, &is_taken);

	while (is_taken)
	{
		begin_print(printer);
		add_bytes(printer, &repeats->print, UUID_LEN);
		add_number(printer, ++repeats->count);
		print = end_print(printer);
		find_repeats(printer, &print, &is_taken);
	}
	return print;
}

static Fingerprints
take_fingerprints(Fingerprinter *printer, const FoundFaults *found)
{
	const NullableDatum location = found_value(found, FOUND_LOCATION);
	Fingerprints prints = {0};

	if (needs_version_1(printer, found))
		prints.version_1 =
			make_unique(printer, fingerprint_rows(printer, found));
	prints.version_2 =
		location.isnull
			? prints.version_1
			: make_unique(printer, fingerprint_location(
									   printer, found_text(found, FOUND_ID),
									   found_text(found, FOUND_OTHER_ID),
									   location.value));
	return prints;
}

Fingerprints *
fingerprinter_take_all(Fingerprinter *printer, FoundFaults *found)
{
	Fingerprints *prints = palloc_extended(
		found_faults_count(found) * sizeof(Fingerprints), MCXT_ALLOC_HUGE);

	for (size_t i = 0; found_faults_next(found); i++)
		prints[i] = take_fingerprints(printer, found);
	return prints;
}
