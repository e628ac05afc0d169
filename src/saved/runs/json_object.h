/*
 * json_object.h
 *	  Reads a JSON object that a person may have written.
 */
#ifndef DE9IM_JSON_OBJECT_H
#define DE9IM_JSON_OBJECT_H

#include "utils/jsonb.h"

#include "saved/catalog/rule_catalog.h"

typedef struct JsonField
{
	const char *key;
	Oid type; /* JSONBOID for an array, whose value is then its container */
	bool is_required;
} JsonField;

/*
 * The value of each field, which is null if the key is missing or null.  Keys
 * match in any letter case.  Anything else in the object is an error.
 */
extern Argument *json_object_read(const JsonbValue *object,
								  const JsonField *fields, int count);

#endif /* DE9IM_JSON_OBJECT_H */
