/*
 * store.h
 *	  Keeps a layer's shapes: in memory up to a budget, the rest in a file.
 */
#ifndef DE9IM_STORE_H
#define DE9IM_STORE_H

#include "storage/buffile.h"

#include "geometry/builder.h"

typedef struct Store
{
	MemoryContext context;
	size_t room; /* left in memory */
	BufFile *file;
} Store;

typedef struct Ticket
{
	uint32 size;
	int32 segment; /* of the file; IN_MEMORY if it is not there */
	union
	{
		void *bytes;
		off_t offset;
	};
} Ticket;

#define IN_MEMORY (-1)

extern Store store_start(MemoryContext parent, size_t budget);

/* All puts come before the first get. */
extern Ticket store_put(Store *store, const void *bytes, size_t size);

/* Unless the ticket says IN_MEMORY, the result is a block from the host. */
extern StoredShape store_get(Store *store, Ticket ticket, Host *host);

extern void store_end(Store *store);

#endif /* DE9IM_STORE_H */
