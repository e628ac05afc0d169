/*
 * distance.c
 *	  Distances by brute force, in a type too wide for them to overflow.
 */
#include "oracle/distance.h"

#include <float.h>
#include <math.h>

/* Samples across the longer side of a part. */
#define SAMPLES 100

typedef struct Sampling
{
	const Figure *target;
	Length (*distance)(const Figure *, Spot);
	Length spacing;
	Length greatest;
} Sampling;

/* Past a leaf's last position comes a ring's first, or else the last again. */
static Spot
spot_at(const Figure *leaf, size_t index)
{
	if (index == leaf->count)
		index = leaf->kind == FIGURE_RING ? 0 : index - 1;
	return (Spot){leaf->positions[index].x, leaf->positions[index].y};
}

static Spot
spot_between(Spot from, Spot to, Length share)
{
	return (Spot){from.x + share * (to.x - from.x),
				  from.y + share * (to.y - from.y)};
}

static Length
distance_between(Spot a, Spot b)
{
	return sqrtl((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

Bounds
figure_bounds(const Figure *figure)
{
	Bounds all = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

	for (size_t i = 0; i < figure->count; i++)
	{
		const Bounds one =
			figure_is_leaf(figure)
				? (Bounds){spot_at(figure, i), spot_at(figure, i)}
				: figure_bounds(figure->parts[i]);

		all.low =
			(Spot){fminl(all.low.x, one.low.x), fminl(all.low.y, one.low.y)};
		all.high = (Spot){fmaxl(all.high.x, one.high.x),
						  fmaxl(all.high.y, one.high.y)};
	}
	return all;
}

Length
figure_precision(const Figure *figure)
{
	const Bounds bounds = figure_bounds(figure);
	const Length magnitude = fmaxl(fmaxl(-bounds.low.x, bounds.high.x),
								   fmaxl(-bounds.low.y, bounds.high.y));

	return 32 * fmaxl(magnitude * DBL_EPSILON, DBL_TRUE_MIN);
}

static Length
distance_to_segment(Spot from, Spot to, Spot spot)
{
	const Spot along = {to.x - from.x, to.y - from.y};
	const Length square = along.x * along.x + along.y * along.y;
	const Length dot =
		(spot.x - from.x) * along.x + (spot.y - from.y) * along.y;

	if (dot <= 0 || dot >= square)
		return distance_between(spot, dot <= 0 ? from : to);
	return distance_between(spot, spot_between(from, to, dot / square));
}

Length
distance_to_outline(const Figure *figure, Spot spot)
{
	Length least = DBL_MAX * (Length) 4;

	for (size_t i = 0; i < figure->count; i++)
	{
		const Length distance =
			figure_is_leaf(figure)
				? distance_to_segment(spot_at(figure, i),
									  spot_at(figure, i + 1), spot)
				: distance_to_outline(figure->parts[i], spot);

		if (distance < least)
			least = distance;
	}
	return least;
}

static bool
ring_surrounds(const Figure *ring, Spot spot)
{
	bool surrounds = false;

	for (size_t i = 0; i < ring->count; i++)
	{
		const Spot from = spot_at(ring, i);
		const Spot to = spot_at(ring, i + 1);

		if ((from.y > spot.y) != (to.y > spot.y))
			surrounds ^=
				spot_between(from, to, (spot.y - from.y) / (to.y - from.y)).x >
				spot.x;
	}
	return surrounds;
}

static bool
area_covers(const Figure *figure, Spot spot)
{
	bool covers = false;

	for (size_t i = 0; !figure_is_leaf(figure) && i < figure->count; i++)
	{
		if (figure->kind == FIGURE_POLYGON)
			covers ^= ring_surrounds(figure->parts[i], spot);
		else
			covers |= area_covers(figure->parts[i], spot);
	}
	return covers;
}

Length
distance_to_figure(const Figure *figure, Spot spot)
{
	return area_covers(figure, spot) ? 0 : distance_to_outline(figure, spot);
}

static void
sample(Sampling *sampling, Spot spot)
{
	sampling->greatest =
		fmaxl(sampling->greatest, sampling->distance(sampling->target, spot));
}

static void
sample_outline(Sampling *sampling, const Figure *figure)
{
	for (size_t i = 0; i < figure->count; i++)
	{
		if (figure_is_leaf(figure))
		{
			const Spot from = spot_at(figure, i);
			const Spot to = spot_at(figure, i + 1);
			const int steps =
				1 + (int) (distance_between(from, to) / sampling->spacing);

			for (int step = 0; step < steps; step++)
				sample(sampling,
					   spot_between(from, to, (Length) step / steps));
		}
		else
			sample_outline(sampling, figure->parts[i]);
	}
}

/*
 * Every point of the part is within 0.71 spacings of a grid point.  If that is
 * outside the part, the outline passes between them, within half a spacing of
 * a sample.  A distance changes no faster than the point moves.
 */
Range
greatest_distance(const Figure *part, const Figure *target,
				  Length (*distance)(const Figure *, Spot))
{
	const Bounds bounds = figure_bounds(part);
	const Length side =
		fmaxl(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y);
	Sampling sampling = {target, distance, fmaxl(side / SAMPLES, LDBL_MIN), 0};

	sample_outline(&sampling, part);
	for (int row = 0; row <= SAMPLES; row++)
	{
		for (int column = 0; column <= SAMPLES; column++)
		{
			const Spot spot = {bounds.low.x + column * sampling.spacing,
							   bounds.low.y + row * sampling.spacing};

			if (area_covers(part, spot))
				sample(&sampling, spot);
		}
	}
	return (Range){sampling.greatest,
				   sampling.greatest + 1.21 * sampling.spacing};
}
