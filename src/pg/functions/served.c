/*
 * served.c
 *	  Tests that give PostGIS's own answers, sooner; see served.h.
 */
#include "postgres.h"

#include "utils/float.h"
#include "utils/lsyscache.h"

#include "sphere/ellipsoid.h"
#include "metric/metric.h"
#include "pg/cache/operands.h"
#include "pg/functions/catalog.h"
#include "pg/functions/served.h"

/* How far PostGIS's distance may be from ours: a share of it, and a length. */
typedef struct Doubt
{
	double share;
	double length;
} Doubt;

/* In the plane it rounds, and takes points within 1e-12 for the same. */
static const Doubt plane_doubt = {1e-9, 1e-11};

/*
 * On the globe it finds the nearest points on a sphere, and may measure there
 * too.  Its test of whether a point is on an edge is good to decimetres.
 */
static const Doubt globe_doubt = {0.01, 1};

/* Between points on the spheroid, both take the geodesic. */
static const Doubt geodesic_doubt = {1e-9, 1e-3};

/* Its rounding in the plane is under this share of the coordinates. */
#define COORDINATE_DOUBT 0x1p-40

/* Its squares must not overflow, nor its distances exceed a float. */
#define MAX_COORDINATE 1e30

static const char *const postgis_names[] = {
	[SERVED_DWITHIN] = "st_dwithin",
	[SERVED_DISTANCE_LT] = "st_distance",
	[SERVED_DISTANCE_LE] = "st_distance",
	[SERVED_INTERSECTS] = "st_intersects",
	[SERVED_COVERS] = "st_covers",
	[SERVED_COVEREDBY] = "st_coveredby"};

double
served_outer_distance(double distance, bool is_geodetic)
{
	const Doubt doubt = is_geodetic ? globe_doubt : plane_doubt;

	return distance >= 0 ? distance * (1 + doubt.share) + doubt.length
						 : distance;
}

/* PostGIS measures true arcs, and on the spheroid that the SRID names. */
static inline bool
is_comparable(const Prepared *shape)
{
	return shape != NULL && shape->dimension >= 0 &&
		   (srid_is_geodetic(shape->srid)
				? shape->srid == SRID_GEODETIC + SRID_WGS84
				: shape->linear_twin.bytes == NULL &&
					  box_magnitude(shape->box) < MAX_COORDINATE);
}

static inline bool
is_one_point(const Prepared *shape)
{
	return shape->dimension == 0 && shape->point_count == 1;
}

/* Whether one shape reaches into the area of the other, by over the depth. */
static bool
reaches_into_area(Host *host, Prepared *a, Prepared *b, double depth)
{
	static const PatternSet interiors_meet = {
		1, {{{.needed = MATRIX_OF(CELL_II, 0)}, ALL_PAIRS}}};

	return (a->dimension == 2 || b->dimension == 2) &&
		   any_condition_holds(host,
							   (SpatialCondition){&interiors_meet, depth}, a,
							   b, BOUNDARY_MOD2);
}

static Verdict
verdict_on_geodesic(Vertex a, Vertex b, double outer_distance)
{
	const DistanceBounds bounds =
		ellipsoid_bounds(vector_of_degrees(a), vector_of_degrees(b));
	const double limit =
		(outer_distance - globe_doubt.length) / (1 + globe_doubt.share);
	const double doubt = limit * geodesic_doubt.share + geodesic_doubt.length;

	return bounds.least > limit + doubt		 ? VERDICT_NO
		   : bounds.greatest < limit - doubt ? VERDICT_YES
											 : VERDICT_UNSURE;
}

Verdict
served_verdict(Host *host, ServedTest test, Prepared *a, Prepared *b,
			   double outer_distance)
{
	const Metric *metric;
	Doubt doubt = globe_doubt;
	double slack = 0;
	double inner_distance;
	bool holds;

	Assert(test != NOT_SERVED && outer_distance > 0);
	if (!is_comparable(a) || !is_comparable(b) || a->srid != b->srid)
		return VERDICT_UNSURE;

	/* A geography without a spherical form is a point; see prepare_point. */
	if (test == SERVED_GEODESIC && a->spherical == NULL &&
		b->spherical == NULL)
	{
		Assert(is_one_point(a) && is_one_point(b));
		return verdict_on_geodesic(a->points[0].at, b->points[0].at,
								   outer_distance);
	}

	metric = metric_of(a->srid);
	if (!srid_is_geodetic(a->srid))
	{
		doubt = plane_doubt;
		slack = COORDINATE_DOUBT * box_magnitude(box_union(a->box, b->box));
	}
	if (!metric->within(host, a, b, outer_distance + slack))
		return VERDICT_NO;

	inner_distance =
		outer_distance * (1 - 2 * doubt.share) - 2 * doubt.length - slack;
	if (test == SERVED_COVERS || test == SERVED_COVEREDBY)
		holds = is_one_point(test == SERVED_COVERS ? b : a) &&
				reaches_into_area(host, a, b, doubt.length);
	else if (inner_distance > 0)
		holds = metric->within(host, a, b, inner_distance);
	else
		holds = test != SERVED_DISTANCE_LT && test != SERVED_GEODESIC &&
				reaches_into_area(host, a, b, doubt.length + slack);
	return holds ? VERDICT_YES : VERDICT_UNSURE;
}

/* PostGIS's function takes our arguments, but ST_Distance not the limit. */
static inline bool
is_passed_on(ServedTest test, int argument)
{
	return argument != 2 || test == SERVED_DWITHIN;
}

static FmgrInfo *
postgis_function(FunctionCallInfo fcinfo, ServedTest test)
{
	CallSite *site = call_site(fcinfo);
	FmgrInfo *info;
	Oid *types;
	int count;
	int kept = 0;
	Oid function;

	if (site->postgis_function != NULL)
		return site->postgis_function;

	get_func_signature(fcinfo->flinfo->fn_oid, &types, &count);
	for (int i = 0; i < count; i++)
	{
		if (is_passed_on(test, i))
			types[kept++] = types[i];
	}
	function =
		find_function(type_schema(types[0]), postgis_names[test], types, kept);
	if (!OidIsValid(function))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("PostGIS's function %s is missing or not permitted",
					   postgis_names[test]));

	info = MemoryContextAlloc(site->context, sizeof(FmgrInfo));
	fmgr_info_cxt(function, info, site->context);
	return site->postgis_function = info;
}

static Datum
ask_postgis(FunctionCallInfo fcinfo, ServedTest test)
{
	FmgrInfo *function = postgis_function(fcinfo, test);
	LOCAL_FCINFO(call, 4);
	Datum result;

	InitFunctionCallInfoData(*call, function, 0, InvalidOid, NULL, NULL);
	for (int i = 0; i < PG_NARGS(); i++)
	{
		if (is_passed_on(test, i))
			call->args[call->nargs++] = fcinfo->args[i];
	}
	Assert(call->nargs == function->fn_nargs);
	result = FunctionCallInvoke(call);

	if (call->isnull)
		PG_RETURN_NULL();
	if (test == SERVED_DISTANCE_LT)
		PG_RETURN_BOOL(float8_lt(DatumGetFloat8(result), PG_GETARG_FLOAT8(2)));
	if (test == SERVED_DISTANCE_LE)
		PG_RETURN_BOOL(float8_le(DatumGetFloat8(result), PG_GETARG_FLOAT8(2)));
	return result;
}

/* On geography a distance is followed by use_spheroid. */
static inline Datum
serve(FunctionCallInfo fcinfo, ServedTest test)
{
	const double outer_distance = served_outer_distance(
		served_test_has_distance(test) ? PG_GETARG_FLOAT8(2) : 0,
		PG_NARGS() != 3);
	const ServedTest kind =
		PG_NARGS() == 4 && PG_GETARG_BOOL(3) ? SERVED_GEODESIC : test;
	Verdict verdict = VERDICT_UNSURE;
	Operands operands;

	if (outer_distance >= 0 && isfinite(outer_distance))
		verdict = operands_fetch_ordinary(fcinfo, outer_distance, &operands)
					  ? served_verdict(&operands.memory.host, kind,
									   operands.shapes[0], operands.shapes[1],
									   outer_distance)
					  : VERDICT_NO;
	return verdict == VERDICT_UNSURE ? ask_postgis(fcinfo, test)
									 : BoolGetDatum(verdict == VERDICT_YES);
}

/* clang-format off */
#define FOR_EACH_SERVED_TEST(apply) \
	apply(dwithin, SERVED_DWITHIN) \
	apply(distance_lt, SERVED_DISTANCE_LT) \
	apply(distance_le, SERVED_DISTANCE_LE) \
	apply(intersects, SERVED_INTERSECTS) \
	apply(covers, SERVED_COVERS) \
	apply(coveredby, SERVED_COVEREDBY)
/* clang-format on */

#define DEFINE_SERVED_TEST(name, test)                                        \
	PG_FUNCTION_INFO_V1(de9im_st_##name);                                     \
	Datum de9im_st_##name(PG_FUNCTION_ARGS)                                   \
	{                                                                         \
		return serve(fcinfo, test);                                           \
	}

FOR_EACH_SERVED_TEST(DEFINE_SERVED_TEST)

#define SERVED_FUNCTION(name, test) [test] = de9im_st_##name,

ServedTest
function_get_served_test(Oid function)
{
	static const PGFunction functions[] = {
		FOR_EACH_SERVED_TEST(SERVED_FUNCTION)};
	FmgrInfo info;

	fmgr_info(function, &info);
	for (ServedTest test = SERVED_DWITHIN; test < lengthof(functions); test++)
	{
		if (info.fn_addr == functions[test])
			return test;
	}
	return NOT_SERVED;
}
