/*
 * locate.h
 *	  Tells de9im_locate which cells a query keeps.
 */
#ifndef DE9IM_LOCATE_H
#define DE9IM_LOCATE_H

extern void locate_register(void);

#endif /* DE9IM_LOCATE_H */
