/*
 * shape_address.h
 *	  Stands in for a shape that its table holds, in a row that the join keeps.
 *
 * An address is a small varlena with the shape's box and its row's TID.  It
 * takes the shape's place in the row, so it passes through sorts and files,
 * and it must never leave the join.  The row cannot be pruned meanwhile, since
 * the query's snapshot sees it.
 */
#ifndef DE9IM_SHAPE_ADDRESS_H
#define DE9IM_SHAPE_ADDRESS_H

#include "nodes/execnodes.h"

#include "index/float_box.h"
#include "pg/type/datum.h"

/* No shape starts so, since an SRID has only 21 bits. */
#define ADDRESS_MARK PG_UINT32_MAX

/* A smaller shape is copied faster than it is fetched again. */
#define LEAST_ADDRESSED_SIZE 512

typedef struct ShapeAddress
{
	uint32 mark;
	int32 srid;
	FloatBox box;
	uint32 size; /* of the shape, when it is not compressed */
	Index table; /* in the range table */
	AttrNumber column;
	ItemPointerData tid;
} ShapeAddress;

typedef struct AddressDatum
{
	int32 length_word;
	ShapeAddress address;
} AddressDatum;

typedef struct AddressReader
{
	EState *executor;
	TupleTableSlot **slots; /* by table; each is made when first needed */
} AddressReader;

/*
 * Makes the address of a shape in the row that the node has just given.
 * Returns false unless that comes straight from a table, and is stored inline.
 */
extern bool address_make(const PlanState *node, Datum shape,
						 ShapeHeader header, AddressDatum *result);

static inline bool
datum_is_address(Datum datum)
{
	const struct varlena *value = (struct varlena *) DatumGetPointer(datum);

	return varlena_is_at_hand(value) &&
		   VARSIZE_ANY_EXHDR(value) == sizeof(ShapeAddress) &&
		   (uint8) *VARDATA_ANY(value) == (uint8) ADDRESS_MARK;
}

static inline ShapeAddress
datum_get_address(Datum datum)
{
	ShapeAddress address;

	Assert(datum_is_address(datum));
	memcpy(&address, VARDATA_ANY(DatumGetPointer(datum)), sizeof(address));
	return address;
}

/* A copy of the value as it is stored, which may be compressed. */
extern Datum address_fetch(AddressReader *reader, Datum datum,
						   MemoryContext memory);

#endif /* DE9IM_SHAPE_ADDRESS_H */
