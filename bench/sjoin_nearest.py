"""Times GeoPandas's sjoin_nearest on two layers.

Usage: sjoin_nearest.py ORIGINS SOUGHT K

Prints the best time in milliseconds.  The layers are read through psql, and
are in memory before the clock starts; the time includes building the tree.
GeoPandas finds only the nearest row, whatever K is.  If that is 1, the number
and the sum of the distances are printed too.
"""

import sys
import time

import geopandas
from strtree import read_layer

RUNS = 3


def main(origins_name: str, sought_name: str, k: str) -> None:
    layers = [read_layer(name) for name in (origins_name, sought_name)]
    seconds = []
    for _ in range(RUNS):
        origins, sought = (geopandas.GeoDataFrame(geometry=rows) for rows in layers)
        start = time.perf_counter()
        pairs = geopandas.sjoin_nearest(origins, sought, distance_col="distance")
        seconds.append(time.perf_counter() - start)
    least = pairs.groupby(level=0)["distance"].min()
    result = f"{len(least)},{least.sum():.3f}" if k == "1" else ""
    print(f"{min(seconds) * 1000:.2f}", result)


if __name__ == "__main__":
    main(*sys.argv[1:])
