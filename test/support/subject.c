/*
 * subject.c
 *	  A shape as the engine holds it, with the memory that it owns.
 */
#include <stdlib.h>

#include "geometry/reader.h"
#include "support/check.h"
#include "support/subject.h"

Subject *
subject_view(const Shape *shape)
{
	Subject *subject = malloc(sizeof(Subject));
	ShapeError obstacle;

	REQUIRE(subject != NULL);
	*subject = (Subject){.cache = test_host(), .shape = *shape};
	subject->prepared =
		prepare_shape(&subject->cache.host, &subject->shape, &obstacle);
	return subject;
}

Subject *
subject_adopt(Host *host, StoredShape stored)
{
	void *bytes = malloc(stored.size);
	Subject *subject;
	Shape shape;

	REQUIRE(bytes != NULL);
	memcpy(bytes, stored.bytes, stored.size);
	host_release(host, stored.bytes);
	REQUIRE(shape_open(bytes, stored.size, &shape));
	subject = subject_view(&shape);
	subject->bytes = bytes;
	return subject;
}

Subject *
subject_read(const char *wkt)
{
	TestHost work = test_host();
	Subject *subject = NULL;
	StoredShape stored;
	ReadError error;

	if (wkt_read(&work.host, wkt, &stored, &error))
		subject = subject_adopt(&work.host, stored);
	test_host_reclaim(&work);
	return subject;
}

Subject *
subject_of(const Figure *figure, const char *tag)
{
	char *wkt = figure_write(figure, tag);
	Subject *subject = subject_read(wkt);

	REQUIRE(subject != NULL && subject->prepared != NULL);
	free(wkt);
	return subject;
}

void
subject_free(Subject *subject)
{
	if (subject->prepared != NULL)
		prepared_free(subject->prepared);
	REQUIRE(subject->cache.block_count == 0);
	free(subject->bytes);
	free(subject);
}

Matrix
subject_relate(Subject *a, Subject *b, BoundaryRule rule)
{
	TestHost work = test_host();
	const Matrix matrix =
		relate_matrix(&work.host, a->prepared, b->prepared, rule);

	REQUIRE(work.block_count == 0);
	return matrix;
}

/* Unlike subject_relate, this takes the short cut for a lone point. */
bool
subject_holds(Subject *a, Subject *b, BoundaryRule rule,
			  const PatternSet *relation)
{
	TestHost work = test_host();
	Prepared points[2];
	const bool holds = relate_holds(
		&work.host,
		prepare_point(&a->shape, &points[0]) ? &points[0] : a->prepared,
		prepare_point(&b->shape, &points[1]) ? &points[1] : b->prepared, rule,
		relation);

	REQUIRE(work.block_count == 0);
	return holds;
}

static Figure *
leaf_of(const Shape *shape, FigureKind kind, const Element *element,
		size_t first, size_t count)
{
	Figure *leaf = figure_new(kind);

	for (size_t i = first; i < first + count; i++)
	{
		const Vertex vertex = shape_vertex(shape, element->ordinates, i);

		figure_add_position(leaf, (Position){vertex.x, vertex.y});
	}
	return leaf;
}

static Figure *
next_figure(ShapeCursor *cursor)
{
	static const FigureKind kinds[] = {
		[SHAPE_POINT] = FIGURE_POINT,
		[SHAPE_LINESTRING] = FIGURE_LINE,
		[SHAPE_POLYGON] = FIGURE_POLYGON,
		[SHAPE_MULTIPOINT] = FIGURE_MULTIPOINT,
		[SHAPE_MULTILINESTRING] = FIGURE_MULTILINE,
		[SHAPE_MULTIPOLYGON] = FIGURE_MULTIPOLYGON,
		[SHAPE_COLLECTION] = FIGURE_COLLECTION};
	Element element;
	Figure *figure;
	size_t first = 0;

	REQUIRE(shape_next(cursor, &element) && element.type <= SHAPE_COLLECTION);
	if (element.type < SHAPE_POLYGON)
		return leaf_of(cursor->shape, kinds[element.type], &element, 0,
					   element.count);

	figure = figure_new(kinds[element.type]);
	for (uint32_t i = 0; i < element.count; i++)
	{
		if (element.type != SHAPE_POLYGON)
		{
			figure_add_part(figure, next_figure(cursor));
			continue;
		}
		figure_add_part(figure, leaf_of(cursor->shape, FIGURE_RING, &element,
										first, element.ring_sizes[i]));
		first += element.ring_sizes[i];
	}
	return figure;
}

Figure *
figure_of_shape(const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);

	return next_figure(&cursor);
}

bool
shape_is_linear_pair(const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	if (!shape_next(&cursor, &element) || element.type != SHAPE_COLLECTION ||
		element.count != 2)
		return false;
	while (shape_next(&cursor, &element))
	{
		if (element.type > SHAPE_COLLECTION)
			return false;
	}
	return true;
}
