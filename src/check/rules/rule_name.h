/*
 * rule_name.h
 *	  Finds the rule that a name, a vendor's title or a general form means.
 */
#ifndef DE9IM_RULE_NAME_H
#define DE9IM_RULE_NAME_H

#include "matrix/matrix.h"
#include "check/rules/rule.h"

/* Raises an error unless the text is a rule, for so many layers. */
extern RuleFamily rule_family_read(Span text, bool has_other);

#endif /* DE9IM_RULE_NAME_H */
