/*
 * raster_signature.c
 *	  Builds a raster signature: marks the cells that segments reach, and finds
 *	  the side of each stretch of the others.
 */
#include "prepared/raster_signature.h"

#include <string.h>

#include "prepared/point_locator.h"

typedef struct SignatureDraft
{
	Scale x;
	Scale y;
	SignatureRow *rows;
} SignatureDraft;

typedef struct CellRange
{
	int left;
	int bottom;
	int right;
	int top;
} CellRange;

static inline CellRange
cells_reached(const SignatureDraft *draft, Box box)
{
	return (CellRange){
		scale_cell(draft->x, box.xmin), scale_cell(draft->y, box.ymin),
		scale_cell(draft->x, box.xmax), scale_cell(draft->y, box.ymax)};
}

static inline void
mark_cells(const SignatureDraft *draft, CellRange range)
{
	const uint32_t columns = (2U << range.right) - (1U << range.left);

	for (int row = range.bottom; row <= range.top; row++)
		draft->rows[row].clear &= ~columns;
}

/*
 * Returns false if a hole leaves the box of the shells.  The depth changes at
 * that box, where there is no segment.
 */
static bool
mark_segments(Host *host, const Prepared *shape, const SignatureDraft *draft)
{
	for (uint32_t item = 0; item < shape->tree.count; item++)
	{
		const Run *run = &shape->runs[item];
		const Box box = boxtree_item(&shape->tree, item);
		const CellRange range = cells_reached(draft, box);

		host_poll_at(host, item);
		if (!box_covers(shape->area_box, box))
			return false;

		/* The segments of such a run reach nearly all the cells of its box. */
		if (range.right - range.left < 2 || range.top - range.bottom < 2)
			mark_cells(draft, range);
		else
		{
			for (const Vertex *v = run->vertices;
				 v < run->vertices + run->segments; v++)
				mark_cells(draft,
						   cells_reached(draft, box_of_segment(v[0], v[1])));
		}
	}
	return true;
}

/* A stretch is on the side of any clear cell below it. */
static void
fill_row(Host *host, Prepared *shape, const SignatureDraft *draft, int number)
{
	const SignatureRow below =
		number > 0 ? draft->rows[number - 1] : (SignatureRow){0};
	SignatureRow *row = &draft->rows[number];

	for (uint32_t left = row->clear; left != 0;)
	{
		const uint32_t stretch = left & ~(left + (left & -left));
		bool is_inside = (stretch & below.inside) != 0;

		if ((stretch & below.clear) == 0)
		{
			/* The frame is of floats, so a cell holds its own middle. */
			const Vertex middle = {scale_middle(draft->x, __builtin_ctz(left)),
								   scale_middle(draft->y, number)};

			is_inside = locate_vertex(host, shape, middle).depth != 0;
		}
		row->inside |= is_inside ? stretch : 0;
		left &= ~stretch;
	}
}

void
signature_build(Host *host, Prepared *shape, FloatBox frame,
				RasterSignature *signature)
{
	const SignatureDraft draft = {signature_scale(frame.xmin, frame.xmax),
								  signature_scale(frame.ymin, frame.ymax),
								  signature->rows};

	for (int row = 0; row < SIGNATURE_SIDE; row++)
		signature->rows[row] = (SignatureRow){.clear = UINT32_MAX};
	if (!isnormal(draft.x.cells_per_unit) ||
		!isnormal(draft.y.cells_per_unit) ||
		!mark_segments(host, shape, &draft))
	{
		memset(signature, 0, sizeof(RasterSignature));
		return;
	}
	for (int row = 0; row < SIGNATURE_SIDE; row++)
		fill_row(host, shape, &draft, row);
}
