/*
 * joined_pair.c
 *	  Forgets the joined pair when an abort takes the join's rows away.
 */
#include "postgres.h"

#include "access/xact.h"

#include "pg/cache/joined_pair.h"

const JoinedPair *joined_pair = NULL;

static void
at_transaction_event(XactEvent event, void *argument)
{
	joined_pair_withdraw();
}

static void
at_subtransaction_event(SubXactEvent event, SubTransactionId own,
						SubTransactionId parent, void *argument)
{
	joined_pair_withdraw();
}

void
joined_pair_register(void)
{
	RegisterXactCallback(at_transaction_event, NULL);
	RegisterSubXactCallback(at_subtransaction_event, NULL);
}
