/*
 * fault_map.c
 *	  Draws a rule's layers: as a map of all its faults, and into scenes.
 *
 * No row is kept, so memory depends on the pictures' size alone.  One scan of
 * the layers measures them, and another draws them.
 */
#include "postgres.h"

#include "check/layer/scan.h"
#include "saved/report/fault_map.h"
#include "pg/type/datum.h"
#include "render/plate_carree.h"
#include "metric/metric.h"

#define MAP_WIDTH 1000
#define MAP_MARGIN 24
#define MAP_MIN_HEIGHT 240
#define MAP_MAX_HEIGHT 560
#define DIGIT_WIDTH 10
#define DIGIT_HEIGHT 12
#define LINK_RADIUS 7

/* The map shows the whole layer unless the faults span this fraction of it. */
#define MIN_FAULT_SPAN 0.125

/* Zooming magnifies at least this much, if the fault is small enough. */
#define MIN_MAGNIFICATION 6

/* A map of the sphere that spans this many degrees shows all longitudes. */
#define MIN_WORLD_SPAN 300

/* The state of a scan of the layers. */
typedef struct MapScan
{
	const FaultMap *map;
	int layer; /* 0, or 1 for the other */
	void *target;
	int scene_count;
} MapScan;

FaultMap
fault_map_start(Host *host, const Check *check, int32 srid,
				ListedFault *faults, int fault_count)
{
	for (int i = 0; i < fault_count; i++)
		faults[i].row_boxes[0] = faults[i].row_boxes[1] = EMPTY_BOX;
	return (FaultMap){.host = host,
					  .metric = metric_of(srid),
					  .check = check,
					  .srid = srid,
					  .faults = faults,
					  .fault_count = fault_count,
					  .fault_box = EMPTY_BOX,
					  .layer_box = EMPTY_BOX};
}

void
fault_map_measure_fault(FaultMap *map, const Prepared *location,
						FaultStatus status)
{
	if (box_is_empty(map->fault_box))
		map->meridian = location_main_part(location).point.x;
	map->fault_box =
		box_union(map->fault_box, drawn_box(location, map->meridian));
}

static void
scan_layers(MapScan scan, const BoxSet *region, RowVisitor visit)
{
	const Check *check = scan.map->check;

	if (check == NULL)
		return;
	source_scan_region(&check->layer, region, visit, &scan);
	scan.layer = 1;
	if (check->has_other)
		source_scan_region(&check->other, region, visit, &scan);
}

/* Whether the fault's id (side 0) or other_id (side 1) names the row. */
static bool
is_row_of_fault(const MapScan *scan, const ListedFault *fault, int side,
				const VisitedRow *row)
{
	return scan->layer == (side == 1 && scan->map->check->has_other) &&
		   row->id != NULL && fault->ids[side] != NULL &&
		   strcmp(row->id, fault->ids[side]) == 0;
}

static Box
box_near(const FaultMap *map, Box box, double meridian)
{
	return map->metric->has_straight_edges ? box
										   : box_near_meridian(box, meridian);
}

/* In memory that lasts until the next row.  NULL if it cannot be drawn. */
static const Prepared *
prepare_row(const VisitedRow *row)
{
	ContextHost *memory = palloc(sizeof(ContextHost));
	ShapeError fault;

	*memory = context_host(CurrentMemoryContext);
	return prepare_any_shape(&memory->host, row->shape, &fault);
}

/*
 * A row that can be drawn.  Most are not shown, so it is prepared on demand.
 */
typedef struct MapRow
{
	const VisitedRow *row;
	Box box;
	const Prepared *shape;
} MapRow;

/* False for a row that cannot be drawn, or would distort the scale. */
static bool
read_row(const FaultMap *map, const VisitedRow *row, MapRow *result)
{
	ShapeError fault;

	*result = (MapRow){row};
	if (row->shape == NULL || shape_tagged_srid(row->shape) != map->srid)
		return false;
	if (map->metric->has_straight_edges)
		return shape_compute_box(row->shape, &result->box, &fault);
	result->shape = prepare_row(row);
	if (result->shape != NULL)
		result->box = drawn_box(result->shape, map->meridian);
	return result->shape != NULL;
}

static void
draw_row(Sketch *sketch, MapRow *row)
{
	if (row->shape == NULL)
		row->shape = prepare_row(row->row);
	if (row->shape != NULL)
		sketch_add(sketch, row->shape);
}

static void
measure_row(const VisitedRow *row, void *context)
{
	const MapScan *scan = context;
	FaultMap *map = scan->target;
	MapRow drawn;

	if (!read_row(scan->map, row, &drawn))
		return;
	if (scan->layer == 0)
	{
		map->layer_box = box_union(map->layer_box, drawn.box);
		map->mean_row_radius +=
			(box_radius(drawn.box) - map->mean_row_radius) /
			(double) ++map->row_count;
	}
	for (int i = 0; i < map->fault_count; i++)
	{
		ListedFault *fault = &map->faults[i];

		for (int side = 0; fault->has_card && side < 2; side++)
		{
			if (is_row_of_fault(scan, fault, side, row))
				fault->row_boxes[side] = box_union(
					fault->row_boxes[side],
					box_near(map, drawn.box, fault->main_part.point.x));
		}
	}
}

static void
widen_to_world(FaultMap *map)
{
	const Box whole = box_union(map->layer_box, map->fault_box);

	if (map->metric->has_straight_edges ||
		whole.xmax - whole.xmin < MIN_WORLD_SPAN)
		return;
	map->meridian = 0;
	map->fault_box.xmin = map->layer_box.xmin = -FULL_TURN / 2;
	map->fault_box.xmax = map->layer_box.xmax = FULL_TURN / 2;
}

static void
choose_view(FaultMap *map)
{
	const Box whole = box_union(map->layer_box, map->fault_box);
	const double margin = greater(box_radius(map->fault_box) / 8,
								  lesser(4 * map->mean_row_radius, DBL_MAX));
	Box box = whole;
	double aspect;

	if (box_radius(map->fault_box) > box_radius(whole) * MIN_FAULT_SPAN)
		box = box_intersection(whole, window_around(map->fault_box, margin));
	aspect = box_radius(box) > 0
				 ? (box.ymax / 2 - box.ymin / 2) / box_radius(box)
				 : 0;
	map->subject = box;
	map->view = view_fit(
		box, MAP_WIDTH,
		Min(Max((int) (aspect * MAP_WIDTH) + 2 * MAP_MARGIN, MAP_MIN_HEIGHT),
			MAP_MAX_HEIGHT),
		MAP_MARGIN);

	map->layers[0] = map->layers[1] = map->locations =
		sketch_start(map->host, map->view);
	for (FaultStatus status = 0; status < STATUS_COUNT; status++)
		map->markers[status] = sketch_start(map->host, map->view);
}

static void
draw_row_on_map(const VisitedRow *row, void *context)
{
	const MapScan *scan = context;
	Sketch *layers = scan->target;
	MapRow drawn;

	if (read_row(scan->map, row, &drawn) &&
		view_shows(
			&scan->map->view,
			box_near(scan->map, drawn.box, view_middle(&scan->map->view).x)))
		draw_row(&layers[scan->layer], &drawn);
}

void
fault_map_draw_layers(FaultMap *map)
{
	scan_layers((MapScan){map, .target = map}, NULL, measure_row);
	widen_to_world(map);
	choose_view(map);
	scan_layers((MapScan){map, .target = map->layers}, NULL, draw_row_on_map);
}

void
fault_map_draw_fault(FaultMap *map, const Prepared *location,
					 FaultStatus status)
{
	if (status >= STATUS_OPEN)
		sketch_add(&map->locations, location);
	sketch_add_point(&map->markers[status],
					 drawn_vertex(location, location_main_part(location).point,
								  map->meridian));
}

static Vertex
marker_position(const FaultMap *map, const ListedFault *fault)
{
	return view_place(
		&map->view,
		drawn_vertex(fault->location, fault->main_part.point, map->meridian));
}

/* Makes each listed fault's marker a link that zooms to it. */
static void
write_links(const FaultMap *map, Markup *output)
{
	for (int i = map->fault_count - 1; i >= 0; i--)
	{
		const ListedFault *fault = &map->faults[i];
		Vertex at;

		if (fault->location == NULL)
			continue;
		at = marker_position(map, fault);
		markup_printf(output,
					  "<a href=\"#zoom-%1$lld\"><title>Fault %1$lld</title>"
					  "<circle cx=\"%2$.0f\" cy=\"%3$.0f\" r=\"%4$d\"/></a>\n",
					  (long long) fault->fault_id, at.x * PATH_UNITS,
					  at.y * PATH_UNITS, LINK_RADIUS * PATH_UNITS);
	}
}

/* Numbers the faults that have cards, where there is room. */
static void
write_labels(const FaultMap *map, Markup *output)
{
	Box *labels = palloc(map->fault_count * sizeof(Box));
	int count = 0;

	for (int i = 0; i < map->fault_count; i++)
	{
		const ListedFault *fault = &map->faults[i];
		const char *number = psprintf("%lld", (long long) fault->fault_id);
		const double width = DIGIT_WIDTH * (double) strlen(number);
		bool is_clear = true;
		Vertex at;
		Box label;

		if (!fault->has_card || fault->location == NULL)
			continue;
		at = marker_position(map, fault);
		at = (Vertex){lesser(at.x + 4, MAP_WIDTH - width), at.y - 4};
		label = (Box){at.x, at.y - DIGIT_HEIGHT, at.x + width, at.y};
		for (int j = 0; j < count; j++)
			is_clear &= !box_intersects(label, labels[j]);
		if (!is_clear)
			continue;
		labels[count++] = label;
		markup_printf(
			output,
			"<a href=\"#zoom-%s\"><text x=\"%.0f\" y=\"%.0f\">%s</text></a>\n",
			number, at.x * PATH_UNITS, at.y * PATH_UNITS, number);
	}
}

void
fault_map_write(FaultMap *map, Markup *output)
{
	static const char *const marker_classes[] = {
		[STATUS_FIXED] = "class=\"fixed\"",
		[STATUS_ACCEPTED] = "class=\"accepted\"",
		[STATUS_OPEN] = "class=\"marker\"",
		[STATUS_NEW] = "class=\"new\""};

	picture_open(&map->view, "class=\"map\"", output);
	sketch_finish(&map->layers[0], (Pen){0.6, 0.75, 2.5}, "class=\"layer\"",
				  output);
	sketch_finish(&map->layers[1], (Pen){0.75, 0.75, 2.5}, "class=\"other\"",
				  output);
	sketch_finish(&map->locations, (Pen){1, 2, 4}, "class=\"fault\"", output);
	for (FaultStatus status = 0; status < STATUS_COUNT; status++)
		sketch_finish(&map->markers[status], (Pen){.point = 7},
					  marker_classes[status], output);
	write_links(map, output);
	write_labels(map, output);
	picture_close(output);
}

/* The fault with about a row's width around it. */
Box
fault_map_zoom_box(const FaultMap *map, const ListedFault *fault)
{
	const Box part = fault->main_part.box;
	const double largest = box_radius(map->subject) / MIN_MAGNIFICATION;
	const double radius = map->mean_row_radius > 0
							  ? lesser(map->mean_row_radius, largest)
							  : largest / MIN_MAGNIFICATION;

	return window_around(part, greater(radius - box_radius(part), 0));
}

static void
draw_row_in_scenes(const VisitedRow *row, void *context)
{
	const MapScan *scan = context;
	Scene *scenes = scan->target;
	MapRow drawn;

	if (!read_row(scan->map, row, &drawn))
		return;
	for (Scene *scene = scenes; scene < scenes + scan->scene_count; scene++)
	{
		RowRole role = ROLE_NEIGHBOUR;

		if (!box_intersects(
				scene->window,
				box_near(scan->map, drawn.box, view_middle(&scene->view).x)))
			continue;
		if (is_row_of_fault(scan, scene->fault, 0, row))
			role = ROLE_ROW;
		else if (is_row_of_fault(scan, scene->fault, 1, row))
			role = ROLE_OTHER_ROW;
		draw_row(&scene->rows[role], &drawn);
	}
}

/* A window that crosses the antimeridian is searched as a band. */
static Box
window_to_read(const FaultMap *map, Box window)
{
	const Box band = {-FULL_TURN / 2, window.ymin, FULL_TURN / 2, window.ymax};

	return map->metric->has_straight_edges || box_covers(band, window) ? window
																	   : band;
}

void
fault_map_draw_scenes(const FaultMap *map, Scene *scenes, int count)
{
	BoxList windows = {0};
	BoxSet region;

	if (count == 0)
		return;
	for (int i = 0; i < count; i++)
		*ARRAY_PUSH(map->host, windows) =
			window_to_read(map, scenes[i].window);
	region = box_set_of(map->host, windows);
	scan_layers((MapScan){map, .target = scenes, .scene_count = count},
				&region, draw_row_in_scenes);
}
