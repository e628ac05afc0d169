/*
 * diagram.h
 *	  Two shapes, and where each cell of their matrix lies, as an SVG document.
 */
#ifndef DE9IM_DIAGRAM_H
#define DE9IM_DIAGRAM_H

#include "prepared/prepared.h"
#include "render/markup.h"

extern void diagram_write(Host *host, Prepared *a, Prepared *b,
						  Markup *output);

#endif /* DE9IM_DIAGRAM_H */
