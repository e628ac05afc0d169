/*
 * figures.c
 *	  The pictures in a rule's section: its map, the map's zooms, and cards.
 *
 * The page has no script.  Each zoom is a hidden picture of its own, which the
 * style sheet shows in the map's place while a link targets it.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "check/layer/box_set.h"
#include "saved/report/cards.h"
#include "saved/report/fault_map.h"
#include "saved/report/figures.h"
#include "saved/report/page.h"
#include "saved/report/results.h"
#include "saved/catalog/attempt.h"
#include "pg/type/datum.h"
#include "prepared/lonlat.h"
#include "render/plate_carree.h"

#define CARD_SCENE_WIDTH 232
#define CARD_SCENE_HEIGHT 180

/* A zoom is drawn at half of the size at which it is shown, to save memory. */
#define ZOOM_WIDTH 500
#define ZOOM_HEIGHT 220
#define ZOOM_PEN_SCALE 0.6
#define ZOOMS_PER_SCAN 50

/* A card has a close-up if that would magnify this much. */
#define MIN_CLOSE_UP 1.5

/* A card shows all of the other row unless that is this much the larger. */
#define MAX_ROW_RATIO 3

/* A wider picture has too many scales for its width to be given in metres. */
#define MAX_DEGREES_IN_METRES 2

_Static_assert(STATUS_FIXED == 0 && STATUS_ACCEPTED == 1 && STATUS_OPEN == 2 &&
				   STATUS_NEW == 3,
			   "locations_sql gives these numbers");

static const char locations_sql[] =
	"SELECT location, CASE WHEN accepted THEN 1 WHEN is_new THEN 3 ELSE 2 END "
	"FROM @.de9im_faults WHERE rule_name OPERATOR(pg_catalog.=) $1 "
	"UNION ALL "
	"SELECT location, 0 FROM @.de9im_fixed_faults WHERE rule_name OPERATOR(pg_catalog.=) $1";

typedef struct Figures
{
	const RuleCatalog *catalog;
	const SavedRule *rule;
	const Crs *crs;
	const SPITupleTable *rows; /* of the listed faults */
	ListedFault *faults;
	int fault_count;
	Tuplestorestate *locations; /* of all faults, each with its status */
	TupleTableSlot *slot;
	FaultMap map;
	Markup *page;
} Figures;

typedef void (*LocationVisitor)(FaultMap *map, const Prepared *location,
								FaultStatus status);

static void
visit_locations(Figures *figures, LocationVisitor visit)
{
	MemoryContext caller = CurrentMemoryContext;
	ContextHost memory = context_host(
		AllocSetContextCreate(caller, "de9im fault", ALLOCSET_DEFAULT_SIZES));
	TupleTableSlot *slot = figures->slot;

	tuplestore_rescan(figures->locations);
	while (tuplestore_gettupleslot(figures->locations, true, false, slot))
	{
		const Prepared *location;

		CHECK_FOR_INTERRUPTS();
		slot_getallattrs(slot);
		MemoryContextSwitchTo(memory.context);
		location = location_prepare(
			&memory.host,
			(NullableDatum){slot->tts_values[0], slot->tts_isnull[0]});
		if (location != NULL && location->srid == figures->crs->srid)
			visit(&figures->map, location, DatumGetInt32(slot->tts_values[1]));
		MemoryContextSwitchTo(caller);
		MemoryContextReset(memory.context);
	}
	MemoryContextDelete(memory.context);
}

static void
write_width(const Figures *figures, const View *view)
{
	double width = view_width(view);
	const char *unit = figures->crs->unit;

	if (figures->crs->in_metres && width < MAX_DEGREES_IN_METRES)
	{
		width *= lonlat_scale(view_middle(view).y).x;
		unit = "metre";
	}
	markup_printf(figures->page,
				  width >= 100 && width < 1e9 ? "Width %.0f" : "Width %.3g",
				  width);
	if (unit == NULL)
		return;
	markup_printf(figures->page, " ");
	page_text(figures->page, strcmp(unit, "metre") == 0	   ? "m"
							 : strcmp(unit, "degree") == 0 ? "degrees"
														   : unit);
}

static void
write_zoom(const Figures *figures, Scene *scene)
{
	const uint64 row = scene->fault - figures->faults;
	Markup *page = figures->page;

	page_fill(page, "<figure class=\"zoom\" id=\"zoom-{fault_id}\">",
			  figures->rows, row);
	scene_finish(scene, "zoomed", ZOOM_PEN_SCALE, page);
	page_fill(page,
			  "<figcaption><a href=\"#rule-{rule_number}\">Whole map</a>"
			  "<b>Fault {fault_id}</b>{?is_new}: {message}, at {*location}. ",
			  figures->rows, row);
	write_width(figures, &scene->view);
	markup_printf(page, "</figcaption></figure>\n");
}

/* A scene takes memory until it is written, so they are drawn in batches. */
static void
write_zooms(const Figures *figures)
{
	const FaultMap *map = &figures->map;
	Scene *scenes = palloc(ZOOMS_PER_SCAN * sizeof(Scene));

	for (int next = 0; next < figures->fault_count;)
	{
		int count = 0;

		for (; next < figures->fault_count && count < ZOOMS_PER_SCAN; next++)
		{
			const ListedFault *fault = &figures->faults[next];

			if (fault->location != NULL)
				scenes[count++] = scene_start(map->host, fault,
											  fault_map_zoom_box(map, fault),
											  ZOOM_WIDTH, ZOOM_HEIGHT);
		}
		fault_map_draw_scenes(map, scenes, count);
		for (int i = 0; i < count; i++)
			write_zoom(figures, &scenes[i]);
	}
}

static void
write_map(Figures *figures)
{
	Markup *page = figures->page;

	markup_printf(page, "<div class=\"maps\">\n");
	write_zooms(figures);
	markup_printf(page, "<figure class=\"whole\">");
	fault_map_write(&figures->map, page);
	markup_printf(page, "<figcaption>");
	write_width(figures, &figures->map.view);
	markup_printf(
		page, "%s</figcaption></figure>\n</div>\n",
		figures->fault_count > 0 ? ". Click a fault's marker to zoom." : "");
}

/* Starts no scene, one of the fault's rows, or that and a close-up. */
static int
start_card_scenes(const FaultMap *map, const ListedFault *fault, Scene *scenes)
{
	const Box *rows = fault->row_boxes;
	Box whole = rows[0];
	Box detail;

	if (box_is_empty(whole) ||
		box_radius(rows[1]) / MAX_ROW_RATIO <= box_radius(whole))
		whole = box_union(whole, rows[1]);
	if (fault->location != NULL)
		whole = box_union(
			whole, drawn_box(fault->location, fault->main_part.point.x));
	if (box_is_empty(whole))
		return 0;
	if (!map->metric->has_straight_edges)
		whole.xmax = lesser(whole.xmax, whole.xmin + FULL_TURN);
	if (box_radius(whole) == 0)
		whole = window_around(whole, box_radius(map->layer_box) / 16);
	scenes[0] = scene_start(map->host, fault, whole, CARD_SCENE_WIDTH,
							CARD_SCENE_HEIGHT);
	if (fault->location == NULL)
		return 1;

	detail = fault->main_part.box;
	if (box_radius(detail) == 0)
		detail = window_around(detail, box_radius(whole) / 16);
	if (box_radius(detail) >= box_radius(whole) / MIN_CLOSE_UP)
		return 1;
	scenes[1] = scene_start(map->host, fault, detail, CARD_SCENE_WIDTH,
							CARD_SCENE_HEIGHT);
	return 2;
}

/* Writes those of the scenes that show this fault. */
static void
write_card(const Figures *figures, int row, Scene *scenes, int scene_count)
{
	const ListedFault *fault = &figures->faults[row];
	const SPITupleTable *rows = figures->rows;
	Markup *page = figures->page;

	page_fill(
		page,
		"<article id=\"fault-{fault_id}\"><h3>Fault {fault_id}{?is_new} <small>",
		rows, row);
	if (!result_value(rows, row, "reach").isnull)
		page_fill(page, "reach {#reach} &nbsp; ", rows, row);
	page_fill(
		page,
		"{matrix}</small></h3>\n<p>{message}</p>\n<div class=\"scenes\">\n",
		rows, row);

	for (Scene *scene = scenes; scene < scenes + scene_count; scene++)
	{
		if (scene->fault != fault)
			continue;
		markup_printf(page, "<figure>");
		scene_finish(scene, "scene", 1, page);
		markup_printf(page, "<figcaption>");
		write_width(figures, &scene->view);
		markup_printf(page, "</figcaption></figure>\n");
	}

	markup_printf(page, "</div>\n<small>");
	if (!box_is_empty(fault->row_boxes[0]))
		page_fill(page, "<span class=\"a\">&#9632;</span> {id} &nbsp; ", rows,
				  row);
	if (!box_is_empty(fault->row_boxes[1]))
		page_fill(page, "<span class=\"b\">&#9632;</span> {other_id} &nbsp; ",
				  rows, row);
	if (fault->location != NULL)
		page_fill(page,
				  "<span class=\"fault\">&#9632;</span> "
				  "at <a href=\"#zoom-{fault_id}\">{*location}</a>",
				  rows, row);
	markup_printf(page, "</small></article>\n");
}

static void
write_cards(const Figures *figures)
{
	Scene *scenes = palloc(sizeof(Scene) * 2 * figures->fault_count);
	int count = 0;

	for (int i = 0; i < figures->fault_count; i++)
	{
		if (figures->faults[i].has_card)
			count += start_card_scenes(&figures->map, &figures->faults[i],
									   scenes + count);
	}
	fault_map_draw_scenes(&figures->map, scenes, count);

	markup_printf(figures->page, "<div class=\"cards\">\n");
	for (int i = 0; i < figures->fault_count; i++)
	{
		if (figures->faults[i].has_card)
			write_card(figures, i, scenes, count);
	}
	markup_printf(figures->page, "</div>\n");
}

/* With no check, it draws the faults alone. */
static void
write_figures(Figures *figures, const Check *check)
{
	ContextHost memory = context_host(CurrentMemoryContext);

	figures->map = fault_map_start(&memory.host, check, figures->crs->srid,
								   figures->faults, figures->fault_count);
	visit_locations(figures, fault_map_measure_fault);
	fault_map_draw_layers(&figures->map);
	visit_locations(figures, fault_map_draw_fault);
	if (!box_is_empty(figures->map.fault_box))
		write_map(figures);
	write_cards(figures);
}

static void
write_figures_as_owner(void *argument)
{
	Figures *figures = argument;
	const Identity caller = saved_rule_assume_owner(figures->rule);
	const Check check = saved_rule_prepare(figures->catalog, figures->rule);

	write_figures(figures, &check);
	identity_restore(caller);
}

/*
 * Returns NULL, or else why the layers cannot be read: since the run, a table
 * or a privilege may have gone, or a materialized view been emptied.
 */
static const char *
try_figures_with_layers(Figures *figures)
{
	const size_t start = figures->page->length;
	const ErrorData *error;

	if (!saved_rule_is_callers(figures->rule))
		return "the rule belongs to another role";
	error = attempt(write_figures_as_owner, figures);
	if (error == NULL)
		return NULL;
	figures->page->length = start;
	return error->message;
}

static ListedFault *
list_faults(Host *host, const SPITupleTable *rows)
{
	ListedFault *faults = palloc(rows->numvals * sizeof(ListedFault));

	for (uint64 i = 0; i < rows->numvals; i++)
	{
		faults[i] = (ListedFault){
			DatumGetInt64(result_value(rows, i, "fault_id").value),
			{result_text(rows, i, "id"), result_text(rows, i, "other_id")},
			location_prepare(host, result_value(rows, i, "location")),
			.place = DatumGetInt32(result_value(rows, i, "place").value)};
		if (faults[i].location != NULL)
			faults[i].main_part = location_main_part(faults[i].location);
	}
	cards_choose(faults, (int) rows->numvals);
	return faults;
}

void
figures_write(const RuleCatalog *catalog, const SavedRule *rule,
			  const Crs *crs, const SPITupleTable *faults, Markup *page)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	TupleDesc columns = CreateTemplateTupleDesc(2);
	Figures figures = {.catalog = catalog,
					   .rule = rule,
					   .crs = crs,
					   .rows = faults,
					   .faults = list_faults(&memory.host, faults),
					   .fault_count = (int) faults->numvals,
					   .locations =
						   tuplestore_begin_heap(false, false, work_mem),
					   .page = page};
	const char *problem;

	TupleDescInitEntry(columns, 1, NULL,
					   rule_catalog_type(catalog, "de9im_shape"), -1, 0);
	TupleDescInitEntry(columns, 2, NULL, INT4OID, -1, 0);
	figures.slot = MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple);
	rule_catalog_collect(catalog, locations_sql,
						 ARGUMENTS(text_argument(rule->name)),
						 figures.locations);

	problem = try_figures_with_layers(&figures);
	if (problem != NULL)
	{
		markup_printf(page, "<p>The layers are not drawn: ");
		page_text(page, problem);
		markup_printf(page, ".</p>\n");
		write_figures(&figures, NULL);
	}
	ExecDropSingleTupleTableSlot(figures.slot);
	tuplestore_end(figures.locations);
}
