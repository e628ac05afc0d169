/*
 * test_host.c
 *	  A host that counts its blocks, and can fail on demand.
 */
#include <setjmp.h>
#include <stdlib.h>

#include "support/check.h"
#include "support/test_host.h"

/* Three words, so that a block is aligned no better than palloc's. */
typedef struct Block
{
	TestHost *owner;
	struct Block *older;
	struct Block *newer;
} Block;

static size_t calls_until_fault;
static jmp_buf fault_exit;

static void
test_poll(Host *host)
{
	if (calls_until_fault > 0 && --calls_until_fault == 0)
		longjmp(fault_exit, 1);
}

static Block *
detach(TestHost *host, void *memory)
{
	Block *block = (Block *) memory - 1;

	REQUIRE(memory != NULL && block->owner == host);
	if (block->older != NULL)
		block->older->newer = block->newer;
	*(block->newer != NULL ? &block->newer->older : &host->newest) =
		block->older;
	host->block_count--;
	return block;
}

static void *
test_resize(Host *host, void *memory, size_t size)
{
	TestHost *owner = (TestHost *) host;
	Block *block;

	test_poll(host);
	block = realloc(memory != NULL ? detach(owner, memory) : NULL,
					sizeof(Block) + size);
	REQUIRE(block != NULL);
	*block = (Block){owner, owner->newest, NULL};
	if (owner->newest != NULL)
		owner->newest->newer = block;
	owner->newest = block;
	owner->block_count++;
	return block + 1;
}

static void
test_release(Host *host, void *memory)
{
	free(detach((TestHost *) host, memory));
}

static void
test_sort(void *items, size_t count, size_t size, Comparator compare,
		  void *context)
{
	test_poll(NULL);
	qsort_r(items, count, size, compare, context);
}

TestHost
test_host(void)
{
	return (TestHost){
		.host = {test_resize, test_release, test_poll, test_sort}};
}

void
test_host_reclaim(TestHost *host)
{
	for (Block *block = host->newest, *older; block != NULL; block = older)
	{
		older = block->older;
		free(block);
	}
	*host = test_host();
}

bool
finishes_before_fault(size_t nth, void (*work)(void *context), void *context)
{
	if (setjmp(fault_exit) != 0)
		return false;
	calls_until_fault = nth;
	work(context);
	calls_until_fault = 0;
	return true;
}
