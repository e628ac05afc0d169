"""Times a join of two layers with Shapely's STRtree.

Usage: strtree.py LARGE SMALL PREDICATE_OR_PATTERN

Prints the best time in milliseconds, and the number of pairs.  The layers are
read through psql, and are in memory before the clock starts.  As for de9im,
the time includes building the tree, and the large shapes stay prepared from
one run to the next.  A layer that is joined to itself counts each pair once.
"""

import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np
import shapely
from numpy.typing import NDArray

Shapes = NDArray[np.object_]
Join = Callable[[Shapes, Shapes, str], int]

MOST_RUNS = 5
PATIENCE_SECONDS = 2


def read_layer(name: str) -> Shapes:
    query = f"SELECT encode(ST_AsBinary(geom), 'hex') FROM {name} ORDER BY id"
    command = ["psql", "--no-psqlrc", "--no-align", "--tuples-only", "-c", query]
    rows = subprocess.run(command, check=True, capture_output=True, text=True)
    return np.asarray(shapely.from_wkb(rows.stdout.split()), dtype=np.object_)


def is_pattern(relation: str) -> bool:
    return not relation.islower()


def index_small(large: Shapes, small: Shapes, relation: str) -> int:
    """The usual form: the tree is asked about each large shape in turn."""
    predicate = "intersects" if is_pattern(relation) else relation
    a, b = shapely.STRtree(small).query(large, predicate=predicate)
    if large is small:
        a, b = a[a < b], b[a < b]
    if is_pattern(relation):
        return int(shapely.relate_pattern(large[a], small[b], relation).sum())
    return len(a)


def index_large(large: Shapes, small: Shapes, relation: str) -> int:
    """Spares a tree of many small shapes, and tests no pair twice."""
    b, a = shapely.STRtree(large).query(small)
    if large is small:
        a, b = a[a < b], b[a < b]
    if is_pattern(relation):
        return int(shapely.relate_pattern(large[a], small[b], relation).sum())
    return int(getattr(shapely, relation)(large[a], small[b]).sum())


def best_time(
    join: Join, large: Shapes, small: Shapes, relation: str
) -> tuple[float, int]:
    runs: list[tuple[float, int]] = []
    while len(runs) < MOST_RUNS and sum(run[0] for run in runs) < PATIENCE_SECONDS:
        start = time.perf_counter()
        pairs = join(large, small, relation)
        runs.append((time.perf_counter() - start, pairs))
    return min(runs)


def main(large_name: str, small_name: str, relation: str) -> None:
    large = read_layer(large_name)
    small = large if small_name == large_name else read_layer(small_name)
    shapely.prepare(large)
    seconds, pairs = min(
        best_time(join, large, small, relation) for join in (index_small, index_large)
    )
    print(f"{seconds * 1000:.2f} {pairs}")


if __name__ == "__main__":
    main(*sys.argv[1:])
