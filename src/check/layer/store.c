/*
 * store.c
 *	  Keeps a layer's shapes: in memory up to a budget, the rest in a file.
 *
 * Most reads are at random, for each of which a BufFile would copy a page.
 */
#include "postgres.h"

#include "commands/tablespace.h"
#include "utils/memutils.h"
#include "utils/wait_event.h"

#include "check/layer/store.h"

/* To read back a shape this small would cost more than to check it. */
#define ALWAYS_IN_MEMORY 256

#define BUFFER_SIZE 65536

Store
store_start(MemoryContext parent, size_t budget)
{
	/* Unlike the usual kind of context, this one does not round sizes up. */
	return (Store){.context = GenerationContextCreate(parent, "de9im shapes",
													  ALLOCSET_DEFAULT_SIZES),
				   .room = budget};
}

static void
check_transfer(const Store *store, ssize_t done, size_t size, const char *verb)
{
	if (done == (ssize_t) size)
		return;
	if (done >= 0 && errno == 0)
		errno = EIO;
	ereport(ERROR, (errcode_for_file_access(),
					errmsg("could not %s temporary file \"%s\": %m", verb,
						   FilePathName(store->file))));
}

static void
write_out(Store *store, const void *bytes, size_t size)
{
	errno = 0;
	check_transfer(store,
				   FileWrite(store->file, unconstify(void *, bytes),
							 (int) size, store->file_size,
							 WAIT_EVENT_BUFFILE_WRITE),
				   size, "write to");
	store->file_size += (off_t) size;
}

static void
read_in(Store *store, void *bytes, size_t size, off_t offset)
{
	errno = 0;
	check_transfer(store,
				   FileRead(store->file, bytes, (int) size, offset,
							WAIT_EVENT_BUFFILE_READ),
				   size, "read from");
}

static void
flush(Store *store)
{
	if (store->unwritten > 0)
		write_out(store, store->buffer, store->unwritten);
	store->unwritten = 0;
}

StoreLocator
store_put(Store *store, const void *bytes, size_t size)
{
	StoreLocator locator = {.size = (uint32) size,
							.in_memory =
								size <= Max(store->room, ALWAYS_IN_MEMORY)};

	/* Writes and reads share the buffer. */
	Assert(store->read_up_to == 0);
	if (locator.in_memory)
	{
		store->room -= Min(size, store->room);
		locator.bytes =
			memcpy(MemoryContextAlloc(store->context, size), bytes, size);
		return locator;
	}

	if (store->buffer == NULL)
	{
		PrepareTempTablespaces();
		store->file = OpenTemporaryFile(false);
		store->buffer = MemoryContextAlloc(store->context, BUFFER_SIZE);
	}
	locator.offset = store->file_size + (off_t) store->unwritten;
	if (store->unwritten + size > BUFFER_SIZE)
		flush(store);
	if (size > BUFFER_SIZE)
		write_out(store, bytes, size);
	else
	{
		memcpy(store->buffer + store->unwritten, bytes, size);
		store->unwritten += size;
	}
	return locator;
}

static bool
is_buffered(const Store *store, StoreLocator locator)
{
	return store->buffer_start <= locator.offset &&
		   locator.offset + locator.size <= store->buffer_end;
}

StoredShape
store_get(Store *store, StoreLocator locator, Host *host)
{
	void *bytes;

	if (locator.in_memory)
		return (StoredShape){locator.bytes, locator.size};

	flush(store);
	Assert(locator.offset + locator.size <= store->file_size);
	if (locator.offset == store->read_up_to && locator.size < BUFFER_SIZE &&
		!is_buffered(store, locator))
	{
		store->buffer_start = locator.offset;
		store->buffer_end =
			Min(locator.offset + BUFFER_SIZE, store->file_size);
		read_in(store, store->buffer, store->buffer_end - locator.offset,
				locator.offset);
	}
	store->read_up_to = locator.offset + locator.size;

	bytes = host_allocate(host, locator.size);
	if (is_buffered(store, locator))
		memcpy(bytes, store->buffer + (locator.offset - store->buffer_start),
			   locator.size);
	else
		read_in(store, bytes, locator.size, locator.offset);
	return (StoredShape){bytes, locator.size};
}

void
store_end(Store *store)
{
	if (store->buffer != NULL)
		FileClose(store->file);
}
