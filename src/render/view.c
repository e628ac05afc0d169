/*
 * view.c
 *	  Maps a part of the plane, of any size that doubles allow, onto pixels.
 */
#include "render/view.h"

#define BORDER_PIXELS 12

/* Any double, less a number smaller than this, is finite. */
#define VAST 1e290

/* Near enough that the product of two distances is finite. */
#define FARTHEST_PIXEL 1e150

View
view_fit(Box subject, int width, int height, int margin)
{
	const double room_x = width - 2 * margin;
	const double room_y = height - 2 * margin;
	View view = {.width = width, .height = height, .shrink = 1};
	double span_x;
	double span_y;

	if (box_is_empty(subject))
		subject = (Box){0, 0, 0, 0};
	if (!box_covers((Box){-VAST, -VAST, VAST, VAST}, subject))
		view.shrink = 0.5;
	view.corner =
		(Vertex){subject.xmin * view.shrink, subject.ymax * view.shrink};
	span_x = subject.xmax * view.shrink - view.corner.x;
	span_y = view.corner.y - subject.ymin * view.shrink;

	if (span_y > 0 && span_x / span_y < room_x / room_y)
	{
		view.units = span_y;
		view.pixels = room_y;
	}
	else
	{
		view.units = span_x > 0 ? span_x : 1;
		view.pixels = room_x;
	}
	view.offset = (Vertex){(width - span_x / view.units * view.pixels) / 2,
						   (height - span_y / view.units * view.pixels) / 2};
	return view;
}

double
view_width(const View *view)
{
	return view->units * (view->width / view->pixels) / view->shrink;
}

Vertex
view_middle(const View *view)
{
	const double right = (view->width / 2.0 - view->offset.x) / view->pixels;
	const double down = (view->height / 2.0 - view->offset.y) / view->pixels;

	return (Vertex){(view->corner.x + right * view->units) / view->shrink,
					(view->corner.y - down * view->units) / view->shrink};
}

static double
to_pixels(const View *view, double distance)
{
	const double pixels = distance / view->units * view->pixels;

	return lesser(greater(pixels, -FARTHEST_PIXEL), FARTHEST_PIXEL);
}

Vertex
view_place(const View *view, Vertex vertex)
{
	const double right = vertex.x * view->shrink - view->corner.x;
	const double down = view->corner.y - vertex.y * view->shrink;

	return (Vertex){view->offset.x + to_pixels(view, right),
					view->offset.y + to_pixels(view, down)};
}

Box
view_place_box(const View *view, Box box)
{
	return box_of_segment(view_place(view, (Vertex){box.xmin, box.ymin}),
						  view_place(view, (Vertex){box.xmax, box.ymax}));
}

bool
view_shows(const View *view, Box box)
{
	return !box_is_empty(box) &&
		   box_intersects(view_place_box(view, box), view_canvas(view));
}

Box
view_canvas(const View *view)
{
	return (Box){-BORDER_PIXELS, -BORDER_PIXELS, view->width + BORDER_PIXELS,
				 view->height + BORDER_PIXELS};
}
