/*
 * test_host.h
 *	  A host that counts its blocks, and can fail on demand.
 */
#ifndef TEST_HOST_H
#define TEST_HOST_H

#include <stdbool.h>

#include "geometry/host.h"

typedef struct TestHost
{
	Host host;
	struct Block *newest;
	size_t block_count;
} TestHost;

extern TestHost test_host(void);

/* Frees whatever is left, as deleting a memory context would. */
extern void test_host_reclaim(TestHost *host);

/*
 * Runs some work, and leaves it by longjmp at its nth allocation, poll or sort
 * on any host, counting from 1.  Returns whether it finished before that.
 */
extern bool finishes_before_fault(size_t nth, void (*work)(void *context),
								  void *context);

#endif /* TEST_HOST_H */
