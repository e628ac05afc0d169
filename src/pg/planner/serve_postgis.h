/*
 * serve_postgis.h
 *	  Plans PostGIS's functions as de9im's, if de9im.serve_postgis is on.
 */
#ifndef DE9IM_SERVE_POSTGIS_H
#define DE9IM_SERVE_POSTGIS_H

/* Defines the setting, and installs the planner hook. */
extern void serve_postgis_register(void);

/* Whether the setting is on, and acts in this session. */
extern bool serving_postgis(void);

#endif /* DE9IM_SERVE_POSTGIS_H */
