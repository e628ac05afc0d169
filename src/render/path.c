/*
 * path.c
 *	  SVG path data, clipped to a picture and no finer than it can show.
 *
 * Whatever leaves the canvas is pressed onto its edge, out of sight, which
 * keeps the winding number of every point within.
 */
#include "render/path.h"

/* How far a stroke may pass from the vertices that it stands for. */
#define TOLERANCE_PIXELS 0.3

/* With more data than this allows, a path is no clearer than its raster. */
#define PIXELS_PER_BYTE 2

Path *
path_start(Host *host, const View *view)
{
	Path *path = host_allocate(host, sizeof(Path));

	*path = (Path){.data = {host},
				   .raster = raster_start(host, view->width, view->height),
				   .canvas = view_canvas(view)};
	return path;
}

/* After "m", further pairs of numbers are relative lines. */
static void
write_step(Path *path, Vertex to, bool is_move)
{
	const int x = (int) lround(to.x * PATH_UNITS);
	const int y = (int) lround(to.y * PATH_UNITS);
	const char *lead = x < path->pen_x ? "" : " ";

	if (path->too_long ||
		(x == path->pen_x && y == path->pen_y && !is_move && !path->has_moved))
		return;
	markup_printf(&path->data, "%s%d%s%d", is_move ? "m" : lead,
				  x - path->pen_x, y < path->pen_y ? "" : " ",
				  y - path->pen_y);
	path->pen_x = x;
	path->pen_y = y;
	path->has_moved = is_move;
	path->too_long = path->data.length * PIXELS_PER_BYTE >
					 (size_t) path->raster.width * path->raster.height;
}

static void
end_stroke(Path *path)
{
	const Vertex end = path->stroke.end;

	write_step(path, end, false);
	raster_add_segment(&path->raster, path->stroke.start, end);
	path->stroke = (Stroke){.start = end, .end = end};
}

static inline double
cross(Vertex a, Vertex b)
{
	return a.x * b.y - a.y * b.x;
}

/* Returns false if the stroke would then stray from its earlier vertices. */
static bool
extend_stroke(Stroke *stroke, Vertex to)
{
	const Vertex way = {to.x - stroke->start.x, to.y - stroke->start.y};
	const double length = sqrt(way.x * way.x + way.y * way.y);
	const bool has_direction = stroke->reach > TOLERANCE_PIXELS;

	if (has_direction &&
		(length < stroke->reach - TOLERANCE_PIXELS ||
		 cross(stroke->right, way) < 0 || cross(way, stroke->left) < 0))
		return false;

	if (length > TOLERANCE_PIXELS)
	{
		const double slack = TOLERANCE_PIXELS / length;
		const Vertex left = {way.x - way.y * slack, way.y + way.x * slack};
		const Vertex right = {way.x + way.y * slack, way.y - way.x * slack};

		if (!has_direction || cross(left, stroke->left) > 0)
			stroke->left = left;
		if (!has_direction || cross(stroke->right, right) > 0)
			stroke->right = right;
	}
	stroke->reach = greater(stroke->reach, length);
	stroke->end = to;
	return true;
}

static Vertex
press_into(Box box, Vertex v)
{
	return (Vertex){lesser(greater(v.x, box.xmin), box.xmax),
					lesser(greater(v.y, box.ymin), box.ymax)};
}

static inline Vertex
flip(Vertex v)
{
	return (Vertex){v.y, v.x};
}

/* Whether, and where, the segment passes from one side of x to the other. */
static bool
find_crossing(Vertex a, Vertex b, double x, Vertex *crossing)
{
	/* The far end may be too far to measure from. */
	const Vertex base = fabs(a.x - x) < fabs(b.x - x) ? a : b;

	if (lesser(a.x, b.x) >= x || greater(a.x, b.x) <= x)
		return false;
	*crossing = (Vertex){x, base.y + (x - base.x) / (b.x - a.x) * (b.y - a.y)};
	return true;
}

/* Splits the segment at the canvas's sides, from this one on, and draws it. */
static void
draw_segment(Path *path, Vertex from, Vertex to, int side)
{
	const Box canvas = path->canvas;
	const double sides[] = {canvas.xmin, canvas.xmax, canvas.ymin,
							canvas.ymax};

	for (; side < 4; side++)
	{
		const bool upright = side < 2;
		Vertex crossing;

		if (find_crossing(upright ? from : flip(from), upright ? to : flip(to),
						  sides[side], &crossing))
		{
			crossing = upright ? crossing : flip(crossing);
			draw_segment(path, from, crossing, side + 1);
			from = crossing;
		}
	}
	while (!extend_stroke(&path->stroke, press_into(canvas, to)))
		end_stroke(path);
}

void
path_move(Path *path, Vertex to)
{
	const Vertex start = press_into(path->canvas, to);

	write_step(path, start, true);
	path->stroke = (Stroke){.start = start, .end = start};
	path->last = to;
}

void
path_draw(Path *path, Vertex to)
{
	draw_segment(path, path->last, to, 0);
	path->last = to;
}

void
path_end(Path *path)
{
	end_stroke(path);
}

void
path_finish(Path *path, bool is_area, double stroke_pixels, Markup *output)
{
	Host *host = path->data.host;

	if (is_area && path->too_long)
	{
		markup_printf(output, "<path stroke=\"none\" d=\"");
		raster_write_fill(&path->raster, output);
		markup_printf(output, "\"/>\n");
	}
	markup_printf(output, "<path %sstroke-width=\"%g\" d=\"",
				  is_area && !path->too_long ? "" : "fill=\"none\" ",
				  stroke_pixels * PATH_UNITS);
	if (path->too_long)
		raster_write_strokes(&path->raster, output);
	else
		markup_append(output, path->data.text, path->data.length);
	markup_printf(output, "\"/>\n");

	raster_release(host, &path->raster);
	host_release(host, path->data.text);
	host_release(host, path);
}
