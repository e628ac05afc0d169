/*
 * scene.c
 *	  A picture of one fault among the rows around it.
 *
 * The page's style sheet gives the colours.
 */
#include "postgres.h"

#include "check/layer/box_set.h"
#include "saved/report/scene.h"
#include "render/plate_carree.h"

#define SCENE_MARGIN 22

double
box_radius(Box box)
{
	return box_is_empty(box) ? 0
							 : greater(box.xmax / 2 - box.xmin / 2,
									   box.ymax / 2 - box.ymin / 2);
}

MainPart
location_main_part(const Prepared *location)
{
	MainPart largest = {EMPTY_BOX};

	if (location->chain_count == 0)
		return (MainPart){box_of_vertex(location->points[0].at),
						  location->points[0].at};
	for (uint32 i = 0; i < location->chain_count; i++)
	{
		const Chain *chain = &location->chains[i];
		const Vertex point = chain->vertices[chain->segments / 2];
		const Box box = drawn_chain_box(location, chain, point.x);

		if (i == 0 || box_radius(box) > box_radius(largest.box))
			largest = (MainPart){box, point};
	}
	return largest;
}

Scene
scene_start(Host *host, const ListedFault *fault, Box subject, int width,
			int height)
{
	Scene scene = {fault, view_fit(subject, width, height, SCENE_MARGIN)};

	scene.window =
		window_around(subject, lesser(view_width(&scene.view) * 0.6, DBL_MAX));
	for (RowRole role = 0; role < ROLE_COUNT; role++)
		scene.rows[role] = sketch_start(host, scene.view);
	return scene;
}

static void
finish_sketch(Sketch *sketch, Pen pen, double scale, const char *class,
			  Markup *output)
{
	sketch_finish(
		sketch,
		(Pen){pen.outline * scale, pen.line * scale, pen.point * scale},
		psprintf("class=\"%s\"", class), output);
}

void
scene_finish(Scene *scene, const char *class, double pen_scale, Markup *output)
{
	const Prepared *location = scene->fault->location;
	Sketch *rows = scene->rows;

	picture_open(&scene->view, psprintf("class=\"%s\"", class), output);
	finish_sketch(&rows[ROLE_NEIGHBOUR], (Pen){0.75, 1, 4}, pen_scale, "layer",
				  output);
	finish_sketch(&rows[ROLE_OTHER_ROW], (Pen){1.5, 2, 8}, pen_scale, "b",
				  output);
	finish_sketch(&rows[ROLE_ROW], (Pen){1.25, 2, 8}, pen_scale, "a", output);
	if (location != NULL)
	{
		Sketch fault = sketch_start(rows->host, scene->view);

		sketch_add(&fault, location);
		finish_sketch(&fault, (Pen){1, 3, 6}, pen_scale, "fault", output);
		picture_point_out(&scene->view, scene->fault->main_part.box, output);
	}
	picture_close(output);
}
