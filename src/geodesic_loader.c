/*
 * geodesic_loader.c
 *	  Loads PROJ when a geodesic is first needed.
 *
 * PROJ brings in dozens of other libraries, which take longer to load than
 * most queries take to run.  So only de9im_proj is linked with it, much as
 * LLVM is kept out of the server.
 */
#include "postgres.h"

#include "fmgr.h"

#include "sphere/geodesic.h"

typedef double (*GeodesicLength)(Vertex a, Vertex b);

double
geodesic_length(Vertex a, Vertex b)
{
	static GeodesicLength loaded;

	if (unlikely(loaded == NULL))
		loaded = (GeodesicLength) load_external_function(
			"$libdir/de9im_proj", "geodesic_length", true, NULL);
	return loaded(a, b);
}
