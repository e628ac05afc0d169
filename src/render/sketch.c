/*
 * sketch.c
 *	  Any number of shapes, drawn in one style.
 */
#include "render/sketch.h"

#include "metric/metric.h"
#include "render/plate_carree.h"

#define SPECK_PIXELS 5
#define RING_PIXELS 8

static Path *
path_for(Sketch *sketch, Path **path)
{
	if (*path == NULL)
		*path = path_start(sketch->host, &sketch->view);
	return *path;
}

/* Rings run with their area on the left, so that overlapping areas add up. */
static void
add_chain(Sketch *sketch, const Chain *chain, double shift)
{
	Path *path = path_for(sketch, chain->winding != 0 ? &sketch->areas
													  : &sketch->lines);

	for (uint32_t i = 0; i <= chain->segments; i++)
	{
		const uint32_t index = chain->winding < 0 ? chain->segments - i : i;
		const Vertex vertex = chain->vertices[index];
		const Vertex at =
			view_place(&sketch->view, (Vertex){vertex.x + shift, vertex.y});

		host_poll_at(sketch->host, i);
		if (i == 0)
			path_move(path, at);
		else
			path_draw(path, at);
	}
	path_end(path);
}

/* Adds it at each turn of the globe that the view shows. */
static void
add_geodetic_chain(Sketch *sketch, const Chain *chain)
{
	const Chain flat = plate_carree_chain(sketch->host, chain, &sketch->view);
	const double middle = view_middle(&sketch->view).x;
	const int first = (int) floor((middle - flat.box.xmax) / FULL_TURN);
	const int last = (int) ceil((middle - flat.box.xmin) / FULL_TURN);

	for (int turn = first; turn <= last; turn++)
	{
		const double shift = turn * FULL_TURN;

		if (view_shows(&sketch->view,
					   (Box){flat.box.xmin + shift, flat.box.ymin,
							 flat.box.xmax + shift, flat.box.ymax}))
			add_chain(sketch, &flat, shift);
	}
	host_release(sketch->host, (void *) flat.vertices);
}

void
sketch_add_point(Sketch *sketch, Vertex vertex)
{
	const Vertex at = view_place(&sketch->view, vertex);
	Path *path;

	if (!box_covers_vertex(view_canvas(&sketch->view), at))
		return;
	path = path_for(sketch, &sketch->points);
	if (!raster_has(&path->raster, at))
	{
		path_move(path, at);
		path_end(path);
	}
}

void
sketch_add(Sketch *sketch, const Prepared *shape)
{
	const double meridian = view_middle(&sketch->view).x;

	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		sketch->host->poll(sketch->host);
		if (!metric_of(shape->srid)->has_straight_edges)
			add_geodetic_chain(sketch, &shape->chains[i]);
		else if (view_shows(&sketch->view, shape->chains[i].box))
			add_chain(sketch, &shape->chains[i], 0);
	}
	for (uint32_t i = 0; i < shape->point_count; i++)
	{
		host_poll_at(sketch->host, i);
		if (shape->points[i].ends == 0)
			sketch_add_point(
				sketch, drawn_vertex(shape, shape->points[i].at, meridian));
	}
}

void
sketch_finish(Sketch *sketch, Pen pen, const char *attributes, Markup *output)
{
	markup_printf(output, "<g %s>\n", attributes);
	if (sketch->areas != NULL)
		path_finish(sketch->areas, true, pen.outline, output);
	if (sketch->lines != NULL)
		path_finish(sketch->lines, false, pen.line, output);
	if (sketch->points != NULL)
		path_finish(sketch->points, false, pen.point, output);
	markup_printf(output, "</g>\n");
	*sketch = sketch_start(sketch->host, sketch->view);
}

void
picture_open(const View *view, const char *attributes, Markup *output)
{
	markup_printf(output,
				  "<svg %s width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
				  "stroke-linecap=\"round\" stroke-linejoin=\"round\">\n",
				  attributes, view->width, view->height,
				  view->width * PATH_UNITS, view->height * PATH_UNITS);
}

void
picture_close(Markup *output)
{
	markup_printf(output, "</svg>\n");
}

void
picture_point_out(const View *view, Box box, Markup *output)
{
	const Box placed = view_place_box(view, box);

	if (view_shows(view, box) && placed.xmax - placed.xmin < SPECK_PIXELS &&
		placed.ymax - placed.ymin < SPECK_PIXELS)
		markup_printf(output,
					  "<circle cx=\"%.0f\" cy=\"%.0f\" r=\"%d\" fill=\"none\" "
					  "stroke=\"" COLOUR_HIGHLIGHT
					  "\" stroke-width=\"%d\"/>\n",
					  (placed.xmin + placed.xmax) / 2 * PATH_UNITS,
					  (placed.ymin + placed.ymax) / 2 * PATH_UNITS,
					  RING_PIXELS * PATH_UNITS, PATH_UNITS);
}
