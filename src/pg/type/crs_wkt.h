/*
 * crs_wkt.h
 *	  Reads a CRS's name, kind, unit and ellipsoid from its well-known text.
 */
#ifndef DE9IM_CRS_WKT_H
#define DE9IM_CRS_WKT_H

typedef enum CrsKind
{
	CRS_UNKNOWN,
	CRS_GEOGRAPHIC,
	CRS_PROJECTED /* or any other whose unit is a length */
} CrsKind;

/* The kind and unit are the horizontal axes'.  The texts may be NULL. */
typedef struct CrsDescription
{
	CrsKind kind;
	const char *name;
	const char *unit;

	/* These are 0 if they are unknown. */
	double unit_size; /* in radians or metres */
	double major;	  /* the ellipsoid's semi-major axis, in metres */
	double flattening;
} CrsDescription;

/* Takes WKT 1 or WKT 2.  Of anything else, all is unknown. */
extern CrsDescription crs_wkt_describe(const char *text);

#endif /* DE9IM_CRS_WKT_H */
