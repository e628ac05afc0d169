/*
 * fingerprint.c
 *	  Recognises a fault from one check to the next.
 *
 * A location is hashed by its corners, so that the hash outlasts any edit that
 * leaves the fault alone.
 */
#include "postgres.h"

#include "graph/corners.h"
#include "pg/type/datum.h"
#include "saved/runs/digest.h"
#include "saved/runs/fingerprint.h"
#include "saved/runs/row_fingerprint.h"

typedef struct CornerSet
{
	int32 srid;
	CornerList corners;
} CornerSet;

static CornerSet
corners_of(Datum location)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	const Shape shape = datum_get_shape(location);

	return (CornerSet){shape.srid, shape_corners(&memory.host, &shape)};
}

static pg_uuid_t
finish_with_corners(Digest *digest, CornerSet set)
{
	digest_number(digest, (uint32) set.srid);
	for (size_t i = 0; i < set.corners.count; i++)
	{
		const Corner *corner = &set.corners.items[i];

		digest_vertex(digest, corner->vertex);
		digest_number(digest, corner->degree << 2 | corner->dimension);
	}
	return digest_finish(digest);
}

static pg_uuid_t
digest_of_id(const Source *source, const char *id)
{
	Digest *digest;

	if (id == NULL || !source_has_lasting_ids(source))
		return NO_DIGEST;
	digest = digest_start();
	digest_text(digest, id);
	return digest_finish(digest);
}

static Digest *
start_with_ids(const Check *check, const char *id, const char *other_id)
{
	Digest *digest = digest_start();

	digest_pair(digest, digest_of_id(&check->layer, id),
				digest_of_id(check->has_other ? &check->other : &check->layer,
							 other_id),
				check->has_other);
	return digest;
}

static pg_uuid_t
corner_fingerprint(const Check *check, const char *id, const char *other_id,
				   CornerSet set)
{
	/* A gap names two of the rows around it, but is the same with others. */
	if (check->family.variants[0].locality == LOCALITY_GAPS &&
		set.corners.count > 0 && set.corners.items[0].dimension == 2)
		id = other_id = NULL;
	return finish_with_corners(start_with_ids(check, id, other_id), set);
}

static pg_uuid_t
corner_place(CornerSet set, bool is_bad_row)
{
	Digest *digest = digest_start();

	digest_number(digest, is_bad_row);
	return finish_with_corners(digest, set);
}

pg_uuid_t
location_fingerprint(const Check *check, const char *id, const char *other_id,
					 Datum location)
{
	return corner_fingerprint(check, id, other_id, corners_of(location));
}

pg_uuid_t
location_place(Datum location, bool is_bad_row)
{
	return corner_place(corners_of(location), is_bad_row);
}

static FaultIdentity
identify_fault(const Check *check, const FoundFaults *found,
			   const RowDigests *rows)
{
	const NullableDatum location = found_value(found, FOUND_LOCATION);
	const char *id = found_text(found, FOUND_ID);
	const char *other_id = found_text(found, FOUND_OTHER_ID);
	CornerSet set;

	if (location.isnull)
		return (FaultIdentity){
			row_fingerprint(rows, found),
			digest_finish(start_with_ids(check, id, other_id))};
	set = corners_of(location.value);
	return (FaultIdentity){corner_fingerprint(check, id, other_id, set),
						   corner_place(set, found_is_bad_row(found)),
						   .has_location = true};
}

void
identify_faults(const Check *check, FoundFaults *found, const List *reserved)
{
	const RowDigests *rows;
	HTAB *taken;
	const ListCell *cell;

	if (found_faults_count(found) == 0)
		return;
	rows = row_digests_read(check, found, ROWS_WITHOUT_LOCATION);
	taken = digest_set_create();
	foreach(cell, reserved)
		digest_set_take(taken, *(const pg_uuid_t *) lfirst(cell));

	found->identities = palloc_extended(
		found_faults_count(found) * sizeof(FaultIdentity), MCXT_ALLOC_HUGE);
	for (FaultIdentity *next = found->identities; found_faults_next(found);
		 next++)
	{
		*next = identify_fault(check, found, rows);
		next->fingerprint = digest_set_take(taken, next->fingerprint);
	}
	hash_destroy(taken);
}
