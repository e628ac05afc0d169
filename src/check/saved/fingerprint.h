/*
 * fingerprint.h
 *	  Recognises a fault from one run to the next.
 *
 * A fingerprint is a hash of the ids and geometries of the fault's rows, and
 * of its location.  Exceptions hold fingerprints, so the recipe is part of the
 * stored format: to change it would reopen every accepted fault.
 */
#ifndef DE9IM_FINGERPRINT_H
#define DE9IM_FINGERPRINT_H

#include "utils/uuid.h"

#include "geometry/shape.h"
#include "check/check.h"

typedef struct Fingerprinter Fingerprinter;

/*
 * Use in this order: announce every fault, read the layers under the snapshot
 * that the check had, and then take each fault's fingerprint.  Ids and the
 * location may be NULL.
 */
extern Fingerprinter *fingerprinter_start(const Check *check);
extern void fingerprinter_announce(Fingerprinter *printer, const char *id,
								   const char *other_id);
extern void fingerprinter_read_layers(Fingerprinter *printer);

/* No two results are equal, even for faults that are alike in every way. */
extern pg_uuid_t fingerprinter_take(Fingerprinter *printer, const char *id,
									const char *other_id,
									const Shape *location);
extern void fingerprinter_end(Fingerprinter *printer);

#endif /* DE9IM_FINGERPRINT_H */
