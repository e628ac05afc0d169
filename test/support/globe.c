/*
 * globe.c
 *	  Puts figures on the sphere, and holds the product to its promises there.
 */
#include "support/globe.h"

#include <stdlib.h>

#include "snap/snap.h"
#include "sphere/bounds.h"
#include "sphere/overlay.h"
#include "sphere/prepare.h"
#include "sphere/proximity.h"
#include "sphere/relate.h"
#include "metric/metric.h"
#include "support/check.h"

Attitude
attitude_new(Random *random)
{
	const double longitude =
		random_one_in(random, 3) ? M_PI : 2 * M_PI * random_fraction(random);
	const double latitude = random_one_in(random, 3)
								? M_PI_2 * random_between(random, -1, 1)
								: asin(2 * random_fraction(random) - 1);
	const double turn =
		random_one_in(random, 2) ? 0 : 2 * M_PI * random_fraction(random);
	const double east[3] = {-sin(longitude), cos(longitude), 0};
	const double north[3] = {-sin(latitude) * cos(longitude),
							 -sin(latitude) * sin(longitude), cos(latitude)};
	Attitude attitude = {.axes[2] = {cos(latitude) * cos(longitude),
									 cos(latitude) * sin(longitude),
									 sin(latitude)}};

	for (int i = 0; i < 3; i++)
	{
		attitude.axes[0][i] = cos(turn) * east[i] + sin(turn) * north[i];
		attitude.axes[1][i] = cos(turn) * north[i] - sin(turn) * east[i];
	}
	return attitude;
}

Position
attitude_apply(const Attitude *attitude, double x, double y, double z)
{
	double v[3];

	for (int i = 0; i < 3; i++)
		v[i] = x * attitude->axes[0][i] + y * attitude->axes[1][i] +
			   z * attitude->axes[2][i];
	return (Position){atan2(v[1], v[0]) * 180 / M_PI,
					  atan2(v[2], hypot(v[0], v[1])) * 180 / M_PI};
}

Subject *
subject_on_sphere(const Figure *degrees)
{
	Subject *subject = subject_of(degrees, "");
	ShapeError fault;

	if (subject->prepared != NULL)
		prepared_free(subject->prepared);
	subject->shape.geodetic = true;
	subject->prepared =
		prepare_any_shape(&subject->cache.host, &subject->shape, &fault);
	return subject;
}

static const char *
find_distance_fault(Host *host, Prepared *a, Prepared *b)
{
	const double distance = sphere_distance(host, a, b, INFINITY);

	if (distance != sphere_distance(host, b, a, INFINITY))
		return "the distance depends on the order";
	if (!sphere_within_distance(host, a, b, distance) ||
		(distance > 0 &&
		 sphere_within_distance(host, a, b, nextafter(distance, 0))))
		return "the distance is not the least that they are within";
	if (!box_intersects(distance > 0 ? sphere_box_expand(a->box, distance)
									 : a->box,
						b->box))
		return "the boxes are further apart than the shapes";
	if (!(sphere_matrix(host, a, b, BOUNDARY_MOD2, distance) &
		  MATRIX_CONTACT) ||
		(distance > 0 &&
		 (sphere_matrix(host, a, b, BOUNDARY_MOD2, nextafter(distance, 0)) &
		  MATRIX_CONTACT)))
		return "the shapes do not first meet under a snap of their distance";
	return NULL;
}

const char *
find_sphere_disagreement(Random *random, const Subject *a, const Subject *b,
						 BoundaryRule rule, double snap, Matrix expected)
{
	TestHost work = test_host();
	Host *host = &work.host;
	Prepared *first = a->prepared;
	Prepared *second = b->prepared;
	const Matrix bit = 1U << random_below(random, 3 * MATRIX_CELLS);
	const PatternSet has_bit = {1, {{{.needed = bit}, ALL_PAIRS}}};
	const char *complaint = NULL;

	if (sphere_matrix(host, first, second, rule, snap) != expected)
		complaint = "the matrix is wrong";
	else if (sphere_matrix(host, second, first, rule, snap) !=
			 matrix_transpose(expected))
		complaint = "the transpose is wrong";
	else if (sphere_condition_holds(host, (SpatialCondition){&has_bit, snap},
									first, second, rule) != !!(expected & bit))
		complaint = "a pattern disagrees with the matrix";
	else if (sphere_within_distance(host, first, second, snap) !=
			 !!(expected & MATRIX_CONTACT))
		complaint = "the distance disagrees with the matrix";
	else if (first->dimension >= 0 && second->dimension >= 0)
		complaint = find_distance_fault(host, first, second);
	REQUIRE(work.block_count == 0);
	return complaint;
}

static Prepared *
prepare_result(Host *host, StoredShape stored)
{
	const Shape shape = stored_shape_view(stored);
	ShapeError fault;
	Prepared *prepared = sphere_prepare(host, &shape, &fault);

	REQUIRE(shape.geodetic && prepared != NULL);
	host_release(host, stored.bytes);
	return prepared;
}

/* A located cell has the cell's dimension, and lies where the cell says. */
static bool
is_located(Host *host, Prepared *const shapes[2], Prepared *part, Cell cell,
		   int dimension)
{
	const Region regions[2] = {cell / 3, cell % 3};

	for (int i = 0; i < 2 && dimension >= 0; i++)
	{
		const Matrix matrix =
			sphere_matrix(host, part, shapes[i], BOUNDARY_MOD2, 0);

		for (Region region = INTERIOR; region <= EXTERIOR; region++)
		{
			if ((matrix_cell(matrix, CELL_OF(INTERIOR, region)) ==
				 dimension) != (region == regions[i]) &&
				(dimension > 0 || region == regions[i]))
				return false;
		}
	}
	return part->dimension == dimension;
}

const char *
find_sphere_overlay_fault(const Subject *a, const Subject *b, double snap,
						  Matrix expected)
{
	TestHost work = test_host();
	Host *host = &work.host;
	Prepared *const originals[2] = {a->prepared, b->prepared};
	const char *complaint = NULL;
	StoredShape stored[CELL_EE];
	Prepared *snapped[2];
	Prepared *flat[2];

	sphere_store_snapped(host, originals[0], originals[1], snap, stored);
	for (int i = 0; i < 2; i++)
		snapped[i] = stored[i].bytes != NULL ? prepare_result(host, stored[i])
											 : originals[i];
	if (sphere_matrix(host, snapped[0], snapped[1], BOUNDARY_MOD2, 0) !=
		expected)
		complaint = "the snapped shapes have another matrix";

	sphere_overlay_each_cell(host, originals[0], originals[1], snap,
							 CELLS_BEFORE_EE, stored);
	for (Cell cell = CELL_II; cell < CELL_EE; cell++)
	{
		Prepared *part = prepare_result(host, stored[cell]);

		if (!is_located(host, snapped, part, cell,
						matrix_cell(expected, cell)))
			complaint = "a cell is located wrongly";
		prepared_free(part);
	}

	if (sphere_flatten_pair(host, originals[0], originals[1], snap, flat))
	{
		if (relate_matrix(host, flat[0], flat[1], BOUNDARY_MOD2) != expected)
			complaint = "the picture has another matrix";
		prepared_free(flat[0]);
		prepared_free(flat[1]);
	}
	for (int i = 0; i < 2; i++)
		snapped_free(snapped[i], originals[i]);
	REQUIRE(work.block_count == 0);
	return complaint;
}
