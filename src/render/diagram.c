/*
 * diagram.c
 *	  Two shapes, and where each cell of their matrix lies, as an SVG document.
 */
#include "render/diagram.h"

#include <inttypes.h>
#include <stdio.h>

#include "relate/relate.h"
#include "graph/overlay.h"
#include "render/sketch.h"

/* The layout, in pixels: both shapes on the left, the cells on the right. */
#define MARGIN 16
#define TOP 36
#define OVERVIEW_SIZE 368
#define CELL_SIZE 140
#define CELL_STEP (CELL_SIZE + 8)
#define GRID_LEFT (MARGIN + OVERVIEW_SIZE + 44)
#define GRID_SIZE (2 * CELL_STEP + CELL_SIZE)
#define WIDTH (GRID_LEFT + GRID_SIZE + MARGIN)
#define HEIGHT (TOP + GRID_SIZE + MARGIN)

#define COLOUR_TEXT "#1f2933"
#define COLOUR_QUIET "#6b7580"
#define COLOUR_FRAME "#cfd5dc"

#define PAINT(colour, opacity)                                                \
	"stroke=\"" colour "\" fill=\"" colour "\" fill-opacity=\"" opacity "\""

/* A shape with more gets a finer pen. */
#define INTRICATE_SEGMENTS 2000

#define ATTRIBUTES_SIZE 64

typedef struct Diagram
{
	Host *host;
	Prepared *shapes[2];
	Matrix matrix;
	StoredShape parts[CELL_EE];
	View cell_view;
	uint32_t serial; /* in ids, which must differ between diagrams on a page */
	Markup *output;
} Diagram;

static const char *const region_names[] = {"interior", "boundary", "exterior"};

/* The second shape is drawn thinner, to show the first where they coincide. */
static const Pen overview_pens[] = {{2.5, 3.5, 11}, {1.25, 1.75, 7}};
static const Pen backdrop_pen = {1, 1.5, 5};
static const Pen highlight_pen = {0.75, 2.5, 7};

static void
write_shape(Host *host, const View *view, const Prepared *shape, Pen pen,
			const char *attributes, Markup *output)
{
	Sketch sketch = sketch_start(host, *view);
	size_t segments = 0;

	for (uint32_t i = 0; i < shape->chain_count; i++)
		segments += shape->chains[i].segments;
	if (segments > INTRICATE_SEGMENTS)
		pen = (Pen){pen.outline / 2, pen.line / 2, pen.point};

	sketch_add(&sketch, shape);
	sketch_finish(&sketch, pen, attributes, output);
}

/* Every cell shows both shapes, so they are written once. */
static void
define_backdrop(Diagram *diagram)
{
	Markup groups[] = {{diagram->host}, {diagram->host}};

	for (int i = 0; i < 2; i++)
	{
		write_shape(diagram->host, &diagram->cell_view, diagram->shapes[i],
					backdrop_pen, "class=\"shape\"", &groups[i]);
		for (size_t at = 0; at < groups[i].length; at++)
			diagram->serial = diagram->serial * 1000003U +
							  (unsigned char) groups[i].text[at];
	}
	markup_printf(diagram->output, "<defs>\n");
	for (int i = 0; i < 2; i++)
	{
		markup_printf(diagram->output, "<g id=\"%c%08" PRIx32 "\">", 'a' + i,
					  diagram->serial);
		markup_append(diagram->output, groups[i].text, groups[i].length);
		markup_printf(diagram->output, "</g>\n");
		host_release(diagram->host, groups[i].text);
	}
	markup_printf(diagram->output, "</defs>\n");
}

static void
use_backdrop(const Diagram *diagram, const char *paint_a, const char *paint_b)
{
	for (int i = 0; i < 2; i++)
		markup_printf(diagram->output,
					  "<use xlink:href=\"#%c%08" PRIx32 "\" %s/>\n", 'a' + i,
					  diagram->serial, i == 0 ? paint_a : paint_b);
}

static void
open_panel(const View *view, int left, int top, const char *background,
		   Markup *output)
{
	char attributes[ATTRIBUTES_SIZE];

	markup_printf(output,
				  "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" "
				  "fill=\"%s\" stroke=\"" COLOUR_FRAME "\"/>\n",
				  left, top, view->width, view->height, background);
	snprintf(attributes, sizeof(attributes), "x=\"%d\" y=\"%d\"", left, top);
	picture_open(view, attributes, output);
}

static void
write_overview(const Diagram *diagram, Box extent)
{
	static const char *const paints[] = {
		"class=\"a\" " PAINT(COLOUR_A, ".22"),
		"class=\"b\" " PAINT(COLOUR_B, ".28")};
	static const char *const colours[] = {COLOUR_A, COLOUR_B};
	static const char *const kinds[] = {"empty", "point", "line", "area"};
	const View view = view_fit(extent, OVERVIEW_SIZE, OVERVIEW_SIZE, 20);

	for (int i = 0; i < 2; i++)
		markup_printf(diagram->output,
					  "<text x=\"%d\" y=\"%d\" fill=\"%s\" "
					  "font-weight=\"bold\">%c: %s</text>\n",
					  MARGIN + 90 * i, TOP - 10, colours[i], 'a' + i,
					  kinds[diagram->shapes[i]->dimension + 1]);

	open_panel(&view, MARGIN, TOP, "#fff", diagram->output);
	for (int i = 0; i < 2; i++)
		write_shape(diagram->host, &view, diagram->shapes[i], overview_pens[i],
					paints[i], diagram->output);
	picture_close(diagram->output);
}

static void
write_caption(const Diagram *diagram, const char *matrix_text)
{
	const char *separator = "";

	markup_printf(diagram->output,
				  "<text x=\"%d\" y=\"%d\" font-family=\"monospace\" "
				  "font-size=\"28\" font-weight=\"bold\">%s</text>\n"
				  "<text x=\"%d\" y=\"%d\" fill=\"" COLOUR_QUIET "\">",
				  MARGIN, TOP + GRID_SIZE - 28, matrix_text, MARGIN,
				  TOP + GRID_SIZE - 4);
	for (Predicate predicate = 0; predicate < PREDICATE_COUNT; predicate++)
	{
		if (predicate != PREDICATE_INTERSECTS &&
			definition_matches(&definitions[predicate], diagram->matrix))
		{
			markup_printf(diagram->output, "%s%s", separator,
						  definitions[predicate].name);
			separator = ", ";
		}
	}
	markup_printf(diagram->output, "%s</text>\n",
				  *separator == '\0' ? "intersects" : "");
}

static void
write_headings(Markup *output)
{
	for (Region region = INTERIOR; region <= EXTERIOR; region++)
	{
		const int middle = (int) region * CELL_STEP + CELL_SIZE / 2;

		markup_printf(output,
					  "<text transform=\"translate(%d %d) rotate(-90)\" "
					  "text-anchor=\"middle\" fill=\"" COLOUR_A "\" "
					  "font-weight=\"bold\">%s of a</text>\n"
					  "<text x=\"%d\" y=\"%d\" "
					  "text-anchor=\"middle\" fill=\"" COLOUR_B "\" "
					  "font-weight=\"bold\">%s of b</text>\n",
					  GRID_LEFT - 10, TOP + middle, region_names[region],
					  GRID_LEFT + middle, TOP - 10, region_names[region]);
	}
}

static void
write_part(const Diagram *diagram, Cell cell)
{
	Host *host = diagram->host;
	const Shape shape = stored_shape_view(diagram->parts[cell]);
	ShapeError obstacle;

	/* An overlay's coordinates are finite, so there is no obstacle. */
	Prepared *part = prepare_shape(host, &shape, &obstacle);

	write_shape(host, &diagram->cell_view, part, highlight_pen,
				"class=\"part\" " PAINT(COLOUR_HIGHLIGHT, ".6"),
				diagram->output);
	if (part->dimension > 0)
		picture_point_out(&diagram->cell_view, part->box, diagram->output);
	prepared_free(part);
}

static void
write_cell(const Diagram *diagram, Cell cell, char symbol)
{
	const int left = GRID_LEFT + (int) cell % 3 * CELL_STEP;
	const int top = TOP + (int) cell / 3 * CELL_STEP;
	const bool is_empty = matrix_cell(diagram->matrix, cell) < 0;
	Markup *output = diagram->output;

	/* EE has no outline: it is what the shapes leave of the background. */
	markup_printf(output, "<g class=\"%s\">\n", cell_name(cell));
	open_panel(&diagram->cell_view, left, top,
			   cell == CELL_EE ? "#e37195"
			   : is_empty	   ? "#f3f4f6"
							   : "#fff",
			   output);
	if (cell == CELL_EE)
		use_backdrop(diagram, PAINT("#fff", "1"), PAINT("#fff", "1"));
	use_backdrop(diagram, PAINT(COLOUR_A, ".1") " stroke-opacity=\".5\"",
				 PAINT(COLOUR_B, ".13") " stroke-opacity=\".55\"");
	if (cell != CELL_EE && !is_empty)
		write_part(diagram, cell);
	picture_close(output);

	markup_printf(output,
				  "<text x=\"%d\" y=\"%d\" font-size=\"12\" "
				  "font-weight=\"bold\" fill=\"%s\">%s = %c</text>\n</g>\n",
				  left + 5, top + 14, is_empty ? COLOUR_QUIET : COLOUR_TEXT,
				  cell_name(cell), symbol);
}

void
diagram_write(Host *host, Prepared *a, Prepared *b, Markup *output)
{
	const Box extent = box_union(a->box, b->box);
	Diagram diagram = {.host = host,
					   .shapes = {a, b},
					   .matrix = relate_matrix(host, a, b, BOUNDARY_MOD2),
					   .cell_view = view_fit(extent, CELL_SIZE, CELL_SIZE, 20),
					   .output = output};
	char symbols[MATRIX_CELLS + 1];

	overlay_each_cell(host, a, b, CELLS_BEFORE_EE, diagram.parts);
	matrix_write(diagram.matrix, symbols);
	markup_printf(output,
				  "<svg xmlns=\"http://www.w3.org/2000/svg\" "
				  "xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
				  "width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
				  "font-family=\"sans-serif\" font-size=\"14\" "
				  "fill=\"" COLOUR_TEXT "\">\n"
				  "<title>%s</title>\n"
				  "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
				  WIDTH, HEIGHT, WIDTH, HEIGHT, symbols);
	define_backdrop(&diagram);
	write_overview(&diagram, extent);
	write_caption(&diagram, symbols);
	write_headings(output);
	for (Cell cell = CELL_II; cell <= CELL_EE; cell++)
		write_cell(&diagram, cell, symbols[cell]);
	markup_printf(output, "</svg>");
	for (Cell cell = CELL_II; cell < CELL_EE; cell++)
		host_release(host, diagram.parts[cell].bytes);
}
