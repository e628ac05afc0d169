/*
 * analyze.c
 *	  Statistics for a column of shapes: a sample of their boxes.
 */
#include "postgres.h"

#include "commands/vacuum.h"
#include "miscadmin.h"

#include "pg/type/datum.h"
#include "pg/gist/boxes.h"
#include "pg/planner/selectivity.h"

#define SAMPLE_BOXES 1000

/*
 * The rows come in table order, so evenly spaced ones cover a clustered table
 * well.  NULL is sampled as an empty box: neither meets anything.
 */
static void
compute_box_sample(VacAttrStats *stats, AnalyzeAttrFetchFunc fetch,
				   int row_count, double table_rows)
{
	const int step = (row_count + SAMPLE_BOXES - 1) / SAMPLE_BOXES;
	FloatBox *boxes = MemoryContextAlloc(stats->anl_context,
										 SAMPLE_BOXES * sizeof(FloatBox));
	int box_count = 0;
	int null_count = 0;
	double total_width = 0;
	bool is_geodetic = false;

	for (int row = 0; row < row_count; row++)
	{
		bool is_null;
		const Datum value = fetch(stats, row, &is_null);

		CHECK_FOR_INTERRUPTS();
		if (is_null)
			null_count++;
		else
			total_width += (double) VARSIZE_ANY(DatumGetPointer(value));
		if (row % step == 0)
		{
			const ShapeHeader header = is_null
										   ? (ShapeHeader){.box = EMPTY_BOX}
										   : datum_get_header(value);

			boxes[box_count++] = narrow_box(header.box);
			is_geodetic |= srid_is_geodetic(header.srid);
		}
	}

	stats->stats_valid = true;
	stats->stanullfrac = (float4) null_count / (float4) row_count;
	stats->stawidth = (int32) (total_width / Max(row_count - null_count, 1));
	stats->stadistinct = stats->stanullfrac - 1;
	stats->stakind[0] = is_geodetic ? STATISTIC_KIND_SPHERE_BOX_SAMPLE
									: STATISTIC_KIND_BOX_SAMPLE;
	stats->stanumbers[0] = (float4 *) boxes;
	stats->numnumbers[0] =
		box_count * (int) (sizeof(FloatBox) / sizeof(float4));
}

PG_FUNCTION_INFO_V1(de9im_shape_analyze);

Datum
de9im_shape_analyze(PG_FUNCTION_ARGS)
{
	VacAttrStats *stats = (VacAttrStats *) PG_GETARG_POINTER(0);

	stats->compute_stats = compute_box_sample;
	stats->minrows = SAMPLE_BOXES;
	PG_RETURN_BOOL(true);
}
