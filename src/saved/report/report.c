/*
 * report.c
 *	  The SQL function that reports the last runs as an HTML page.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "check/version.h"
#include "saved/report/page.h"
#include "saved/report/results.h"
#include "saved/report/verdict.h"
#include "pg/type/datum.h"

#define DEFAULT_TITLE "Topology report"

/*
 * A bad row is listed under a rule on validity, or else the first that met it.
 */
static const char summary_sql[] =
	"WITH rule AS ("
	"	SELECT *, array_position(ARRAY(SELECT unnest($1)), name) AS position"
	"	FROM @.de9im_rules WHERE $1 IS NULL OR name = ANY ($1)), "
	"bad_row AS ("
	"	SELECT name, fault_id, rank() OVER ("
	"		PARTITION BY CASE WHEN other_id IS NULL THEN layer ELSE other END::text,"
	"			message, location::bytea"
	"		ORDER BY rule.rule !~* 'valid', position, name) AS rank"
	"	FROM rule JOIN @.de9im_faults ON rule_name = name"
	"	WHERE is_bad_row AND NOT accepted) "
	"SELECT rule.*, repeats.*, concat_ws(', ', layer, other) AS layer_names,"
	"	to_char(run_at, 'YYYY-MM-DD HH24:MI TZ') AS run_time,"
	"	to_char(previous_run_at, 'YYYY-MM-DD HH24:MI TZ') AS previous_run_time,"
	"	row_count, other_row_count, counts.*,"
	"	concat_ws(', ', row_count, other_row_count) AS row_counts,"
	"	(SELECT count(*) FROM @.de9im_fixed_faults WHERE rule_name = name) AS fixed "
	"FROM rule"
	"	LEFT JOIN @.de9im_runs ON rule_name = name,"
	"	LATERAL ("
	"		SELECT array_agg(fault_id) AS repeats, count(*) AS repeat_count"
	"		FROM bad_row WHERE bad_row.name = rule.name AND rank > 1) AS repeats,"
	"	LATERAL ("
	"		SELECT count(*) FILTER (WHERE NOT accepted) AS open,"
	"			count(*) FILTER (WHERE NOT accepted AND is_new) AS new_open,"
	"			count(*) FILTER (WHERE accepted) AS accepted,"
	"			max(reach) FILTER (WHERE NOT accepted) AS greatest_reach"
	"		FROM @.de9im_faults WHERE rule_name = name) AS counts "
	"ORDER BY position, name";

static int64
count_of(const SPITupleTable *rows, uint64 row, const char *column)
{
	return DatumGetInt64(result_value(rows, row, column).value);
}

static RuleSummary
summarize_rule(const RuleCatalog *catalog, const SPITupleTable *rows,
			   uint64 row)
{
	const NullableDatum repeats = result_value(rows, row, "repeats");
	RuleSummary summary = {
		.rule = saved_rule_from_row(rows, row),
		.number = (int) row + 1,
		.rows = rows,
		.row = row,
		.has_run = !result_value(rows, row, "run_time").isnull,
		.has_previous_run =
			!result_value(rows, row, "previous_run_time").isnull,
		.open = count_of(rows, row, "open"),
		.new_open = count_of(rows, row, "new_open"),
		.repeats = {repeats.value, INT8ARRAYOID, repeats.isnull},
		.repeat_count = count_of(rows, row, "repeat_count"),
		.fixed = count_of(rows, row, "fixed"),
		.accepted = count_of(rows, row, "accepted")};

	if (summary.has_run)
		summary.crs = crs_of_rule(catalog, &summary.rule);
	return summary;
}

static void
write_filter(const char *name, const char *condition, Markup *page)
{
	if (condition == NULL)
		return;
	markup_printf(page, "<br>%s: ", name);
	page_text(page, condition);
}

static void
write_definition(const RuleSummary *summary, Markup *page)
{
	const SavedRule *rule = &summary->rule;

	page_fill(page, "<td class=\"name\">{rule}<br><small>{layer_names}",
			  summary->rows, summary->row);
	write_filter("filter", rule->filters->filter, page);
	write_filter("other filter", rule->filters->other_filter, page);
	write_filter("pair filter", rule->filters->pair_filter, page);
	if (summary->has_run)
	{
		markup_printf(page, "<br>");
		page_crs(page, &summary->crs);
	}
	markup_printf(page, "</small><td class=\"number\">");
	page_length(page, rule->snap);
	markup_printf(page, "<td class=\"number\">");
	page_length(page, rule->tolerance);
}

static void
write_counts(const RuleSummary *summary, Markup *page)
{
	page_fill(page, "<td class=\"number\">{row_counts}", summary->rows,
			  summary->row);
	markup_printf(page, "<td class=\"number %s\">%lld",
				  summary->open > 0 ? "failed" : "passed",
				  (long long) summary->open);
	page_fill(
		page,
		summary->has_previous_run
			? "<td class=\"number\">{new_open}<td class=\"number\">{fixed}"
			: "<td><td>",
		summary->rows, summary->row);
	page_fill(
		page,
		"<td class=\"number\">{accepted}"
		"<td class=\"number\">{#greatest_reach}<td><small>{run_time}</small>\n",
		summary->rows, summary->row);
}

static void
write_summary(const RuleSummary *rules, int count, Markup *page)
{
	markup_printf(page,
				  "<table>\n<tr><th>Name<th>Rule<th class=\"number\">Snap"
				  "<th class=\"number\">Tolerance<th class=\"number\">Rows"
				  "<th class=\"number\">Faults"
				  "<th class=\"number\">New<th class=\"number\">Fixed"
				  "<th class=\"number\">Accepted"
				  "<th class=\"number\">Greatest reach<th>Last run\n");
	for (const RuleSummary *summary = rules; summary < rules + count;
		 summary++)
	{
		markup_printf(page, "<tr><td class=\"name\">");
		if (rule_has_section(summary))
			markup_printf(page, "<a href=\"#rule-%d\">", summary->number);
		page_text(page, summary->rule.name);
		if (rule_has_section(summary))
			markup_printf(page, "</a>");

		write_definition(summary, page);
		if (summary->has_run)
			write_counts(summary, page);
		else
			markup_printf(page, "<td><td><td><td><td><td><td>not run%s\n",
						  saved_rule_is_callers(&summary->rule)
							  ? ""
							  : ", or not yours to see");
	}
	markup_printf(page, "</table>\n");
}

PG_FUNCTION_INFO_V1(de9im_report);
Datum
de9im_report(PG_FUNCTION_ARGS)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	Markup page = {&memory.host};
	Argument names;
	RuleCatalog catalog;
	const SPITupleTable *rows;
	RuleSummary *rules;
	int count;

	require_argument_count(fcinfo, 2);
	names = (Argument){PG_GETARG_DATUM(0), TEXTARRAYOID, PG_ARGISNULL(0)};
	catalog = rule_catalog_open(fcinfo);
	require_known_rules(&catalog, names);
	rows = rule_catalog_read(&catalog, summary_sql, &names, 1);
	count = (int) rows->numvals;
	rules = palloc(count * sizeof(RuleSummary));
	for (int i = 0; i < count; i++)
		rules[i] = summarize_rule(&catalog, rows, i);

	page_open(&page, PG_ARGISNULL(1) ? DEFAULT_TITLE
									 : text_to_cstring(PG_GETARG_TEXT_PP(1)));
	verdict_write(&catalog, rules, count, &page);
	if (count > 0)
		write_summary(rules, count, &page);
	for (int i = 0; i < count; i++)
	{
		if (!rule_has_section(&rules[i]))
			continue;

		/* Closing a connection of its own frees the section's memory. */
		rule_catalog_connect(&catalog);
		section_write(&catalog, &rules[i], &page);
		rule_catalog_close();
	}
	page_close(&page);
	rule_catalog_close();

	if (!AllocSizeIsValid(page.length + VARHDRSZ))
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("report exceeds the limit of 1 GB")));
	PG_RETURN_TEXT_P(cstring_to_text_with_len(page.text, (int) page.length));
}
