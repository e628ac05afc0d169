/*
 * check.c
 *	  How a test states what must hold, and runs seeded trials.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/check.h"

#define MAX_FAILURES 5

static char how_to_repeat[256];

void
requirement_failed(const char *condition, const char *file, int line)
{
	fflush(stdout);
	fprintf(stderr, "%s:%d: false: %s\n", file, line, condition);
	abort();
}

static void
name_fatal_trial(int signal_number)
{
	if (write(STDERR_FILENO, how_to_repeat, strlen(how_to_repeat)) < 0)
		_exit(EXIT_FAILURE);
	_exit(128 + signal_number);
}

int
run_trials(int argc, char **argv, long usual_count,
		   bool (*trial)(Random *random))
{
	const long times = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
	const long first = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
	const long count = times > 0 ? times * usual_count : 1;
	long done = 0;
	int failures = 0;

	setvbuf(stdout, NULL, _IOLBF, 0);
	signal(SIGABRT, name_fatal_trial);
	for (; done < count && failures < MAX_FAILURES; done++)
	{
		Random random = {(uint64_t) (first + done)};

		snprintf(how_to_repeat, sizeof(how_to_repeat), "to repeat: %s 0 %ld\n",
				 argv[0], first + done);
		if (!trial(&random))
		{
			fputs(how_to_repeat, stdout);
			failures++;
		}
	}
	printf("%ld trials, %d wrong\n", done, failures);
	return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
