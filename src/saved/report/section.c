/*
 * section.c
 *	  The part of the report that shows one rule's faults.
 */
#include "postgres.h"

#include "catalog/pg_type.h"

#include "saved/report/figures.h"
#include "saved/report/page.h"
#include "saved/report/results.h"
#include "saved/report/section.h"

#define MAX_CARDS 12
#define MAX_LISTED 200

/*
 * A table of faults.  Its query may use the rule's name, the most rows, the
 * rule's number and the most cards.
 */
typedef struct Listing
{
	const char *sql;
	const char *title;
	const char *headings;
	const char *cells;
} Listing;

/*
 * New faults matter more than their reach says, and a fault with no reach may
 * be the gravest, so those groups take turns with the rest for the places.
 */
static const Listing open_listing = {
	"SELECT de9im_faults.*, $3 AS rule_number, place <= $4 AS has_card "
	"FROM @.de9im_faults JOIN ("
	"	SELECT fault_id, row_number() OVER ("
	"		ORDER BY turn, NOT is_new, reach IS NULL) AS place"
	"	FROM ("
	"		SELECT fault_id, is_new, reach, row_number() OVER ("
	"			PARTITION BY is_new, reach IS NULL"
	"			ORDER BY reach DESC, fault_id) AS turn"
	"		FROM @.de9im_faults WHERE rule_name = $1 AND NOT accepted) AS turns"
	"	ORDER BY place LIMIT $2) AS places USING (fault_id) "
	"ORDER BY NOT is_new, reach DESC NULLS LAST, fault_id",
	"Faults",
	"<th class=\"number\">Fault<th>Id<th>Other id<th class=\"number\">Reach"
	"<th>At x, y<th>Message",
	"<tr><td class=\"number\">{fault_id}{?is_new}<td>{id}<td>{other_id}"
	"<td class=\"number\">{#reach}<td class=\"at\">{@location}<td>{message}\n"};

static const Listing fixed_listing = {
	"SELECT * FROM @.de9im_fixed_faults WHERE rule_name = $1 "
	"ORDER BY reach DESC NULLS LAST, fault_id LIMIT $2",
	"Fixed since the run before",
	"<th class=\"number\">Fault<th class=\"number\">Reach<th>At x, y<th>Message",
	"<tr><td class=\"number\">{fault_id}<td class=\"number\">{#reach}"
	"<td class=\"at\">{*location}<td>{message}\n"};

static const Listing accepted_listing = {
	"SELECT fault_id, location, message, reason, accepted_by,"
	"	to_char(accepted_at, 'YYYY-MM-DD') AS day "
	"FROM @.de9im_faults JOIN @.de9im_exceptions USING (fault_id, rule_name) "
	"WHERE rule_name = $1 ORDER BY fault_id LIMIT $2",
	"Accepted exceptions",
	"<th class=\"number\">Fault<th>At x, y<th>Message<th>Reason<th>By<th>On",
	"<tr><td class=\"number\">{fault_id}<td class=\"at\">{*location}"
	"<td>{message}<td>{reason}<td>{accepted_by}<td>{day}\n"};

static SPITupleTable *
read_listing(const RuleCatalog *catalog, const RuleSummary *summary,
			 const Listing *listing)
{
	return rule_catalog_read(
		catalog, listing->sql,
		ARGUMENTS(text_argument(summary->rule.name),
				  {Int64GetDatum(MAX_LISTED), INT8OID},
				  {Int32GetDatum(summary->number), INT4OID},
				  {Int64GetDatum(MAX_CARDS), INT8OID}));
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
	write_listing(&open_listing, open, summary->open, page);
	write_listing(&fixed_listing,
				  read_listing(catalog, summary, &fixed_listing),
				  summary->fixed, page);
	write_listing(&accepted_listing,
				  read_listing(catalog, summary, &accepted_listing),
				  summary->accepted, page);
	markup_printf(page, "</section>\n");
}
