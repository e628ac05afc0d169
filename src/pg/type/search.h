/*
 * search.h
 *	  What a search does with shapes that cannot be related.
 *
 * Shapes of different SRIDs raise an error whatever their boxes, which have
 * nothing to do with each other.  An empty shape matches nothing in any SRID.
 *
 * An index shows a search only the pairs that pass the box filter.  So that
 * all plans agree, a row that is not finite raises an error only if the box of
 * its finite vertices passes.
 */
#ifndef DE9IM_SEARCH_H
#define DE9IM_SEARCH_H

#include "relate/box_filter.h"
#include "metric/metric.h"
#include "pg/type/datum.h"

/* A box filter that has been given its second shape and its distance. */
typedef struct SearchWindow
{
	BoxFilter filter;
	Box box;
	double distance; /* in the units of the box */
} SearchWindow;

/* Boxes of curved edges are too loose to show that one covers another. */
static inline SearchWindow
search_window(BoxFilter filter, ShapeHeader second, double distance)
{
	const Metric *metric = metric_of(second.srid);

	if (likely(metric->has_straight_edges))
		return (SearchWindow){filter, second.box, distance};
	return (SearchWindow){{.meet = filter.meet},
						  distance > 0 ? metric->expand(second.box, distance)
									   : second.box};
}

static inline bool
search_window_admits(SearchWindow window, Box first)
{
	return box_filter_passes(window.filter, first, window.box,
							 window.distance);
}

static inline bool
headers_conflict(ShapeHeader a, ShapeHeader b)
{
	return a.srid != b.srid && !box_is_empty(a.box) && !box_is_empty(b.box);
}

/*
 * Like datum_get_header, but a shape that has a NaN or an infinity, and no
 * finite box stored, gets the box of its finite vertices and is flagged.
 */
extern ShapeHeader search_get_header(Datum datum, bool *not_finite);

/*
 * The same for the commonest values, in a few instructions: those at hand that
 * have a stored box and a type without arcs, or one or two vertices.  The box
 * of the latter is not rounded.  On the sphere, only most points qualify.
 * Returns false for any other value, and if the box reaches the end of the
 * floats.
 */
static inline bool
search_peek_header(const struct varlena *value, ShapeHeader *header)
{
	const size_t size = VARSIZE_ANY_EXHDR(value);
	const uint8 *bytes = (const uint8 *) VARDATA_ANY(value);
	const uint8 *const body = bytes + 4;
	uint32 element[2]; /* its type and count */
	uint8 flags;

	if (!varlena_is_at_hand(value) ||
		size < 4 + sizeof(element) + sizeof(Vertex))
		return false;
	flags = bytes[3] & ~SHAPE_FLAG_VERSION_2;
	header->srid = bytes[0] << 16 | bytes[1] << 8 | bytes[2];

	if ((flags & ~(SHAPE_FLAG_Z | SHAPE_FLAG_M)) == SHAPE_FLAG_BOX)
	{
		const size_t axes =
			2 + !!(flags & SHAPE_FLAG_Z) + !!(flags & SHAPE_FLAG_M);
		const size_t box_size = 2 * axes * sizeof(float);
		float box[4];

		if (size < 4 + box_size + sizeof(element))
			return false;
		memcpy(element, body + box_size, sizeof(element));
		if (element[0] >= SHAPE_COLLECTION)
			return false;
		memcpy(box, body, sizeof(box));
		header->box = (Box){box[0], box[2], box[1], box[3]};
	}
	else
	{
		const uint8 *const vertices = body + sizeof(element);
		Vertex ends[2];

		memcpy(element, body, sizeof(element));
		if ((flags & ~SHAPE_FLAG_GEODETIC) != 0 ||
			element[0] > SHAPE_LINESTRING || element[1] > 2 ||
			bytes + size != vertices + element[1] * sizeof(Vertex))
			return false;
		memcpy(&ends[0], vertices, sizeof(Vertex));
		memcpy(&ends[1], bytes + size - sizeof(Vertex), sizeof(Vertex));
		if (!vertex_is_finite(ends[0]))
			return false;
		if (unlikely(flags == SHAPE_FLAG_GEODETIC))
		{
			const bool is_wgs84 =
				header->srid == 0 || header->srid == SRID_WGS84;

			header->srid = SRID_GEODETIC + SRID_WGS84;
			return is_wgs84 && element[1] == 1 &&
				   geodetic_point_box(ends[0], &header->box);
		}
		header->box = box_of_segment(ends[0], ends[1]);
	}
	return header->srid <= SHAPE_MAX_SRID && header->box.xmin > -FLT_MAX &&
		   header->box.ymin > -FLT_MAX && header->box.xmax < FLT_MAX &&
		   header->box.ymax < FLT_MAX;
}

/*
 * For a pair whose SRIDs differ, or of which one cannot be prepared.  Raises
 * an error that shows the shapes, or returns if the pair is no match.
 */
extern void search_reject_pair(BoxFilter filter, Datum a, Datum b,
							   double distance);

/* A search that passes over a shape that is not finite says so, once. */
extern void search_warn_not_finite(Datum datum);

#endif /* DE9IM_SEARCH_H */
