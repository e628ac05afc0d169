/*
 * raster.c
 *	  The pixels that strokes touch and enclose, written out as SVG paths.
 */
#include "render/raster.h"

Raster
raster_start(Host *host, int width, int height)
{
	const size_t pixels = (size_t) width * (size_t) height;

	return (Raster){width, height,
					host_allocate_zeros(host, pixels * sizeof(bool)),
					host_allocate_zeros(host, pixels * sizeof(int32_t))};
}

void
raster_release(Host *host, Raster *raster)
{
	host_release(host, raster->touched);
	host_release(host, raster->turns);
}

/* NULL outside the raster. */
static bool *
pixel_at(const Raster *raster, Vertex at)
{
	if (at.x < 0 || at.x >= raster->width || at.y < 0 ||
		at.y >= raster->height)
		return NULL;
	return &raster->touched[(int) at.y * raster->width + (int) at.x];
}

bool
raster_has(const Raster *raster, Vertex at)
{
	const bool *pixel = pixel_at(raster, at);

	return pixel != NULL && *pixel;
}

/* Counts the segment in each row whose middle it crosses. */
static void
add_turns(Raster *raster, Vertex from, Vertex to)
{
	const int first = (int) greater(ceil(lesser(from.y, to.y) - 0.5), 0);
	const int end =
		(int) lesser(ceil(greater(from.y, to.y) - 0.5), raster->height);

	for (int row = first; row < end; row++)
	{
		const double share = (row + 0.5 - from.y) / (to.y - from.y);
		const double x = from.x + share * (to.x - from.x);
		const int column = (int) greater(ceil(x - 0.5), 0);

		if (column < raster->width)
			raster->turns[row * raster->width + column] +=
				from.y < to.y ? 1 : -1;
	}
}

void
raster_add_segment(Raster *raster, Vertex from, Vertex to)
{
	const Vertex step = {to.x - from.x, to.y - from.y};
	const int steps = (int) greater(fabs(step.x), fabs(step.y)) + 1;

	for (int i = 0; i <= steps; i++)
	{
		bool *pixel = pixel_at(raster, (Vertex){from.x + step.x * i / steps,
												from.y + step.y * i / steps});

		if (pixel != NULL)
			*pixel = true;
	}
	add_turns(raster, from, to);
}

void
raster_write_strokes(const Raster *raster, Markup *output)
{
	int pen_x = 0;
	int pen_y = 0;

	markup_printf(output, "M%d %d", PATH_UNITS / 2, PATH_UNITS / 2);
	for (int y = 0; y < raster->height; y++)
	{
		const bool *row = &raster->touched[y * raster->width];

		for (int x = 0; x < raster->width; x++)
		{
			const int start = x;

			if (!row[x])
				continue;
			while (x + 1 < raster->width && row[x + 1])
				x++;
			markup_printf(output, "m%d %dh%d", (start - pen_x) * PATH_UNITS,
						  (y - pen_y) * PATH_UNITS, (x - start) * PATH_UNITS);
			pen_x = x;
			pen_y = y;
		}
	}
}

void
raster_write_fill(const Raster *raster, Markup *output)
{
	for (int y = 0; y < raster->height; y++)
	{
		const int32_t *row = &raster->turns[y * raster->width];

		for (int x = 0; x < raster->width; x++)
		{
			const int start = x;
			int32_t winding = row[x];

			if (winding == 0)
				continue;
			while (winding != 0 && ++x < raster->width)
				winding += row[x];
			markup_printf(output, "M%d %dv%dh%dv-%dz", start * PATH_UNITS,
						  y * PATH_UNITS, PATH_UNITS, (x - start) * PATH_UNITS,
						  PATH_UNITS);
		}
	}
}
