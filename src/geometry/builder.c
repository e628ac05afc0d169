/*
 * builder.c
 *	  Writes the stored form of a shape, one element after another.
 */
#include "geometry/builder.h"

#include <string.h>

#define HEADER_SIZE 8

/* The body starts after room for the largest header that we write. */
#define BODY_START (HEADER_SIZE + sizeof(float) * 2 * MAX_ORDINATES)

static size_t
builder_stride(const Builder *builder)
{
	return 2U + builder->has_z + builder->has_m;
}

static void *
extend(Builder *builder, size_t size)
{
	const size_t start = builder->size;

	if (start + size > builder->capacity)
	{
		const size_t capacity = builder->capacity * 2 > start + size
									? builder->capacity * 2
									: start + size;

		builder->bytes =
			builder->host->resize(builder->host, builder->bytes, capacity);
		builder->capacity = capacity;
	}
	builder->size += size;
	return builder->bytes + start;
}

Builder
builder_start(Host *host, int32_t srid)
{
	const size_t capacity = 256;

	return (Builder){.host = host,
					 .srid = srid,
					 .bytes = host_allocate(host, capacity),
					 .size = BODY_START,
					 .capacity = capacity};
}

Builder
builder_start_like(Host *host, const Shape *shape)
{
	Builder builder = builder_start(host, shape_tagged_srid(shape));

	builder.has_z = shape->has_z;
	builder.has_m = shape->has_m;
	return builder;
}

size_t
builder_open(Builder *builder, ShapeType type)
{
	const size_t element = builder->size;
	uint32_t *words = extend(builder, 2 * sizeof(uint32_t));

	words[0] = type;
	return element;
}

/* Ring sizes precede the vertices, but text reveals them afterwards. */
static void
insert_ring_sizes(Builder *builder, size_t offset)
{
	const size_t rings = builder->ring_sizes.count;
	const size_t table_size = (rings + 1) / 2 * sizeof(double);
	const size_t vertex_bytes = builder->size - offset;
	uint8_t *table;

	extend(builder, table_size);
	table = builder->bytes + offset;
	memmove(table + table_size, table, vertex_bytes);
	memset(table, 0, table_size);
	memcpy(table, builder->ring_sizes.items, rings * sizeof(uint32_t));
	builder->ring_sizes.count = 0;
}

void
builder_close(Builder *builder, size_t element, size_t count)
{
	uint32_t *words = (uint32_t *) (builder->bytes + element);

	words[1] = (uint32_t) count;
	if (builder->ring_sizes.count > 0)
		insert_ring_sizes(builder, element + 2 * sizeof(uint32_t));
}

double *
builder_add_vertices(Builder *builder, size_t count)
{
	return extend(builder, count * builder_stride(builder) * sizeof(double));
}

void
builder_pad_vertex(Builder *builder, const double *ordinates, bool has_z,
				   bool has_m)
{
	double *vertex = builder_add_vertices(builder, 1);

	memcpy(vertex, ordinates, sizeof(Vertex));
	if (builder->has_z)
		vertex[2] = has_z ? ordinates[2] : NAN;
	if (builder->has_m)
		vertex[2 + builder->has_z] = has_m ? ordinates[2 + has_z] : NAN;
}

void
builder_end_ring(Builder *builder, size_t vertex_count)
{
	*ARRAY_PUSH(builder->host, builder->ring_sizes) = (uint32_t) vertex_count;
}

void
builder_copy_vertices(Builder *builder, const double *ordinates, size_t count)
{
	if (count > 0)
		memcpy(builder_add_vertices(builder, count), ordinates,
			   count * builder_stride(builder) * sizeof(double));
}

void
builder_copy_element(Builder *builder, const Element *element)
{
	const size_t opened = builder_open(builder, element->type);

	builder_copy_vertices(builder, element->ordinates, element->vertex_count);
	for (uint32_t i = 0; element->type == SHAPE_POLYGON && i < element->count;
		 i++)
		builder_end_ring(builder, element->ring_sizes[i]);
	builder_close(builder, opened, element->count);
}

void
builder_add_point(Builder *builder, Vertex vertex)
{
	const size_t element = builder_open(builder, SHAPE_POINT);

	builder_copy_vertices(builder, (const double[]){vertex.x, vertex.y}, 1);
	builder_close(builder, element, 1);
}

void
builder_add_line(Builder *builder, const Vertex *vertices, size_t count)
{
	const size_t element = builder_open(builder, SHAPE_LINESTRING);

	builder_copy_vertices(builder, (const double *) vertices, count);
	builder_close(builder, element, count);
}

void
builder_add_ring(Builder *builder, const Vertex *vertices, size_t count)
{
	builder_copy_vertices(builder, (const double *) vertices, count);
	builder_end_ring(builder, count);
}

/* PostGIS stores no box where the vertices are as quick to read. */
static bool
deserves_box(const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	shape_next(&cursor, &element);
	if ((element.type == SHAPE_MULTIPOINT ||
		 element.type == SHAPE_MULTILINESTRING) &&
		element.count == 1)
		shape_next(&cursor, &element);
	return element.type > SHAPE_LINESTRING || element.count > 2;
}

static void
write_range(const Shape *shape, size_t ordinate, float range[2])
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;
	double least = INFINITY;
	double greatest = -INFINITY;

	while (shape_next(&cursor, &element))
	{
		const size_t count = element_outline_size(&element);

		for (size_t i = 0; i < count; i++)
		{
			const double value =
				element.ordinates[i * (size_t) shape->stride + ordinate];

			least = lesser(value, least);
			greatest = greater(value, greatest);
		}
	}
	range[0] = stored_lower_bound(least);
	range[1] = stored_upper_bound(greatest);
}

/* Writes all but the box of a shape's header. */
static void
write_header(uint8_t *header, const Shape *shape)
{
	memset(header, 0, SHAPE_LENGTH_WORD);
	header[4] = (uint32_t) shape->srid >> 16 & 0x1F;
	header[5] = (uint32_t) shape->srid >> 8 & 0xFF;
	header[6] = (uint32_t) shape->srid & 0xFF;
	header[7] = SHAPE_FLAG_VERSION_2 | (shape->has_z ? SHAPE_FLAG_Z : 0) |
				(shape->has_m ? SHAPE_FLAG_M : 0) |
				(shape->geodetic ? SHAPE_FLAG_GEODETIC : 0);
}

StoredShape
copy_with_geodetic_flag(Host *host, const Shape *shape, bool geodetic)
{
	const size_t body_size = (size_t) (shape->end - shape->body);
	uint8_t *bytes = host_allocate(host, HEADER_SIZE + body_size);
	Shape flagged = *shape;

	flagged.geodetic = geodetic;
	write_header(bytes, &flagged);
	memcpy(bytes + HEADER_SIZE, shape->body, body_size);
	return (StoredShape){bytes, HEADER_SIZE + body_size};
}

StoredShape
builder_finish(Builder *builder)
{
	const size_t stride = builder_stride(builder);
	const size_t body_size = builder->size - BODY_START;
	const Shape shape = {.srid = srid_untagged(builder->srid),
						 .has_z = builder->has_z,
						 .has_m = builder->has_m,
						 .geodetic = srid_is_geodetic(builder->srid),
						 .stride = (int) stride,
						 .body = builder->bytes + BODY_START,
						 .end = builder->bytes + builder->size};
	uint8_t *header = builder->bytes;
	size_t header_size = HEADER_SIZE;
	ShapeError obstacle;
	Box box;

	write_header(header, &shape);

	/*
	 * Three kinds of shape get no box.  One that cannot be related must not be
	 * dismissed by its box.  A curve or surface keeps the bytes that version
	 * 1.0 wrote.  A geodetic box would be geocentric, which only PostGIS
	 * reads.
	 */
	if (!shape.geodetic && deserves_box(&shape) && shape_is_linear(&shape) &&
		shape_compute_box(&shape, &box, &obstacle) && !box_is_empty(box))
	{
		header[7] |= SHAPE_FLAG_BOX;
		for (size_t ordinate = 0; ordinate < stride; ordinate++)
		{
			write_range(&shape, ordinate, (float *) (header + header_size));
			header_size += 2 * sizeof(float);
		}
	}
	memmove(header + header_size, shape.body, body_size);
	host_release(builder->host, builder->ring_sizes.items);
	return (StoredShape){header, header_size + body_size};
}

Shape
stored_shape_view(StoredShape stored)
{
	Shape shape;

	shape_peek(stored.bytes, stored.size, &shape);
	return shape;
}
