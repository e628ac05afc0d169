/*
 * gap_window.c
 *	  Finds how far around an edit the gaps of a layer must be traced again.
 *
 * A frame is laid around a window, so that all uncovered ground in it becomes
 * closed faces.  A face that stays within the window is a gap.  One that runs
 * up to the frame is the outside if a ray from there meets no row; otherwise
 * the window is widened until one or the other holds.
 */
#include "postgres.h"

#include "check/gap_window.h"
#include "check/job.h"
#include "check/rules/gaps.h"

/* A ray that passes the boxes of more rows than this counts as blocked. */
#define MAX_ROWS_NEAR_RAY 16

typedef struct GapProbe
{
	const Check *check;
	ReadBudget *budget;
	Host *host;
	int32 srid;
	Box frame; /* its inner edge */
} GapProbe;

static Prepared *
prepare_box(const GapProbe *probe, Box shell, Box hole)
{
	return prepare_stored(probe->host,
						  derive_box(probe->host, probe->srid, shell, hole));
}

/* Always a little larger than the box, even if that is a point. */
static Box
widen(Box box, double factor)
{
	return window_around(box, greater(factor * box_longer_side(box), DBL_MIN));
}

/* The state of a search for something in the way of a ray. */
typedef struct RaySearch
{
	const GapProbe *probe;
	Box strip;
	int rows;
} RaySearch;

/* Bad rows count too: at worst, the window is widened in vain. */
static bool
row_is_clear(TupleTableSlot *slot, void *context)
{
	RaySearch *ray = context;
	const DecodedShape decoded = decode_shape(
		ray->probe->check->layer.encoding, slot_column(slot, SCAN_GEOMETRY));
	ShapeError fault;
	const Prepared *shape =
		decoded.value != NULL && !decoded.shape.geodetic
			? prepare_shape(ray->probe->host, &decoded.shape, &fault)
			: NULL;
	SegmentSearch search;
	Segment segment;

	if (shape == NULL || shape->dimension < 2)
		return true;
	segment_search(shape, ray->strip, &search);
	return !segment_next(&search, &segment) &&
		   ++ray->rows <= MAX_ROWS_NEAR_RAY;
}

/*
 * The ray with the check's margin around it.  A window also allows for the
 * rounding of its greatest coordinate, so it is taken around the finite part.
 */
static Box
strip_along(const GapProbe *probe, Vertex start, Box ray)
{
	const Metric *metric = check_metric(probe->check, probe->srid);
	const Box measured = metric->in_metres
							 ? box_intersection(ray, metric->range)
							 : box_of_vertex(start);

	return box_union(ray, check_window(probe->check, probe->srid, measured));
}

static bool
ray_is_clear(const GapProbe *probe, Vertex start, Vertex end)
{
	RaySearch search = {probe,
						strip_along(probe, start, box_of_segment(start, end))};
	const BoxSet region =
		box_set_of(probe->host, (BoxList){&search.strip, 1, 1});
	SourceScan *scan = source_scan_open(&probe->check->layer, NIL, &region);
	const bool clear = budget_spend_on_scan(probe->budget, scan) &&
					   source_scan_run(scan, row_is_clear, &search);

	source_scan_close(scan);
	return clear;
}

/* The middle of the face's longest edge on one side of the frame, if any. */
static bool
find_opening(const Prepared *face, Box side, Vertex *middle)
{
	double longest = 0;
	SegmentSearch search;
	Segment segment;

	segment_search(face, side, &search);
	while (segment_next(&search, &segment))
	{
		const Box edge = box_of_segment(segment.ends[0], segment.ends[1]);

		if (box_covers(side, edge) && box_longer_side(edge) > longest)
		{
			longest = box_longer_side(edge);
			*middle = (Vertex){edge.xmin + (edge.xmax - edge.xmin) / 2,
							   edge.ymin + (edge.ymax - edge.ymin) / 2};
		}
	}
	return longest > 0;
}

static bool
is_the_outside(const GapProbe *probe, const Prepared *face)
{
	const Box f = probe->frame;
	Vertex at = {0, 0};

	return (find_opening(face, (Box){f.xmin, f.ymin, f.xmin, f.ymax}, &at) &&
			ray_is_clear(probe, at, (Vertex){-DBL_MAX, at.y})) ||
		   (find_opening(face, (Box){f.xmax, f.ymin, f.xmax, f.ymax}, &at) &&
			ray_is_clear(probe, at, (Vertex){DBL_MAX, at.y})) ||
		   (find_opening(face, (Box){f.xmin, f.ymin, f.xmax, f.ymin}, &at) &&
			ray_is_clear(probe, at, (Vertex){at.x, -DBL_MAX})) ||
		   (find_opening(face, (Box){f.xmin, f.ymax, f.xmax, f.ymax}, &at) &&
			ray_is_clear(probe, at, (Vertex){at.x, DBL_MAX}));
}

static StoredShapeList
trace_faces(const GapProbe *probe, Job *job)
{
	Pass pass = {.rule = probe->check->family.variants[0],
				 .layer = job->sides[0],
				 .other = job->sides[0],
				 .boundary = BOUNDARY_MOD2,
				 .metric = check_metric(probe->check, probe->srid),
				 .snap = probe->check->snap,
				 .srid = probe->srid,
				 .faults = &job->faults,
				 .context = job->context,
				 .host = scratch_host(job->scratch)};
	StoredShapeList faces;

	/* Bad rows must not stop the tracing at the limit of faults. */
	job->faults.limit = 0;
	job_inspect(job, probe->srid);
	layer_index(pass.layer);
	faces = trace_gaps(
		&pass, prepare_box(probe, widen(probe->frame, 1), probe->frame));
	MemoryContextSwitchTo(job->context);
	return faces;
}

/* The box of the faces at the edit that are neither gaps nor the outside. */
static Box
box_of_undecided_faces(const GapProbe *probe, Job *job, Box edited, Box window)
{
	const StoredShapeList faces = trace_faces(probe, job);
	Prepared *place = prepare_box(probe, edited, EMPTY_BOX);
	Box undecided = EMPTY_BOX;

	for (size_t i = 0; i < faces.count; i++)
	{
		Prepared *face = prepare_stored(probe->host, faces.items[i]);

		if (!box_covers(window, face->box) &&
			shapes_within_distance(probe->host, face, place, 0) &&
			!is_the_outside(probe, face))
			undecided = box_union(undecided, face->box);
	}
	return undecided;
}

bool
find_gap_window(const Check *check, int32 srid, Box edited, ReadBudget *budget,
				Box *window)
{
	ContextHost memory = context_host(CurrentMemoryContext);

	/* Only all rows tell whether a face is over half of the sphere. */
	if (!check_metric(check, srid)->has_straight_edges)
		return false;

	/* Room for rounding: a face's crossings are not exactly on the rows. */
	edited = widen(edited, 1.0 / 1024);
	for (*window = widen(edited, 1.0 / 8);;)
	{
		const Box frame = check_window(check, srid, widen(*window, 1.0 / 8));
		Box read = check_window(check, srid, frame);
		const BoxSet region = box_set_of(&memory.host, (BoxList){&read, 1, 1});
		Job *job = job_start(check, budget->progress, &region);
		ContextHost job_memory = context_host(job->context);
		const GapProbe probe = {check, budget, &job_memory.host,
								srid == NO_SRID ? 0 : srid, frame};
		const bool affordable =
			box_covers(EVERYWHERE, read) && budget_read(budget, job->sides[0]);
		const Box undecided =
			affordable ? box_of_undecided_faces(&probe, job, edited, *window)
					   : EMPTY_BOX;

		job_end(job);
		if (box_is_empty(undecided))
			return affordable;
		*window = box_union(*window, widen(undecided, 0.5));
	}
}
