/*
 * store.h
 *	  Keeps a layer's shapes: in memory up to a budget, the rest in a file.
 */
#ifndef DE9IM_STORE_H
#define DE9IM_STORE_H

#include "storage/fd.h"

#include "geometry/builder.h"

typedef struct Store
{
	MemoryContext context;
	size_t room; /* left in memory */

	/* The buffer is NULL until there is a file. */
	File file;
	off_t file_size;
	char *buffer;
	size_t unwritten; /* bytes in the buffer, until the first get */

	/* A get that follows on from the last one reads ahead, into the buffer. */
	off_t read_up_to;
	off_t buffer_start;
	off_t buffer_end;
} Store;

typedef struct StoreLocator
{
	uint32 size;
	bool in_memory;
	union
	{
		void *bytes;
		off_t offset;
	};
} StoreLocator;

extern Store store_start(MemoryContext parent, size_t budget);

/* All puts come before the first get. */
extern StoreLocator store_put(Store *store, const void *bytes, size_t size);

/* Unless it is in memory, the result is a block from the host. */
extern StoredShape store_get(Store *store, StoreLocator locator, Host *host);

extern void store_end(Store *store);

#endif /* DE9IM_STORE_H */
