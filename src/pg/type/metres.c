/*
 * metres.c
 *	  Refuses to measure in metres where WGS 84's would be wrong.
 */
#include "postgres.h"

#include <float.h>

#include "geometry/wgs84.h"
#include "pg/type/metres.h"
#include "pg/type/srid.h"

#define REMEMBERED_SRIDS 61

/* How an SRID's lengths stand to those on WGS 84. */
typedef struct SridScale
{
	int32 srid;
	bool is_known;
	bool in_degrees;
	double least; /* these are 1 if it is not known */
	double greatest;
} SridScale;

/* The radii of curvature are extreme at the equator and at the poles. */
static SridScale
look_up_scale(int32 srid)
{
	const CrsDescription crs = srid_look_up(srid).crs;
	const double size = crs.major / WGS84_MAJOR;
	const double aspect = (1 - crs.flattening) / (1 - WGS84_FLATTENING);
	const double at_equator = size * aspect * aspect;
	const double at_pole = size / aspect;

	if (!(size > 0 && aspect > 0))
		return (SridScale){srid, false, true, 1, 1};
	return (SridScale){
		srid, true,
		crs.kind != CRS_GEOGRAPHIC || crs.unit_size == 0 ||
			fabs(crs.unit_size / (M_PI / 180) - 1) <= MEASURE_ACCURACY,
		lesser(at_equator, at_pole), greater(at_equator, at_pole)};
}

static SridScale *
scale_of(int32 srid)
{
	static SridScale scales[REMEMBERED_SRIDS];
	SridScale *scale = &scales[srid % REMEMBERED_SRIDS];

	Assert(srid > 0);
	if (scale->srid != srid)
		*scale = look_up_scale(srid);
	return scale;
}

void
require_like_wgs84(int32 tagged_srid, double accuracy)
{
	const int32 srid = srid_untagged(tagged_srid);
	const char *reason;
	SridScale *scale;

	if (srid <= 0)
		return;
	scale = scale_of(srid);
	if (!scale->is_known && srid_is_geodetic(tagged_srid))
		reason = "Its ellipsoid is unknown.";
	else if (!scale->in_degrees)
		reason = "Its unit is not the degree.";
	else if (scale->least < 1 - accuracy || scale->greatest > 1 + accuracy)
		reason = "Its ellipsoid differs from that of WGS 84.";
	else
		return;

	/* The user may now mend its definition. */
	scale->srid = 0;
	ereport(
		ERROR,
		(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
		 errmsg("cannot measure metres in SRID %d", srid),
		 errdetail_internal("%s", reason),
		 errhint(
			 "Transform the shapes to SRID 4326, or to a projected one.")));
}

double
widen_for_ellipsoid(int32 tagged_srid, double distance)
{
	const double least = scale_of(srid_untagged(tagged_srid))->least;

	return lesser(distance / lesser(least, 1), DBL_MAX);
}
