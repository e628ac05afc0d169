/*
 * units.c
 *	  Catches the misuse of the argument "units", and its absence.
 */
#include "postgres.h"

#include "pg/type/metres.h"
#include "pg/type/srid.h"
#include "check/units.h"

/* About 11 metres.  More than this was probably not meant in degrees. */
#define MAX_PLAUSIBLE_DEGREES 0.0001

void
units_require_suitable(const Check *check, int32 srid)
{
	if (check_metric(check, srid) != metric_of(srid) &&
		srid_look_up(srid).crs.kind == CRS_PROJECTED)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg(
				 "units is for longitude and latitude, but layer \"%s\" has the projected SRID %d",
				 check->layer.name, srid),
			 errhint(
				 "Leave out units, and give snap and tolerance in the layer's own unit.")));
	if (check_metric(check, srid)->in_metres)
		require_like_wgs84(srid, CHECK_ACCURACY);
}

void
units_warn_if_large(const Check *check, const char *argument, double degrees)
{
	if (degrees > MAX_PLAUSIBLE_DEGREES)
		ereport(
			WARNING,
			(errmsg(
				 "a %s of %g on layer \"%s\" is in degrees, and so is about %.0f metres",
				 argument, degrees, check->layer.name,
				 degrees * EQUATOR_DEGREE),
			 check->family.name != NULL
				 ? errhint("If metres were meant, add units => 'metres'.")
				 : 0));
}

void
units_warn_of_degrees(const Check *check, int32 srid)
{
	if (greater(check->snap, check->tolerance) <= MAX_PLAUSIBLE_DEGREES ||
		check_metric(check, srid)->in_metres ||
		srid_look_up(srid).crs.kind != CRS_GEOGRAPHIC)
		return;
	units_warn_if_large(check, "snap", check->snap);
	units_warn_if_large(check, "tolerance", check->tolerance);
}
