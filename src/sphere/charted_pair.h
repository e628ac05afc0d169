/*
 * charted_pair.h
 *	  Two geodetic shapes in one chart, snapped to each other.
 */
#ifndef DE9IM_CHARTED_PAIR_H
#define DE9IM_CHARTED_PAIR_H

#include "sphere/chart.h"

/* What the caller needs of the pair. */
typedef struct ChartRequest
{
	double snap;
	bool may_clip[2];  /* the shape is needed only around the other */
	bool makes_shapes; /* something is to be unprojected */
} ChartRequest;

typedef struct ChartedPair
{
	Chart chart;
	int clipped; /* the shape that the chart clips, if it does */
	Cap focus;	 /* then holds the other as snapped, well inside the window */
	Prepared *projected[2];
	Prepared *shapes[2]; /* the same, snapped */
	bool moved[2];
} ChartedPair;

extern void chart_pair(Host *host, const Prepared *a, const Prepared *b,
					   ChartRequest request, ChartedPair *pair);
extern void charted_pair_free(ChartedPair *pair);

/*
 * One shape in a chart of the whole sphere, snapped to itself.  The caller
 * frees both.
 */
extern Prepared *chart_alone(Host *host, const Prepared *shape, double snap,
							 Chart *chart);

#endif /* DE9IM_CHARTED_PAIR_H */
