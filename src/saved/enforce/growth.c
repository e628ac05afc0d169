/*
 * growth.c
 *	  Finds the faults that leave some place with more than it had before.
 *
 * A current fault starts as one piece, its whole location.  Each former fault
 * that it meets takes off the pieces what lies in that fault and is not yet
 * the share of another.  So every point is paid for by a former fault of its
 * own, and whatever is left at the end is growth.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "geometry/linearize.h"
#include "index/hilbert.h"
#include "graph/derive.h"
#include "metric/metric.h"
#include "pg/type/arguments.h"
#include "pg/type/datum.h"
#include "saved/enforce/growth.h"

/*
 * Crossings in a location are rounded, so one that shrank along a slanted edge
 * may stick out of the former one by this share of its coordinates.
 */
#define ROUNDING (16 * DBL_EPSILON)

typedef struct Location
{
	const FaultCopy *fault;
	Prepared *shape; /* NULL if there is none that can be related */
	List *shares;	 /* of a current fault that fits: the room that it takes */
} Location;

typedef struct Share
{
	const Location *former;
	Prepared *part;
} Share;

typedef struct LocationTree
{
	Location *locations; /* in the order of the faults */
	Location **items;	 /* item i of the tree */
	BoxTree tree;
} LocationTree;

/* The state of fitting one current fault into one former fault. */
typedef struct Fit
{
	Host *host;
	const Metric *metric;
	double rounding;
	List *pieces; /* of Prepared; what has yet to find room */
	List *shares;
} Fit;

static Box
location_box(const void *item)
{
	const Location *location = *(Location *const *) item;

	return location->shape != NULL ? location->shape->box : EMPTY_BOX;
}

static Prepared *
prepare_location(Host *host, const FaultCopy *fault)
{
	Shape shape;
	ShapeError ignored;
	Prepared *prepared;

	if (fault->location == NULL)
		return NULL;
	shape = varlena_get_shape(fault->location);
	prepared = prepare_any_shape(host, &shape, &ignored);
	return prepared != NULL && prepared->dimension >= 0 ? prepared : NULL;
}

static LocationTree
index_locations(Host *host, const List *faults)
{
	const size_t count = list_length(faults);
	LocationTree index = {host_allocate(host, count * sizeof(Location)),
						  host_allocate(host, count * sizeof(Location *))};
	size_t indexed;

	for (size_t i = 0; i < count; i++)
	{
		const FaultCopy *fault = list_nth(faults, (int) i);

		CHECK_FOR_INTERRUPTS();
		index.locations[i] = (Location){fault, prepare_location(host, fault)};
		index.items[i] = &index.locations[i];
	}
	indexed = hilbert_sort(host, index.items, count, sizeof(Location *),
						   location_box);
	boxtree_start(&index.tree, host_allocate(host, boxtree_size(indexed)));
	for (size_t i = 0; i < indexed; i++)
		boxtree_add(&index.tree, location_box(&index.items[i]));
	boxtree_finish(&index.tree);
	return index;
}

static double
rounding_in(const Metric *metric, Box box)
{
	return greater(ROUNDING * box_magnitude(box) * metric->coordinate_length,
				   metric->least_snap);
}

/* The locations that are counted with this one, and may meet it. */
static List *
locations_near(const LocationTree *index, const Location *location)
{
	const Prepared *shape = location->shape;
	const Metric *metric = metric_of(shape->srid);
	List *near = NIL;
	BoxSearch search;
	uint32 item;

	boxtree_search(&index->tree,
				   metric->expand(shape->box, rounding_in(metric, shape->box)),
				   &search);
	while (boxtree_next(&search, &item))
	{
		Location *other = index->items[item];

		if (other->shape->srid == shape->srid &&
			other->fault->is_bad_row == location->fault->is_bad_row)
			near = lappend(near, other);
	}
	return near;
}

/* NULL if nothing of the piece is in those cells. */
static Prepared *
part_of(const Fit *fit, Prepared *piece, Prepared *other, CellSet cells)
{
	Prepared *part = prepare_any_stored(
		fit->host, fit->metric->overlay(fit->host, piece, other, BOUNDARY_MOD2,
										fit->rounding, cells));

	return part->dimension >= 0 ? part : NULL;
}

/* A snap does not take away a sliver that is all there is of a shape. */
static bool
is_along_edges(const Fit *fit, Prepared *part, const Prepared *shape)
{
	return fit->metric->reach(fit->host, part, shape) <= fit->rounding;
}

static bool
meet(const Fit *fit, Prepared *a, Prepared *b)
{
	return fit->metric->within(fit->host, a, b, fit->rounding);
}

/* Leaves as pieces the parts of this one that others have taken. */
static void
add_taken_parts(Fit *fit, Prepared *piece, const Location *former,
				const List *taken)
{
	const ListCell *cell;

	foreach(cell, taken)
	{
		const Share *share = lfirst(cell);
		Prepared *part;

		CHECK_FOR_INTERRUPTS();
		if (share->former != former || !meet(fit, piece, share->part))
			continue;
		part = part_of(fit, piece, share->part, CELL_BIT(CELL_II));
		if (part != NULL && !(share->part->dimension == 2 &&
							  is_along_edges(fit, part, share->part)))
			fit->pieces = lappend(fit->pieces, part);
	}
}

static void
fit_piece(Fit *fit, Prepared *piece, const Location *former, const List *taken)
{
	Prepared *outside;
	Prepared *inside = piece;
	Share *share;

	if (!meet(fit, piece, former->shape))
	{
		fit->pieces = lappend(fit->pieces, piece);
		return;
	}
	outside = part_of(fit, piece, former->shape, CELLS_A_OUTSIDE_B);
	if (outside != NULL && !is_along_edges(fit, outside, former->shape))
	{
		inside = part_of(fit, piece, former->shape,
						 CELL_BIT(CELL_II) | CELL_BIT(CELL_IB));
		fit->pieces = lappend(fit->pieces, inside != NULL ? outside : piece);
	}
	if (inside == NULL)
		return;
	add_taken_parts(fit, inside, former, taken);
	share = palloc(sizeof(Share));
	*share = (Share){former, inside};
	fit->shares = lappend(fit->shares, share);
}

static bool
overlaps_another(Host *host, const Location *location, const List *near)
{
	const Metric *metric = metric_of(location->shape->srid);
	PatternSet interiors_meet;
	const ListCell *cell;

	span_get_relation(span_of("T********"), &interiors_meet);
	foreach(cell, near)
	{
		const Location *other = lfirst(cell);
		const double rounding = rounding_in(
			metric, box_union(location->shape->box, other->shape->box));

		if (other != location &&
			metric->holds(host, (SpatialCondition){&interiors_meet, rounding},
						  location->shape, other->shape, BOUNDARY_MOD2))
			return true;
	}
	return false;
}

static Location *
collect_locations(Host *host, const List *locations)
{
	Builder builder =
		builder_start(host, ((Location *) linitial(locations))->shape->srid);
	Location *together = palloc0(sizeof(Location));
	const ListCell *cell;

	builder_close(&builder, builder_open(&builder, SHAPE_COLLECTION),
				  list_length(locations));
	foreach(cell, locations)
	{
		const Shape shape =
			varlena_get_shape(((Location *) lfirst(cell))->fault->location);

		linearize_into(&builder, &shape);
	}
	together->shape = prepare_any_stored(host, builder_finish(&builder));
	return together;
}

/* Returns the pieces that find no room, and the shares of the rest. */
static Fit
fit_location(Host *host, const Location *location, const LocationTree *current,
			 const LocationTree *former)
{
	Fit fit = {host, metric_of(location->shape->srid),
			   .pieces = list_make1(location->shape)};
	const List *neighbours = locations_near(current, location);
	const List *rooms = locations_near(former, location);
	List *taken = NIL;
	ListCell *cell;

	/* If no other fault needs this room, any former fault may give it. */
	if (list_length(rooms) > 1 &&
		!overlaps_another(host, location, neighbours))
		rooms = list_make1(collect_locations(host, rooms));
	foreach(cell, neighbours)
		taken = list_concat(taken, ((Location *) lfirst(cell))->shares);
	foreach(cell, rooms)
	{
		const Location *room = lfirst(cell);
		const List *pieces = fit.pieces;
		const ListCell *piece;

		fit.rounding = rounding_in(
			fit.metric, box_union(location->shape->box, room->shape->box));
		fit.pieces = NIL;
		foreach(piece, pieces)
			fit_piece(&fit, lfirst(piece), room, taken);
	}
	return fit;
}

Growth
find_growth(const List *current, const List *former)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	Growth growth = {NIL};
	LocationTree now;
	LocationTree before;

	if (current == NIL || former == NIL)
		return (Growth){list_copy(current)};
	now = index_locations(&memory.host, current);
	before = index_locations(&memory.host, former);
	for (int i = 0; i < list_length(current); i++)
	{
		Location *location = &now.locations[i];
		const Fit fit =
			location->shape != NULL
				? fit_location(&memory.host, location, &now, &before)
				: (Fit){0};

		if (location->shape != NULL && fit.pieces == NIL)
		{
			Assert(fit.shares != NIL);
			location->shares = fit.shares;
			continue;
		}
		growth.added = lappend(growth.added, list_nth(current, i));
		growth.meets_former |= fit.shares != NIL;
	}
	return growth;
}
