/*
 * line_edit.h
 *	  Adds vertices to a shape's lines and changes their ends, keeping all
 *	  else.
 */
#ifndef DE9IM_LINE_EDIT_H
#define DE9IM_LINE_EDIT_H

#include "prepared/prepared.h"

/* In the order in which they apply to one segment. */
typedef enum LineEditKind
{
	EDIT_EXTEND_START, /* a vertex before the first */
	EDIT_MOVE_START,   /* in place of the first, with its Z and M */
	EDIT_CUT_START,	   /* in place of the segment's start and all before it */
	EDIT_INSERT,
	EDIT_CUT_END,
	EDIT_MOVE_END,
	EDIT_EXTEND_END
} LineEditKind;

typedef struct LineEdit
{
	LineEditKind kind;
	Segment segment; /* of the prepared shape */
	Vertex at;
} LineEdit;

typedef ARRAY(LineEdit) LineEditList;

/*
 * A line has at most one edit of each end, and those leave some of it.  A new
 * vertex takes its Z and M from its segment.  An arc with an edit in one of
 * its chords becomes chords.  A line keeps its type if that can hold it.
 */
extern StoredShape edit_lines(Host *host, const Shape *shape,
							  LineEditList *edits);

static inline uint32_t
segment_number(Segment segment)
{
	return (uint32_t) (segment.ends - segment.chain->vertices);
}

#endif /* DE9IM_LINE_EDIT_H */
