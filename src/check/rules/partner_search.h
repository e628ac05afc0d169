/*
 * partner_search.h
 *	  Finds the rows that a rule compares with the current one.
 *
 * A partner is a row of the other layer that the rule is for, that passes the
 * pair filter, and that is not the current row itself.
 */
#ifndef DE9IM_PARTNER_SEARCH_H
#define DE9IM_PARTNER_SEARCH_H

#include "check/rules/pass.h"

typedef struct PartnerSearch
{
	Pass *pass;
	RowSearch rows;
	bool is_for_relation;
	ContactTable *table; /* NULL if partners need not be near */
	bool has_contacts;
	ItemRange contacts;
} PartnerSearch;

/* The partners whose boxes are within the snap of a box. */
extern void search_partners_in(Pass *pass, Box box, PartnerSearch *search);

/* The same, but it may skip those that the current row does not meet. */
extern void search_partners(Pass *pass, Box box, PartnerSearch *search);

/* The partners with which the current row may have the rule's relation. */
extern void search_related(Pass *pass, PartnerSearch *search);

/* The rows that may be within the snap of a subject of another table. */
extern void search_around(Pass *pass, ContactTable *table, uint32 subject,
						  Box box, PartnerSearch *search);

/* NULL after the last. */
extern Row *next_partner(PartnerSearch *search);

/*
 * Within one layer, two rows may each find the other.  This is true for just
 * one of them, given the search that has just found the partner.
 */
extern bool leads_pair(Pass *pass, const PartnerSearch *search, Row *partner);

/* Whether the current row is a partner of its partner, in the same layer. */
extern bool is_mutual(Pass *pass, Row *partner);

/*
 * The partner of the fault's row that is nearest to something in the box, by
 * the given measure; or NULL.  Sets the fault's nearest_distance.
 */
extern Row *find_nearest(Pass *pass, Fault *fault, Box box,
						 RowDistance measure, void *context);

/* Records that partner in the fault, and returns the end of its message. */
extern const char *note_nearest_row(Pass *pass, Fault *fault,
									const Row *nearest);

/* The context of distance_to_partner.  Start least as infinite. */
typedef struct DistanceFrom
{
	Pass *pass;
	Prepared *shape;
	double least;
} DistanceFrom;

/* A RowDistance that passes over partners further than the nearest yet. */
extern double distance_to_partner(Row *partner, void *context);

/* Does both, by the least distance from a shape. */
extern const char *note_nearest(Pass *pass, Fault *fault, Prepared *shape);

/* Puts partners in the order of their keys. */
extern void sort_rows(Pass *pass, RowList *rows);

/* The shape of one partner, or a collection of the shapes of several. */
extern StoredShape collect_rows(Pass *pass, Host *host, RowList rows);

#endif /* DE9IM_PARTNER_SEARCH_H */
