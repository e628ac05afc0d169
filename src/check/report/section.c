/*
 * section.c
 *	  The part of the report that shows one rule's faults.
 *
 * The faults are read as the caller, and the layers as the rule's owner.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/resowner.h"

#include "pg/type/datum.h"
#include "check/report/fault_map.h"
#include "check/report/page.h"
#include "check/report/section.h"

#define EXHIBITS 12
#define LISTED_FAULTS 200

/*
 * A fault with no reach may be the gravest or the least, so those take turns
 * with the farthest-reaching for the places at the top.
 */
static const char worst_faults_sql[] =
	"SELECT * FROM @.de9im_faults WHERE fault_id IN ("
	"	SELECT fault_id FROM @.de9im_faults"
	"	WHERE rule_name = $1 AND NOT accepted"
	"	ORDER BY row_number() OVER ("
	"		PARTITION BY reach IS NULL ORDER BY reach DESC, fault_id),"
	"		reach IS NULL"
	"	LIMIT $2) "
	"ORDER BY reach DESC NULLS LAST, fault_id";

static const char exceptions_sql[] =
	"SELECT fault_id, message, reason, accepted_by,"
	"	to_char(accepted_at, 'YYYY-MM-DD') AS day "
	"FROM @.de9im_faults JOIN @.de9im_exceptions USING (fault_id, rule_name) "
	"WHERE rule_name = $1 ORDER BY fault_id LIMIT $2";

static SPITupleTable *
read_faults(const RuleCatalog *ledger, const char *sql, const SavedRule *rule,
			int limit)
{
	return rule_catalog_read(
		ledger, sql,
		ARGUMENTS(text_argument(rule->name), {Int64GetDatum(limit), INT8OID}));
}

/* NULL if the fault has no place to show. */
static Prepared *
prepare_location(Host *host, NullableDatum location)
{
	Shape shape;
	Prepared *prepared;

	if (location.isnull)
		return NULL;
	shape = datum_get_shape(location.value);
	prepared = prepare_or_raise(host, &shape);
	return prepared->dimension >= 0 ? prepared : NULL;
}

/* Rows are (location, accepted). */
static void
visit_locations(const RuleCatalog *ledger, Tuplestorestate *rows,
				FaultMap *atlas,
				void (*visit)(FaultMap *atlas, const Prepared *location,
							  bool accepted))
{
	MemoryContext caller = CurrentMemoryContext;
	ContextHost memory = context_host(
		AllocSetContextCreate(caller, "de9im fault", ALLOCSET_DEFAULT_SIZES));
	TupleDesc columns = CreateTemplateTupleDesc(2);
	TupleTableSlot *slot;

	TupleDescInitEntry(columns, 1, NULL,
					   rule_catalog_type(ledger, "de9im_shape"), -1, 0);
	TupleDescInitEntry(columns, 2, NULL, BOOLOID, -1, 0);
	slot = MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple);

	tuplestore_rescan(rows);
	while (tuplestore_gettupleslot(rows, true, false, slot))
	{
		const Prepared *location;

		CHECK_FOR_INTERRUPTS();
		slot_getallattrs(slot);
		MemoryContextSwitchTo(memory.context);
		location = prepare_location(
			&memory.host,
			(NullableDatum){slot->tts_values[0], slot->tts_isnull[0]});
		if (location != NULL)
			visit(atlas, location, DatumGetBool(slot->tts_values[1]));
		MemoryContextSwitchTo(caller);
		MemoryContextReset(memory.context);
	}
	ExecDropSingleTupleTableSlot(slot);
}

/*
 * Returns NULL, or else why the layers cannot be read: since the run, a table,
 * a column, the owner or a privilege may have gone.
 */
static const char *
try_to_prepare(const RuleCatalog *ledger, const SavedRule *rule, Check *check)
{
	MemoryContext caller = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	const char *volatile problem = NULL;

	if (!saved_rule_is_callers(rule))
		return "the rule belongs to another role";

	BeginInternalSubTransaction(NULL);
	MemoryContextSwitchTo(caller);
	PG_TRY();
	{
		const Identity former = saved_rule_assume_owner(rule);

		*check = saved_rule_prepare(ledger, rule);
		identity_restore(former);
		ReleaseCurrentSubTransaction();
	}
	PG_CATCH();
	{
		ErrorData *error;

		MemoryContextSwitchTo(caller);
		error = CopyErrorData();
		FlushErrorState();
		RollbackAndReleaseCurrentSubTransaction();
		if (ERRCODE_TO_CATEGORY(error->sqlerrcode) !=
			ERRCODE_SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION)
			ReThrowError(error);
		problem = error->message;
	}
	PG_END_TRY();
	MemoryContextSwitchTo(caller);
	CurrentResourceOwner = owner;
	return problem;
}

static void
draw_atlas(const RuleCatalog *ledger, const SavedRule *rule, FaultMap *atlas)
{
	Tuplestorestate *locations = tuplestore_begin_heap(false, false, work_mem);
	Identity former;

	rule_catalog_collect(ledger,
						 "SELECT location, accepted FROM @.de9im_faults "
						 "WHERE rule_name OPERATOR(pg_catalog.=) $1",
						 ARGUMENTS(text_argument(rule->name)), locations);
	visit_locations(ledger, locations, atlas, atlas_measure_fault);
	former = atlas->check != NULL ? saved_rule_assume_owner(rule)
								  : identity_assume(GetUserId());
	atlas_draw_layers(atlas);
	identity_restore(former);
	visit_locations(ledger, locations, atlas, atlas_draw_fault);
	tuplestore_end(locations);
}

static void
write_card(FaultMap *atlas, const SPITupleTable *faults, int row, Markup *page)
{
	Exhibit *exhibit = &atlas->exhibits[row];

	page_fill(page,
			  "<article id=\"fault-{fault_id}\"><h3>Fault {fault_id} <small>",
			  faults, row);
	if (!result_value(faults, row, "reach").isnull)
		page_fill(page, "reach {#reach} &nbsp; ", faults, row);
	page_fill(page, "{matrix}</small></h3>\n<p>{message}</p>\n", faults, row);

	markup_printf(page, "<div class=\"scenes\">\n");
	atlas_write_exhibit(atlas, exhibit, page);
	markup_printf(page, "</div>\n<small>");
	if (!box_is_empty(exhibit->row_boxes[0]))
		page_fill(page, "<span class=\"a\">&#9632;</span> {id} &nbsp; ",
				  faults, row);
	if (!box_is_empty(exhibit->row_boxes[1]))
		page_fill(page, "<span class=\"b\">&#9632;</span> {other_id} &nbsp; ",
				  faults, row);
	if (exhibit->location != NULL)
	{
		const Vertex place = exhibit_place(exhibit);

		markup_printf(page,
					  "<span class=\"fault\">&#9632;</span> at %.10g, %.10g",
					  place.x, place.y);
	}
	markup_printf(page, "</small></article>\n");
}

static void
write_pictures(const RuleCatalog *ledger, const SavedRule *rule, Markup *page)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	const SPITupleTable *worst =
		read_faults(ledger, worst_faults_sql, rule, EXHIBITS);
	const int count = (int) worst->numvals;
	Exhibit *exhibits = palloc(count * sizeof(Exhibit));
	Check check;
	const char *problem = try_to_prepare(ledger, rule, &check);
	FaultMap atlas;

	for (int i = 0; i < count; i++)
		exhibits[i] = (Exhibit){
			DatumGetInt64(result_value(worst, i, "fault_id").value),
			{result_text(worst, i, "id"), result_text(worst, i, "other_id")},
			prepare_location(&memory.host,
							 result_value(worst, i, "location"))};
	atlas =
		atlas_start(&memory.host, problem ? NULL : &check, exhibits, count);
	draw_atlas(ledger, rule, &atlas);

	if (problem != NULL)
	{
		markup_printf(page, "<p>The layers are not drawn: ");
		page_text(page, problem);
		markup_printf(page, ".</p>\n");
	}
	atlas_write_map(&atlas, page);
	markup_printf(page, "<div class=\"cards\">\n");
	for (int i = 0; i < count; i++)
		write_card(&atlas, worst, i, page);
	markup_printf(page, "</div>\n");
}

typedef struct Listing
{
	const char *sql;
	const char *title;
	const char *headings;
	const char *cells;
} Listing;

static const Listing open_listing = {
	worst_faults_sql, "Faults",
	"<th class=\"number\">Fault<th>Id<th>Other id<th class=\"number\">Reach<th>Message",
	"<tr><td class=\"number\">{fault_id}<td>{id}<td>{other_id}"
	"<td class=\"number\">{#reach}<td>{message}\n"};

static const Listing accepted_listing = {
	exceptions_sql, "Accepted exceptions",
	"<th class=\"number\">Fault<th>Message<th>Reason<th>By<th>On",
	"<tr><td class=\"number\">{fault_id}<td>{message}<td>{reason}"
	"<td>{accepted_by}<td>{day}\n"};

static void
write_listing(const RuleCatalog *ledger, const SavedRule *rule,
			  const Listing *listing, int64 total, Markup *page)
{
	const SPITupleTable *faults =
		read_faults(ledger, listing->sql, rule, LISTED_FAULTS);

	markup_printf(page, "<details><summary>%s (", listing->title);
	if (total > LISTED_FAULTS)
		markup_printf(page, "%d of ", LISTED_FAULTS);
	markup_printf(page, "%lld)</summary>\n<table>\n<tr>%s\n",
				  (long long) total, listing->headings);
	for (uint64 row = 0; row < faults->numvals; row++)
		page_fill(page, listing->cells, faults, row);
	markup_printf(page, "</table></details>\n");
}

void
section_write(const RuleCatalog *ledger, const SavedRule *rule, int64 open,
			  int64 accepted, Markup *page)
{
	write_pictures(ledger, rule, page);
	if (open > EXHIBITS)
		write_listing(ledger, rule, &open_listing, open, page);
	if (accepted > 0)
		write_listing(ledger, rule, &accepted_listing, accepted, page);
}
