/*
 * reader.h
 *	  Reads WKT and WKB into the stored form, and writes WKB from it.
 */
#ifndef DE9IM_READER_H
#define DE9IM_READER_H

#include "geometry/builder.h"

typedef enum ReadErrorKind
{
	READ_MALFORMED,
	READ_OUT_OF_RANGE,
	READ_PAST_LIMIT,
	READ_UNSUPPORTED
} ReadErrorKind;

typedef struct ReadError
{
	ReadErrorKind kind;
	size_t offset;		  /* in bytes from the start of the input */
	const char *expected; /* completes "expected ..." */
} ReadError;

#define SRID_EXPECTATION "an SRID up to 999999"
#define RANGE_EXPECTATION "a number within the range of double precision"
#define DEPTH_EXPECTATION "at most 256 levels of nesting"
#define ORDINATES_EXPECTATION "no Z or M that the whole shape lacks"
#define NURBS_EXPECTATION "a supported type, which NURBSCURVE is not,"
#define MEMBER_EXPECTATION "a member of a type that its parent can hold"

_Static_assert(SHAPE_MAX_SRID == 999999 && SHAPE_MAX_DEPTH == 256,
			   "the messages state the limits");

/* On failure these return false, and leave their blocks to the host. */
extern bool wkt_read(Host *host, const char *text, StoredShape *result,
					 ReadError *error);
extern bool wkb_read(Host *host, const uint8_t *bytes, size_t size,
					 StoredShape *result, ReadError *error);

/* The SRID, unless it is 0, replaces the one in the bytes. */
extern bool wkb_read_with_srid(Host *host, const uint8_t *bytes, size_t size,
							   int32_t srid, StoredShape *result,
							   ReadError *error);

/* Reads the optional prefix "SRID=n;".  Without one, the SRID is 0. */
extern bool wkt_read_srid(const char *text, int32_t *srid, size_t *length,
						  ReadError *error);

/* Extended WKB, in this machine's byte order. */
extern size_t wkb_size(const Shape *shape);
extern void wkb_write(const Shape *shape, uint8_t *output);

#endif /* DE9IM_READER_H */
