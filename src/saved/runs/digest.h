/*
 * digest.h
 *	  A truncated SHA-256 that is the same on every kind of machine.
 */
#ifndef DE9IM_DIGEST_H
#define DE9IM_DIGEST_H

#include "common/cryptohash.h"
#include "utils/hsearch.h"
#include "utils/uuid.h"

#include "geometry/shape.h"

#define NO_DIGEST ((pg_uuid_t){{0}})

typedef pg_cryptohash_ctx Digest;

extern Digest *digest_start(void);
extern void digest_bytes(Digest *digest, const void *bytes, size_t size);
extern void digest_text(Digest *digest, const char *text);
extern void digest_number(Digest *digest, uint64 number);
extern void digest_vertex(Digest *digest, Vertex vertex);

/* Adds those of a fault's rows.  Their order counts only across layers. */
extern void digest_pair(Digest *digest, pg_uuid_t row, pg_uuid_t other_row,
						bool has_two_layers);

/* Frees the digest. */
extern pg_uuid_t digest_finish(Digest *digest);

/* A table whose entries begin with a digest as their key. */
extern HTAB *digest_table_create(Size entry_size);

/* The digests that have been given out. */
extern HTAB *digest_set_create(void);

/* Gives out this digest or, if it is taken, the next free one made from it. */
extern pg_uuid_t digest_set_take(HTAB *set, pg_uuid_t wanted);

#endif /* DE9IM_DIGEST_H */
