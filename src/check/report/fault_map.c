/*
 * fault_map.c
 *	  The pictures of one rule's faults: a map of all, and views of a few.
 *
 * Each layer is read twice, to choose the views and then to fill them, and no
 * row is kept.  The page's style sheet gives the colours.
 */
#include "postgres.h"

#include <float.h>

#include "pg/type/datum.h"
#include "check/report/fault_map.h"
#include "check/layer/scan.h"

#define MAP_WIDTH 1000
#define MAP_MARGIN 24
#define MAP_LEAST_HEIGHT 240
#define MAP_GREATEST_HEIGHT 560
#define DIGIT_WIDTH 10
#define DIGIT_HEIGHT 12
#define SCENE_WIDTH 232
#define SCENE_HEIGHT 180
#define SCENE_MARGIN 22

/* The map keeps to the faults if they span this fraction of the layer. */
#define LEAST_MAP_SHARE 0.125

/* A close-up is worth having if it magnifies this much. */
#define LEAST_ZOOM 1.5

/* The other row is shown whole unless it is this much larger than the first.
 */
#define DWARFING_RATIO 3

FaultMap
atlas_start(Host *host, const Check *check, Exhibit *exhibits,
			int exhibit_count)
{
	for (int i = 0; i < exhibit_count; i++)
		exhibits[i].row_boxes[0] = exhibits[i].row_boxes[1] = EMPTY_BOX;
	return (FaultMap){.host = host,
					  .check = check,
					  .exhibits = exhibits,
					  .exhibit_count = exhibit_count,
					  .fault_box = EMPTY_BOX,
					  .layer_box = EMPTY_BOX};
}

/* Half of the longer side, which cannot overflow. */
static double
box_radius(Box box)
{
	return box_is_empty(box) ? 0
							 : greater(box.xmax / 2 - box.xmin / 2,
									   box.ymax / 2 - box.ymin / 2);
}

static Box
box_widen(Box box, double distance)
{
	return (Box){greater(box.xmin - distance, -DBL_MAX),
				 greater(box.ymin - distance, -DBL_MAX),
				 lesser(box.xmax + distance, DBL_MAX),
				 lesser(box.ymax + distance, DBL_MAX)};
}

/* The largest part of a location, which is not empty. */
typedef struct Focus
{
	Box box;
	Vertex anchor; /* lies on it */
} Focus;

static Focus
location_focus(const Prepared *location)
{
	const Chain *largest = NULL;

	for (uint32 i = 0; i < location->chain_count; i++)
	{
		const Chain *chain = &location->chains[i];

		if (largest == NULL ||
			box_radius(chain->box) > box_radius(largest->box))
			largest = chain;
	}
	if (largest == NULL)
		return (Focus){box_of_vertex(location->points[0].at),
					   location->points[0].at};
	return (Focus){largest->box, largest->vertices[largest->segments / 2]};
}

void
atlas_measure_fault(FaultMap *atlas, const Prepared *location, bool accepted)
{
	atlas->has_srid = true;
	atlas->srid = location->srid;
	atlas->fault_box = box_union(atlas->fault_box, location->box);
}

/* A row in another coordinate system would only ruin the scale. */
static bool
is_drawable(const FaultMap *atlas, const VisitedRow *row)
{
	return row->shape != NULL &&
		   (!atlas->has_srid || row->shape->srid == atlas->srid);
}

/* Whether the row is the one that the exhibit's id (0) or other_id (1) names.
 */
static bool
names_row(const FaultMap *atlas, const Exhibit *exhibit, int side,
		  const VisitedRow *row)
{
	return atlas->layer == (side == 1 && atlas->check->has_other) &&
		   row->id != NULL && exhibit->ids[side] != NULL &&
		   strcmp(row->id, exhibit->ids[side]) == 0;
}

static void
measure_row(const VisitedRow *row, void *context)
{
	FaultMap *atlas = context;
	ShapeFault obstacle;
	Box box;

	if (!is_drawable(atlas, row) ||
		!shape_measure(row->shape, &box, &obstacle))
		return;
	if (atlas->layer == 0)
	{
		atlas->layer_box = box_union(atlas->layer_box, box);
		atlas->mean_row_radius += (box_radius(box) - atlas->mean_row_radius) /
								  (double) ++atlas->row_count;
	}
	for (int i = 0; i < atlas->exhibit_count; i++)
	{
		Exhibit *exhibit = &atlas->exhibits[i];

		for (int side = 0; side < 2; side++)
		{
			if (names_row(atlas, exhibit, side, row))
				exhibit->row_boxes[side] =
					box_union(exhibit->row_boxes[side], box);
		}
	}
}

/* Faults that lie close together are shown in the whole layer, to tell where.
 */
static void
frame_map(FaultMap *atlas)
{
	const Box whole = box_union(atlas->layer_box, atlas->fault_box);
	const double margin =
		greater(box_radius(atlas->fault_box) / 8, 4 * atlas->mean_row_radius);
	Box box = whole;
	double aspect;

	if (box_radius(atlas->fault_box) > box_radius(whole) * LEAST_MAP_SHARE)
		box = box_intersection(whole, box_widen(atlas->fault_box, margin));
	aspect = box_radius(box) > 0
				 ? (box.ymax / 2 - box.ymin / 2) / box_radius(box)
				 : 0;
	atlas->map = view_fit(
		box, MAP_WIDTH,
		Min(Max((int) (aspect * MAP_WIDTH) + 2 * MAP_MARGIN, MAP_LEAST_HEIGHT),
			MAP_GREATEST_HEIGHT),
		MAP_MARGIN);

	atlas->map_faults = sketch_start(atlas->host, atlas->map);
	for (int i = 0; i < 2; i++)
	{
		atlas->map_layers[i] = sketch_start(atlas->host, atlas->map);
		atlas->map_markers[i] = sketch_start(atlas->host, atlas->map);
	}
}

static void
add_scene(const FaultMap *atlas, Exhibit *exhibit, Box subject)
{
	Scene *scene = &exhibit->scenes[exhibit->scene_count++];

	scene->view = view_fit(subject, SCENE_WIDTH, SCENE_HEIGHT, SCENE_MARGIN);
	for (Plate plate = 0; plate < PLATE_COUNT; plate++)
		scene->plates[plate] = sketch_start(atlas->host, scene->view);
}

static void
frame_exhibit(const FaultMap *atlas, Exhibit *exhibit)
{
	const Box *rows = exhibit->row_boxes;
	Box whole = rows[0];
	Box detail;

	if (box_is_empty(whole) ||
		box_radius(rows[1]) / DWARFING_RATIO <= box_radius(whole))
		whole = box_union(whole, rows[1]);
	if (exhibit->location != NULL)
		whole = box_union(whole, exhibit->location->box);
	if (box_is_empty(whole))
		return;
	if (box_radius(whole) == 0)
		whole = box_widen(whole, box_radius(atlas->layer_box) / 16);
	add_scene(atlas, exhibit, whole);

	if (exhibit->location == NULL)
		return;
	detail = location_focus(exhibit->location).box;
	if (box_radius(detail) == 0)
		detail = box_widen(detail, box_radius(whole) / 16);
	if (box_radius(detail) < box_radius(whole) / LEAST_ZOOM)
		add_scene(atlas, exhibit, detail);
}

static void
draw_row(const VisitedRow *row, void *context)
{
	FaultMap *atlas = context;
	ContextHost row_memory = context_host(CurrentMemoryContext);
	ShapeFault obstacle;
	const Prepared *shape =
		is_drawable(atlas, row)
			? prepare_shape(&row_memory.host, row->shape, &obstacle)
			: NULL;

	if (shape == NULL)
		return;
	sketch_add(&atlas->map_layers[atlas->layer], shape);
	for (int i = 0; i < atlas->exhibit_count; i++)
	{
		Exhibit *exhibit = &atlas->exhibits[i];
		const Plate plate = names_row(atlas, exhibit, 0, row) ? PLATE_ROW
							: names_row(atlas, exhibit, 1, row)
								? PLATE_OTHER_ROW
								: PLATE_SURROUNDINGS;

		for (int scene = 0; scene < exhibit->scene_count; scene++)
			sketch_add(&exhibit->scenes[scene].plates[plate], shape);
	}
}

static void
scan_layers(FaultMap *atlas, RowVisitor visit)
{
	if (atlas->check == NULL)
		return;
	atlas->layer = 0;
	source_scan(&atlas->check->layer, visit, atlas);
	atlas->layer = 1;
	if (atlas->check->has_other)
		source_scan(&atlas->check->other, visit, atlas);
}

void
atlas_draw_layers(FaultMap *atlas)
{
	scan_layers(atlas, measure_row);
	frame_map(atlas);
	for (int i = 0; i < atlas->exhibit_count; i++)
		frame_exhibit(atlas, &atlas->exhibits[i]);
	scan_layers(atlas, draw_row);
}

void
atlas_draw_fault(FaultMap *atlas, const Prepared *location, bool accepted)
{
	if (!accepted)
		sketch_add(&atlas->map_faults, location);
	sketch_add_point(&atlas->map_markers[accepted],
					 location_focus(location).anchor);
}

Vertex
exhibit_place(const Exhibit *exhibit)
{
	return location_focus(exhibit->location).anchor;
}

/* Labels the exhibits with links to their pictures, where there is room. */
static void
write_pins(const FaultMap *atlas, Markup *output)
{
	Box *labels = palloc(atlas->exhibit_count * sizeof(Box));
	int count = 0;

	for (int i = 0; i < atlas->exhibit_count; i++)
	{
		const Exhibit *exhibit = &atlas->exhibits[i];
		const char *number = psprintf("%lld", (long long) exhibit->fault_id);
		const double width = DIGIT_WIDTH * (double) strlen(number);
		bool is_clear = true;
		Vertex at;
		Box label;

		if (exhibit->location == NULL)
			continue;
		at = view_place(&atlas->map, exhibit_place(exhibit));
		at = (Vertex){lesser(at.x + 4, MAP_WIDTH - width), at.y - 4};
		label = (Box){at.x, at.y - DIGIT_HEIGHT, at.x + width, at.y};
		for (int j = 0; j < count; j++)
			is_clear &= !box_intersects(label, labels[j]);
		if (!is_clear)
			continue;
		labels[count++] = label;
		markup_printf(
			output,
			"<a href=\"#fault-%s\"><text x=\"%.0f\" y=\"%.0f\">%s</text></a>\n",
			number, at.x * PATH_UNITS, at.y * PATH_UNITS, number);
	}
}

void
atlas_write_map(FaultMap *atlas, Markup *output)
{
	if (box_is_empty(atlas->fault_box))
		return;
	picture_open(&atlas->map, "class=\"map\"", output);
	sketch_finish(&atlas->map_layers[0], (Pen){0.6, 0.75, 2.5},
				  "class=\"layer\"", output);
	sketch_finish(&atlas->map_layers[1], (Pen){0.75, 0.75, 2.5},
				  "class=\"other\"", output);
	sketch_finish(&atlas->map_markers[true], (Pen){.point = 6},
				  "class=\"accepted\"", output);
	sketch_finish(&atlas->map_faults, (Pen){1, 2, 4}, "class=\"fault\"",
				  output);
	sketch_finish(&atlas->map_markers[false], (Pen){.point = 6},
				  "class=\"marker\"", output);
	write_pins(atlas, output);
	picture_close(output);
}

static void
write_scene(const FaultMap *atlas, Scene *scene, const Prepared *location,
			Markup *output)
{
	const View *view = &scene->view;

	markup_printf(output, "<figure>");
	picture_open(view, "class=\"scene\"", output);
	sketch_finish(&scene->plates[PLATE_SURROUNDINGS], (Pen){0.75, 1, 4},
				  "class=\"layer\"", output);
	sketch_finish(&scene->plates[PLATE_OTHER_ROW], (Pen){1.5, 2, 8},
				  "class=\"b\"", output);
	sketch_finish(&scene->plates[PLATE_ROW], (Pen){1.25, 2, 8}, "class=\"a\"",
				  output);
	if (location != NULL)
	{
		Sketch fault = sketch_start(atlas->host, *view);

		sketch_add(&fault, location);
		sketch_finish(&fault, (Pen){1, 3, 6}, "class=\"fault\"", output);
		picture_point_out(view, location_focus(location).box, output);
	}
	picture_close(output);
	markup_printf(output, "<figcaption>width %.3g</figcaption></figure>\n",
				  view->units * (view->width / view->pixels) / view->shrink);
}

void
atlas_write_exhibit(FaultMap *atlas, Exhibit *exhibit, Markup *output)
{
	for (int i = 0; i < exhibit->scene_count; i++)
		write_scene(atlas, &exhibit->scenes[i], exhibit->location, output);
}
