/*
 * utf8.h
 *	  Text in one encoding, whatever the database's is.
 */
#ifndef DE9IM_UTF8_H
#define DE9IM_UTF8_H

#include "mb/pg_wchar.h"

/* The bytes of a SQL_ASCII database are left as they are, valid or not. */
static inline const char *
text_as_utf8(const char *text)
{
	return GetDatabaseEncoding() == PG_SQL_ASCII
			   ? text
			   : pg_server_to_any(text, (int) strlen(text), PG_UTF8);
}

#endif /* DE9IM_UTF8_H */
