/*
 * digest.c
 *	  A truncated SHA-256 that is the same on every kind of machine.
 */
#include "postgres.h"

#include "common/sha2.h"
#include "miscadmin.h"
#include "port/pg_bswap.h"

#include "saved/catalog/utf8.h"
#include "saved/runs/digest.h"

typedef struct TakenDigest
{
	pg_uuid_t key;
	uint64 repeats;
} TakenDigest;

static void
check_status(Digest *digest, int status)
{
	if (status < 0)
		elog(ERROR, "could not compute a fingerprint: %s",
			 pg_cryptohash_error(digest));
}

Digest *
digest_start(void)
{
	Digest *digest = pg_cryptohash_create(PG_SHA256);

	check_status(digest, pg_cryptohash_init(digest));
	return digest;
}

void
digest_bytes(Digest *digest, const void *bytes, size_t size)
{
	CHECK_FOR_INTERRUPTS();
	check_status(digest, pg_cryptohash_update(digest, bytes, size));
}

void
digest_text(Digest *digest, const char *text)
{
	const char *utf8 = text_as_utf8(text);

	digest_bytes(digest, utf8, strlen(utf8) + 1);
}

void
digest_number(Digest *digest, uint64 number)
{
	const uint64 bytes = pg_hton64(number);

	digest_bytes(digest, &bytes, sizeof(bytes));
}

static void
digest_ordinate(Digest *digest, double ordinate)
{
	uint64 bits = 0;

	if (ordinate != 0) /* -0 is the same place */
		memcpy(&bits, &ordinate, sizeof(bits));
	digest_number(digest, bits);
}

void
digest_vertex(Digest *digest, Vertex vertex)
{
	digest_ordinate(digest, vertex.x);
	digest_ordinate(digest, vertex.y);
}

void
digest_pair(Digest *digest, pg_uuid_t row, pg_uuid_t other_row,
			bool has_two_layers)
{
	/* Which of a layer's two rows comes first depends on the collation. */
	const bool swap =
		!has_two_layers && memcmp(&row, &other_row, UUID_LEN) < 0;

	digest_bytes(digest, swap ? &other_row : &row, UUID_LEN);
	digest_bytes(digest, swap ? &row : &other_row, UUID_LEN);
}

pg_uuid_t
digest_finish(Digest *digest)
{
	uint8 whole[PG_SHA256_DIGEST_LENGTH];
	pg_uuid_t truncated;

	check_status(digest, pg_cryptohash_final(digest, whole, sizeof(whole)));
	pg_cryptohash_free(digest);
	memcpy(truncated.data, whole, UUID_LEN);
	return truncated;
}

HTAB *
digest_table_create(Size entry_size)
{
	const HASHCTL entries = {.keysize = sizeof(pg_uuid_t),
							 .entrysize = entry_size,
							 .hcxt = CurrentMemoryContext};

	return hash_create("de9im digests", 64, &entries,
					   HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
}

HTAB *
digest_set_create(void)
{
	return digest_table_create(sizeof(TakenDigest));
}

static TakenDigest *
enter_digest(HTAB *set, pg_uuid_t key, bool *was_taken)
{
	TakenDigest *entry = hash_search(set, &key, HASH_ENTER, was_taken);

	if (!*was_taken)
		entry->repeats = 0;
	return entry;
}

pg_uuid_t
digest_set_take(HTAB *set, pg_uuid_t wanted)
{
	bool was_taken;
	TakenDigest *first = enter_digest(set, wanted, &was_taken);

	while (was_taken)
	{
		Digest *digest = digest_start();

		digest_bytes(digest, &first->key, UUID_LEN);
		digest_number(digest, ++first->repeats);
		wanted = digest_finish(digest);
		enter_digest(set, wanted, &was_taken);
	}
	return wanted;
}
