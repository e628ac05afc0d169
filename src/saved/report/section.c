/*
 * section.c
 *	  The part of the report that shows one rule's faults.
 */
#include "postgres.h"

#include "catalog/pg_type.h"

#include "saved/report/cards.h"
#include "saved/report/figures.h"
#include "saved/report/page.h"
#include "saved/report/results.h"
#include "saved/report/section.h"

#define MAX_LISTED 200

/*
 * A table of faults.  Its query may use the rule's name, the most rows, the
 * rule's number and its repeats.
 */
typedef struct Listing
{
	const char *sql;
	const char *title;
	const char *headings;
	const char *cells;
} Listing;

/*
 * A narrow miss is likelier to be an error than a wide one, but a deep overlap
 * is graver than a slight one.  Those two kinds cannot be compared, so they
 * take turns for the places with each other, the new faults, and the rest.
 */
static const Listing open_listing = {
	"SELECT de9im_faults.*, $3 AS rule_number, place::integer "
	"FROM @.de9im_faults JOIN ("
	"	SELECT fault_id, kind, turn,"
	"		row_number() OVER (ORDER BY turn, NOT is_new, kind) AS place"
	"	FROM ("
	"		SELECT fault_id, is_new, kind, row_number() OVER ("
	"			PARTITION BY is_new, kind"
	"			ORDER BY nearest_distance, reach DESC, fault_id) AS turn"
	"		FROM @.de9im_faults, LATERAL (SELECT CASE WHEN is_bad_row THEN 4"
	"			WHEN nearest_distance IS NOT NULL THEN 1"
	"			WHEN reach IS NOT NULL THEN 2 ELSE 3 END) AS kinds (kind)"
	"		WHERE rule_name = $1 AND NOT accepted AND NOT EXISTS ("
	"			SELECT FROM unnest($4) AS repeat WHERE repeat = fault_id)) AS turns"
	"	ORDER BY place LIMIT $2) AS places USING (fault_id) "
	"ORDER BY NOT is_new, kind, turn",
	"Faults",
	"<th class=\"number\">Fault<th>Id<th>Other id<th class=\"number\">Reach"
	"<th>At x, y<th>Message",
	"<tr><td class=\"number\">{fault_id}{?is_new}"
	"<td class=\"name\">{id}<td class=\"name\">{other_id}"
	"<td class=\"number\">{#reach}<td class=\"at\">{@location}<td class=\"name\">{message}\n"};

static const Listing fixed_listing = {
	"SELECT * FROM @.de9im_fixed_faults WHERE rule_name = $1 "
	"ORDER BY reach DESC NULLS LAST, fault_id LIMIT $2",
	"Fixed since the run before",
	"<th class=\"number\">Fault<th class=\"number\">Reach<th>At x, y<th>Message",
	"<tr><td class=\"number\">{fault_id}<td class=\"number\">{#reach}"
	"<td class=\"at\">{*location}<td class=\"name\">{message}\n"};

static const Listing accepted_listing = {
	"SELECT fault_id, location, message, reason, accepted_by,"
	"	to_char(accepted_at, 'YYYY-MM-DD') AS day "
	"FROM @.de9im_faults JOIN @.de9im_exceptions USING (fault_id, rule_name) "
	"WHERE rule_name = $1 ORDER BY fault_id LIMIT $2",
	"Accepted exceptions",
	"<th class=\"number\">Fault<th>At x, y<th>Message<th>Reason<th>By<th>On",
	"<tr><td class=\"number\">{fault_id}<td class=\"at\">{*location}"
	"<td class=\"name\">{message}<td class=\"name\">{reason}<td class=\"name\">{accepted_by}<td>{day}\n"};

static SPITupleTable *
read_listing(const RuleCatalog *catalog, const RuleSummary *summary,
			 const Listing *listing)
{
	return rule_catalog_read(
		catalog, listing->sql,
		ARGUMENTS(text_argument(summary->rule.name),
				  {Int64GetDatum(MAX_LISTED), INT8OID},
				  {Int32GetDatum(summary->number), INT4OID},
				  summary->repeats));
}

static void
write_listing(const Listing *listing, const SPITupleTable *faults, int64 total,
			  Markup *page)
{
	if (total == 0)
		return;
	markup_printf(page, "<details%s><summary>%s (",
				  total <= MAX_CARDS ? " open" : "", listing->title);
	if (total > MAX_LISTED)
		markup_printf(page, "%d of ", MAX_LISTED);
	markup_printf(page, "%lld)</summary>\n<table>\n<tr>%s\n",
				  (long long) total, listing->headings);
	for (uint64 row = 0; row < faults->numvals; row++)
		page_fill(page, listing->cells, faults, row);
	markup_printf(page, "</table></details>\n");
}

/* The counts, which are also the map's legend. */
static void
write_heading(const RuleSummary *summary, Markup *page)
{
	markup_printf(page, "<section id=\"rule-%d\">\n", summary->number);
	page_fill(page,
			  "<h2>{name}</h2>\n<p>{rule} on {layer_names}: "
			  "<span class=\"fault\">&#9679;</span> {open} open, "
			  "<span class=\"accepted\">&#9679;</span> {accepted} accepted",
			  summary->rows, summary->row);
	if (summary->has_previous_run)
		page_fill(page,
				  ". Since {previous_run_time}: "
				  "<span class=\"new\">&#9679;</span> {new_open} new, "
				  "<span class=\"fixed\">&#9679;</span> {fixed} fixed",
				  summary->rows, summary->row);
	if (summary->repeat_count > 0)
		page_fill(
			page,
			summary->repeat_count == 1
				? ". 1 bad row is listed under another rule"
				: ". {repeat_count} bad rows are listed under another rule",
			summary->rows, summary->row);
	markup_printf(page, ".<br><small>");
	page_crs(page, &summary->crs);
	markup_printf(page, "</small></p>\n");
}

void
section_write(const RuleCatalog *catalog, const RuleSummary *summary,
			  Markup *page)
{
	const SPITupleTable *open = read_listing(catalog, summary, &open_listing);

	write_heading(summary, page);
	figures_write(catalog, &summary->rule, &summary->crs, open, page);
	write_listing(&open_listing, open, summary->open - summary->repeat_count,
				  page);
	write_listing(&fixed_listing,
				  read_listing(catalog, summary, &fixed_listing),
				  summary->fixed, page);
	write_listing(&accepted_listing,
				  read_listing(catalog, summary, &accepted_listing),
				  summary->accepted, page);
	markup_printf(page, "</section>\n");
}
