/*
 * store.c
 *	  Keeps a layer's shapes: in memory up to a budget, the rest in a file.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "qa/store.h"

Store
store_start(MemoryContext parent, size_t budget)
{
	/* Unlike the usual kind of context, this one does not round sizes up. */
	return (Store){GenerationContextCreate(parent, "de9im shapes",
										   ALLOCSET_DEFAULT_SIZES),
				   budget, NULL};
}

Ticket
store_put(Store *store, const void *bytes, size_t size)
{
	Ticket ticket = {.size = (uint32) size, .segment = IN_MEMORY};

	if (size <= store->room)
	{
		store->room -= size;
		ticket.bytes =
			memcpy(MemoryContextAlloc(store->context, size), bytes, size);
		return ticket;
	}

	if (store->file == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(store->context);

		store->file = BufFileCreateTemp(false);
		MemoryContextSwitchTo(caller);
	}
	BufFileTell(store->file, &ticket.segment, &ticket.offset);
	BufFileWrite(store->file, unconstify(void *, bytes), size);
	return ticket;
}

StoredShape
store_get(Store *store, Ticket ticket, Host *host)
{
	void *bytes;

	if (ticket.segment == IN_MEMORY)
		return (StoredShape){ticket.bytes, ticket.size};

	bytes = host_allocate(host, ticket.size);
	if (BufFileSeek(store->file, ticket.segment, ticket.offset, SEEK_SET) !=
			0 ||
		BufFileRead(store->file, bytes, ticket.size) != ticket.size)
		ereport(ERROR,
				(errcode(ERRCODE_IO_ERROR),
				 errmsg("could not read a shape back from a temporary file")));
	return (StoredShape){bytes, ticket.size};
}

void
store_end(Store *store)
{
	if (store->file != NULL)
		BufFileClose(store->file);
}
