/*
 * srid.h
 *	  Tells whether an SRID is one of longitude and latitude.
 */
#ifndef DE9IM_SRID_H
#define DE9IM_SRID_H

typedef enum SridKind
{
	SRID_KIND_UNKNOWN,
	SRID_KIND_GEOGRAPHIC,
	SRID_KIND_PROJECTED /* or any other whose unit is a length */
} SridKind;

extern SridKind srid_kind(int32 srid);

#endif /* DE9IM_SRID_H */
