/*
 * node_topology.h
 *	  The cells around a vertex that two chains pass through.
 */
#ifndef DE9IM_NODE_TOPOLOGY_H
#define DE9IM_NODE_TOPOLOGY_H

#include "matrix/matrix.h"
#include "prepared/prepared.h"

/*
 * Labels only these two chains, as if nothing else were there.  The vertex is
 * on each segment, but is not its second end, nor the start of a line.
 */
extern Matrix node_topology(Segment a, Segment b, Vertex vertex);

#endif /* DE9IM_NODE_TOPOLOGY_H */
