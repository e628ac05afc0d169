/*
 * line_edit.c
 *	  Adds vertices to a shape's lines and changes their ends, keeping all
 *	  else.
 *
 * Edits name the segments of the prepared shape, which has chords for arcs and
 * no repeated vertex.  So this counts segments as it walks the stored shape.
 */
#include "repair/line_edit.h"

#include <assert.h>

#include "geometry/arc.h"

typedef struct Position
{
	double ordinates[MAX_ORDINATES];
} Position;

/* A vertex of an edited line, and how the line arrives there. */
typedef struct Waypoint
{
	Position position;
	ShapeType piece_type;
	bool starts_piece;
} Waypoint;

typedef struct LineEditor
{
	Builder builder;
	const Shape *shape;
	const LineEdit *next;
	const LineEdit *end;

	/* Of the line in hand. */
	const LineEdit *line_end;
	ARRAY(Waypoint) waypoints;
	uint32_t segment;
	bool is_before_cut;
	bool is_after_cut;
	bool starts_piece;
} LineEditor;

static Vertex
vertex_of(Position position)
{
	return (Vertex){position.ordinates[0], position.ordinates[1]};
}

static Position
position_at(const Shape *shape, const Element *element, size_t index)
{
	Position position = {{0}};

	memcpy(position.ordinates, element->ordinates + index * shape->stride,
		   shape->stride * sizeof(double));
	return position;
}

/* The vertex, with the Z and M of a share of the way between two others. */
static Position
interpolate(Vertex at, Position from, Position to, double share)
{
	Position position = share < 1 ? from : to;

	for (int i = 2; i < MAX_ORDINATES && share > 0 && share < 1; i++)
	{
		if (from.ordinates[i] != to.ordinates[i])
			position.ordinates[i] =
				(1 - share) * from.ordinates[i] + share * to.ordinates[i];
	}
	position.ordinates[0] = at.x;
	position.ordinates[1] = at.y;
	return position;
}

static double
share_of(const LineEdit *edit)
{
	const Vertex *ends = edit->segment.ends;

	return projection_share(vertex_step(ends[0], ends[1]),
							vertex_step(ends[0], edit->at));
}

static int
compare_edits(const void *a, const void *b, void *context)
{
	const LineEdit *first = a;
	const LineEdit *second = b;
	const uint32_t lines[2] = {first->segment.chain->element,
							   second->segment.chain->element};

	if (lines[0] != lines[1])
		return lines[0] < lines[1] ? -1 : 1;
	if (first->segment.ends != second->segment.ends)
		return first->segment.ends < second->segment.ends ? -1 : 1;
	if (first->kind != second->kind)
		return first->kind < second->kind ? -1 : 1;
	if (share_of(first) != share_of(second))
		return share_of(first) < share_of(second) ? -1 : 1;
	return vertex_compare(first->at, second->at) *
		   vertex_compare(first->segment.ends[1], first->segment.ends[0]);
}

static void
add_waypoint(LineEditor *editor, Position position, ShapeType piece_type)
{
	if (editor->is_before_cut || editor->is_after_cut)
		return;
	*ARRAY_PUSH(editor->builder.host, editor->waypoints) =
		(Waypoint){position, piece_type, editor->starts_piece};
	editor->starts_piece &= editor->waypoints.count == 1;
}

static bool
is_at(const LineEditor *editor, Vertex at)
{
	const size_t count = editor->waypoints.count;

	return count > 0 &&
		   vertex_equal(vertex_of(editor->waypoints.items[count - 1].position),
						at);
}

static void
add_new_vertex(LineEditor *editor, Position position)
{
	if (!is_at(editor, vertex_of(position)))
		add_waypoint(editor, position, SHAPE_LINESTRING);
}

/* Whether the next edit is of a kind that changes one of so many segments. */
static bool
has_edit(const LineEditor *editor, uint32_t segments)
{
	return editor->next < editor->line_end &&
		   editor->next->kind != EDIT_EXTEND_END &&
		   segment_number(editor->next->segment) - editor->segment < segments;
}

static void
add_segment(LineEditor *editor, Position from, Position to)
{
	if (vertex_equal(vertex_of(from), vertex_of(to)))
	{
		add_waypoint(editor, to, SHAPE_LINESTRING);
		return;
	}
	for (; has_edit(editor, 1); editor->next++)
	{
		const LineEdit *edit = editor->next;
		const double share = edit->kind == EDIT_MOVE_START ? 0
							 : edit->kind == EDIT_MOVE_END ? 1
														   : share_of(edit);

		editor->is_before_cut = false;
		add_new_vertex(editor, vertex_equal(edit->at, vertex_of(to))
								   ? to
								   : interpolate(edit->at, from, to, share));
		editor->is_after_cut = edit->kind > EDIT_INSERT;
	}
	add_new_vertex(editor, to);
	editor->segment++;
}

static void
add_arc(LineEditor *editor, Position from, Position middle, Position to)
{
	const Arc arc =
		arc_through(vertex_of(from), vertex_of(middle), vertex_of(to));
	Vertex ends[ARC_MAX_CHORDS + 1] = {arc.from};
	uint32_t segments = 0;
	int nearest = 1; /* to the middle */
	Position last = from;

	arc_write_chords(&arc, ends + 1);
	for (int i = 1; i <= arc.chords; i++)
	{
		const Vertex at = vertex_of(middle);

		segments += !vertex_equal(ends[i - 1], ends[i]);
		if (i < arc.chords &&
			hypot(ends[i].x - at.x, ends[i].y - at.y) <
				hypot(ends[nearest].x - at.x, ends[nearest].y - at.y))
			nearest = i;
	}
	if (!has_edit(editor, segments))
	{
		add_waypoint(editor, middle, SHAPE_CIRCULARSTRING);
		add_waypoint(editor, to, SHAPE_CIRCULARSTRING);
		editor->segment += segments;
		return;
	}
	for (int i = 1; i <= arc.chords; i++)
	{
		const Position next =
			i <= nearest
				? interpolate(ends[i], from, middle, (double) i / nearest)
				: interpolate(ends[i], middle, to,
							  (double) (i - nearest) / (arc.chords - nearest));

		add_segment(editor, last, next);
		last = next;
	}
}

/* As linearize.c reads it.  Returns the piece's last position. */
static Position
add_piece(LineEditor *editor, const Element *piece, Position last)
{
	const Shape *shape = editor->shape;
	const size_t count = piece->vertex_count;

	for (size_t i = 0; i < count; i++)
	{
		const Position next = position_at(shape, piece, i);

		host_poll_at(editor->builder.host, i);
		if (piece->type == SHAPE_CIRCULARSTRING && i > 0 && i + 1 < count)
			add_arc(editor, last, next, position_at(shape, piece, ++i));
		else if (i > 0 || !vertex_equal(vertex_of(last), vertex_of(next)))
			add_segment(editor, last, next);
		editor->starts_piece |= i == 0 && editor->waypoints.count > 1;
		last = position_at(shape, piece, i);
	}
	return last;
}

static void
start_line(LineEditor *editor, Position first)
{
	editor->is_before_cut = editor->next->kind == EDIT_MOVE_START ||
							editor->next->kind == EDIT_CUT_START;
	if (editor->next->kind == EDIT_EXTEND_START)
		add_new_vertex(editor,
					   interpolate((editor->next++)->at, first, first, 0));
	add_waypoint(editor, first, SHAPE_LINESTRING);
}

/* Reads the line, and its pieces if it has any, into waypoints. */
static void
trace_line(LineEditor *editor, ShapeCursor *cursor, Element element)
{
	const uint64_t after = shape_pending_after(cursor, &element);
	bool has_started = false;
	Position last = {{0}};

	editor->waypoints.count = editor->segment = 0;
	editor->is_before_cut = editor->is_after_cut = false;
	editor->starts_piece = false;
	do
	{
		if (!has_started && element.vertex_count > 0)
		{
			last = position_at(editor->shape, &element, 0);
			start_line(editor, last);
			has_started = true;
		}
		last = add_piece(editor, &element, last);
	} while (cursor->pending > after && shape_next(cursor, &element));

	if (editor->next < editor->line_end)
		add_new_vertex(editor,
					   interpolate((editor->next++)->at, last, last, 0));
	assert(editor->next == editor->line_end && editor->waypoints.count > 1);
}

/* The end of the piece whose second waypoint this is. */
static size_t
piece_end(const LineEditor *editor, size_t second, ShapeType line_type)
{
	const Waypoint *waypoints = editor->waypoints.items;
	size_t end = second + 1;

	while (end < editor->waypoints.count &&
		   waypoints[end].piece_type == waypoints[second].piece_type &&
		   !(waypoints[end].starts_piece && line_type == SHAPE_COMPOUNDCURVE))
		end++;
	return end;
}

static void
write_line(LineEditor *editor, ShapeType type)
{
	Builder *builder = &editor->builder;
	const Waypoint *waypoints = editor->waypoints.items;
	const size_t count = editor->waypoints.count;
	const bool is_compound =
		type == SHAPE_COMPOUNDCURVE || piece_end(editor, 1, type) < count;
	const size_t line =
		is_compound ? builder_open(builder, SHAPE_COMPOUNDCURVE) : 0;
	size_t pieces = 0;

	for (size_t second = 1; second < count; pieces++)
	{
		const size_t end = piece_end(editor, second, type);
		const size_t piece =
			builder_open(builder, waypoints[second].piece_type);

		for (size_t i = second - 1; i < end; i++)
			memcpy(builder_add_vertices(builder, 1),
				   waypoints[i].position.ordinates,
				   editor->shape->stride * sizeof(double));
		builder_close(builder, piece, end - second + 1);
		second = end;
	}
	if (is_compound)
		builder_close(builder, line, pieces);
}

StoredShape
edit_lines(Host *host, const Shape *shape, LineEditList *edits)
{
	LineEditor editor = {builder_start_like(host, shape), shape, edits->items,
						 edits->items + edits->count};
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	ARRAY_SORT(host, *edits, compare_edits, NULL);

	/*
	 * Lines are numbered as in the linear twin, where a curve has no members.
	 */
	for (uint32_t number = 1; shape_next(&cursor, &element); number++)
	{
		const uint64_t after = element.type == SHAPE_COMPOUNDCURVE ||
									   element.type == SHAPE_CURVEPOLYGON
								   ? shape_pending_after(&cursor, &element)
								   : cursor.pending;

		host_poll_at(host, number);
		for (editor.line_end = editor.next;
			 editor.line_end < editor.end &&
			 editor.line_end->segment.chain->element == number;)
			editor.line_end++;
		if (editor.line_end > editor.next)
		{
			trace_line(&editor, &cursor, element);
			write_line(&editor, element.type);
			continue;
		}
		do
			builder_copy_element(&editor.builder, &element);
		while (cursor.pending > after && shape_next(&cursor, &element));
	}
	host_release(host, editor.waypoints.items);
	return builder_finish(&editor.builder);
}
