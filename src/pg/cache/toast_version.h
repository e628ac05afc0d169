/*
 * toast_version.h
 *	  Tells apart values that have had the same TOAST pointer.
 */
#ifndef DE9IM_TOAST_VERSION_H
#define DE9IM_TOAST_VERSION_H

#include "access/transam.h"
#include "storage/itemptr.h"

/* Where the value's first chunk is, and which transaction wrote it. */
typedef struct ToastVersion
{
	Oid file;
	ItemPointerData place;
	TransactionId writer; /* invalid if the version is not known */
} ToastVersion;

/* The value must be a pointer to disk. */
extern ToastVersion toast_get_version(const struct varlena *value);

static inline bool
toast_versions_equal(ToastVersion a, ToastVersion b)
{
	return TransactionIdIsValid(a.writer) && a.writer == b.writer &&
		   a.file == b.file && ItemPointerEquals(&a.place, &b.place);
}

#endif /* DE9IM_TOAST_VERSION_H */
