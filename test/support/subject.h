/*
 * subject.h
 *	  A shape as the engine holds it, with the memory that it owns.
 */
#ifndef TEST_SUBJECT_H
#define TEST_SUBJECT_H

#include "relate/relate.h"
#include "geometry/builder.h"
#include "oracle/figure.h"
#include "support/test_host.h"

typedef struct Subject
{
	void *bytes;	/* of the shape, in a block of just their size; or NULL */
	TestHost cache; /* owns the prepared shape */
	Shape shape;
	Prepared *prepared; /* NULL if the shape cannot be related */
} Subject;

/* Returns NULL if the product's reader refuses the text. */
extern Subject *subject_read(const char *wkt);

/* The shape's bytes must outlive the subject. */
extern Subject *subject_view(const Shape *shape);

/* Takes over a shape that the host holds. */
extern Subject *subject_adopt(Host *host, StoredShape stored);

/* The tag is figure_write's. */
extern Subject *subject_of(const Figure *figure, const char *tag);

/* These also require that the engine gave back all that it took. */
extern void subject_free(Subject *subject);
extern Matrix subject_relate(Subject *a, Subject *b, BoundaryRule rule);
extern bool subject_holds(Subject *a, Subject *b, BoundaryRule rule,
						  const PatternSet *relation);

/* The figure of a shape that the product made, which must be relatable. */
extern Figure *figure_of_shape(const Shape *shape);

/* Whether it is a collection of two members, with no curve or surface. */
extern bool shape_is_linear_pair(const Shape *shape);

#endif /* TEST_SUBJECT_H */
