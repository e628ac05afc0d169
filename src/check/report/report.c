/*
 * report.c
 *	  The SQL function that reports the last run as an HTML page.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/memutils.h"

#include "pg/type/datum.h"
#include "check/report/page.h"
#include "check/report/section.h"

/* Row security hides the runs and faults that the caller may not see. */
static const char summary_sql[] =
	"SELECT rule.*, row_number() OVER (ORDER BY name) AS number,"
	"	concat_ws(', ', layer, other) AS layer_names,"
	"	to_char(run_at, 'YYYY-MM-DD HH24:MI TZ') AS run_time,"
	"	open, accepted, greatest_reach "
	"FROM @.de9im_rules AS rule"
	"	LEFT JOIN @.de9im_runs ON rule_name = name,"
	"	LATERAL ("
	"		SELECT count(*) FILTER (WHERE NOT accepted) AS open,"
	"			count(*) FILTER (WHERE accepted) AS accepted,"
	"			max(reach) FILTER (WHERE NOT accepted) AS greatest_reach"
	"		FROM @.de9im_faults WHERE rule_name = name) AS tally "
	"ORDER BY name";

static int64
count_of(const SPITupleTable *rules, uint64 row, const char *column)
{
	return DatumGetInt64(result_value(rules, row, column).value);
}

static bool
has_result(const SPITupleTable *rules, uint64 row)
{
	return !result_value(rules, row, "run_time").isnull;
}

static bool
has_section(const SPITupleTable *rules, uint64 row)
{
	return count_of(rules, row, "open") + count_of(rules, row, "accepted") > 0;
}

static const char *
plural(int64 count)
{
	return count == 1 ? "" : "s";
}

static void
write_verdict(const SPITupleTable *rules, Markup *page)
{
	int64 open = 0;
	int failed = 0;
	int run = 0;
	int missing = 0;

	for (uint64 row = 0; row < rules->numvals; row++)
	{
		open += count_of(rules, row, "open");
		failed += count_of(rules, row, "open") > 0;
		run += has_result(rules, row);
		missing += !has_result(rules, row);
	}
	if (run == 0)
		markup_printf(page,
					  "<p>There are no results. Save rules with "
					  "de9im_add_rule, and run them with de9im_run.</p>\n");
	else if (open == 0)
		markup_printf(page,
					  "<p class=\"passed\">No faults under %d rule%s.</p>\n",
					  run, plural(run));
	else
		markup_printf(
			page,
			"<p class=\"failed\">%lld fault%s under %d of %d rule%s.</p>\n",
			(long long) open, plural(open), failed, run, plural(run));
	if (run > 0 && missing > 0)
		markup_printf(page,
					  "<p>There are no results for %d more rule%s.</p>\n",
					  missing, plural(missing));
}

static void
write_summary_row(const SPITupleTable *rules, uint64 row, Markup *page)
{
	page_fill(page,
			  has_section(rules, row)
				  ? "<tr><td><a href=\"#rule-{number}\">{name}</a>"
				  : "<tr><td>{name}",
			  rules, row);
	page_fill(page,
			  "<td>{rule}<br><small>{layer_names}</small>"
			  "<td class=\"number\">{#tolerance}",
			  rules, row);
	if (!has_result(rules, row))
	{
		const SavedRule rule = saved_rule_from_row(rules, row);

		markup_printf(page, "<td><td><td><td>not run%s\n",
					  saved_rule_is_callers(&rule) ? ""
												   : ", or not yours to see");
		return;
	}
	markup_printf(page, "<td class=\"number %s\">",
				  count_of(rules, row, "open") > 0 ? "failed" : "passed");
	page_fill(
		page,
		"{open}<td class=\"number\">{accepted}"
		"<td class=\"number\">{#greatest_reach}<td><small>{run_time}</small>\n",
		rules, row);
}

static void
write_summary(const SPITupleTable *rules, Markup *page)
{
	markup_printf(page,
				  "<table>\n<tr><th>Name<th>Rule<th class=\"number\">Tolerance"
				  "<th class=\"number\">Faults<th class=\"number\">Accepted"
				  "<th class=\"number\">Greatest reach<th>Last run\n");
	for (uint64 row = 0; row < rules->numvals; row++)
		write_summary_row(rules, row, page);
	markup_printf(page, "</table>\n");
}

/* Each section has a connection of its own, which takes its memory with it. */
static void
write_section(FunctionCallInfo fcinfo, const SPITupleTable *rules, uint64 row,
			  Markup *page)
{
	const RuleCatalog ledger = rule_catalog_open(fcinfo);
	const SavedRule rule = saved_rule_from_row(rules, row);

	page_fill(
		page,
		"<section id=\"rule-{number}\">\n<h2>{name}</h2>\n"
		"<p>{rule} on {layer_names}: "
		"<span class=\"fault\">&#9679;</span> {open} open, "
		"<span class=\"accepted\">&#9679;</span> {accepted} accepted</p>\n",
		rules, row);
	section_write(&ledger, &rule, count_of(rules, row, "open"),
				  count_of(rules, row, "accepted"), page);
	markup_printf(page, "</section>\n");
	rule_catalog_close();
}

PG_FUNCTION_INFO_V1(de9im_report);
Datum
de9im_report(PG_FUNCTION_ARGS)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	Markup page = {&memory.host};
	const RuleCatalog ledger = rule_catalog_open(fcinfo);
	const SPITupleTable *rules =
		rule_catalog_read(&ledger, summary_sql, NO_ARGUMENTS);

	page_open(&page);
	write_verdict(rules, &page);
	if (rules->numvals > 0)
		write_summary(rules, &page);
	for (uint64 row = 0; row < rules->numvals; row++)
	{
		if (has_section(rules, row))
			write_section(fcinfo, rules, row, &page);
	}
	page_close(&page);
	rule_catalog_close();

	if (!AllocSizeIsValid(page.length + VARHDRSZ))
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("report exceeds the limit of 1 GB")));
	PG_RETURN_TEXT_P(cstring_to_text_with_len(page.text, (int) page.length));
}
