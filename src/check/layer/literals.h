/*
 * literals.h
 *	  Analyzes a saved filter without lending the parser's rights to a domain.
 *
 * The parser reads each literal as soon as it knows its type, and to read an
 * array, a row or a range is to check the domains in it.  No look at the text
 * tells those types.  So such literals are shown to the parser as parameters,
 * and read when it asks for one as some type, by a role that suits that type.
 */
#ifndef DE9IM_LITERALS_H
#define DE9IM_LITERALS_H

#include "parser/parse_node.h"

/*
 * Like transformTopLevelStmt, but this alters the statement.  Unless code may
 * run, a literal whose type has any is an error.
 */
extern Query *analyze_guarding_literals(ParseState *state, RawStmt *statement,
										bool may_run_code);

#endif /* DE9IM_LITERALS_H */
