/*
 * seed.c
 *	  Usage: seed text|wkb|stored DIRECTORY < lines
 *
 * Writes each line to a file of its own, for a fuzzer to start from: as it is,
 * or else converted from WKT.  Lines that cannot be converted are left out.
 */
#include <limits.h>
#include <stdlib.h>

#include "geometry/reader.h"
#include "support/check.h"
#include "support/table.h"
#include "support/test_host.h"

static void
write_seed(const char *directory, const void *bytes, size_t size)
{
	static int count;
	char path[PATH_MAX];
	FILE *file;

	snprintf(path, sizeof(path), "%s/seed-%d", directory, ++count);
	file = fopen(path, "wb");
	REQUIRE(file != NULL && fwrite(bytes, 1, size, file) == size);
	REQUIRE(fclose(file) == 0);
}

static void
write_shape(const char *directory, const char *wkt, bool as_wkb)
{
	TestHost work = test_host();
	StoredShape stored;
	ReadError error;

	if (wkt_read(&work.host, wkt, &stored, &error))
	{
		const Shape shape = stored_shape_view(stored);

		if (as_wkb)
		{
			stored.size = wkb_size(&shape);
			stored.bytes = host_allocate(&work.host, stored.size);
			wkb_write(&shape, stored.bytes);
		}
		write_seed(directory, stored.bytes, stored.size);
	}
	test_host_reclaim(&work);
}

int
main(int argc, char **argv)
{
	Row row = {0};

	if (argc != 3)
	{
		fprintf(stderr, "usage: %s text|wkb|stored DIRECTORY\n", argv[0]);
		return EXIT_FAILURE;
	}
	while (row_read(stdin, &row))
	{
		if (strcmp(argv[1], "text") == 0)
			write_seed(argv[2], row.fields[0], strlen(row.fields[0]));
		else
			write_shape(argv[2], row.fields[0], strcmp(argv[1], "wkb") == 0);
	}
	free(row.line);
	return EXIT_SUCCESS;
}
