/*
 * verdict.c
 *	  The sentences at the head of the report.
 */
#include "postgres.h"

#include "saved/watch/dirty_areas.h"
#include "saved/watch/triggers.h"
#include "saved/report/page.h"
#include "saved/report/verdict.h"

static const char *
plural(int64 count)
{
	return count == 1 ? "" : "s";
}

/* The count is NULL with no such layer, and for a run made before 1.2. */
static bool
was_empty(const RuleSummary *summary, const char *count_column)
{
	const NullableDatum count =
		result_value(summary->rows, summary->row, count_column);

	return !count.isnull && DatumGetInt64(count.value) == 0;
}

static bool
checked_no_row(const RuleSummary *summary)
{
	return was_empty(summary, "row_count") &&
		   (summary->rule.other.table == NULL ||
			was_empty(summary, "other_row_count"));
}

/* NULL, or a sentence for page_fill on why the last run may be out of date. */
static const char *
staleness(const RuleCatalog *catalog, const RuleSummary *summary)
{
	const SavedRule *rule = &summary->rule;

	if (!summary->has_run || !rule->is_watched)
		return NULL;
	if (dirty_areas_exist(catalog, rule->name))
		return "<p class=\"failed\">Rule &#8220;{name}&#8221; has edits that no run has seen.</p>\n";
	if (rule->is_enforced && !layers_have_triggers(catalog, rule))
		return "<p class=\"failed\">Rule &#8220;{name}&#8221; is no longer enforced.</p>\n";
	return NULL;
}

static void
write_caveats(const RuleCatalog *catalog, const RuleSummary *summary,
			  Markup *page)
{
	const char *stale = staleness(catalog, summary);

	if (stale != NULL)
		page_fill(page, stale, summary->rows, summary->row);
	if (was_empty(summary, "row_count"))
		page_fill(
			page,
			"<p class=\"failed\">Layer {layer} of rule &#8220;{name}&#8221; is empty.</p>\n",
			summary->rows, summary->row);
	if (was_empty(summary, "other_row_count"))
		page_fill(
			page,
			"<p class=\"failed\">Layer {other} of rule &#8220;{name}&#8221; is empty.</p>\n",
			summary->rows, summary->row);
}

void
verdict_write(const RuleCatalog *catalog, const RuleSummary *rules, int count,
			  Markup *page)
{
	RuleSummary total = {0};
	int failed = 0;
	int run = 0;
	int empty = 0;
	int stale = 0;

	for (const RuleSummary *rule = rules; rule < rules + count; rule++)
	{
		total.open += rule->open - rule->repeat_count;
		total.repeat_count += rule->repeat_count;
		total.new_open += rule->new_open;
		total.fixed += rule->fixed;
		total.has_previous_run |= rule->has_previous_run;
		failed += rule->open > 0;
		run += rule->has_run;
		empty += checked_no_row(rule);
		stale += staleness(catalog, rule) != NULL;
	}
	if (run == 0)
		markup_printf(page,
					  "<p>There are no results. Save rules with "
					  "de9im_add_rule, and run them with de9im_run.</p>\n");
	else if (total.open > 0)
		markup_printf(
			page,
			"<p class=\"failed\">%lld fault%s under %d of %d rule%s%s.</p>\n",
			(long long) total.open, plural(total.open), failed, run,
			plural(run),
			total.repeat_count > 0 ? ", counting each bad row once" : "");
	else if (stale > 0)
		markup_printf(
			page, "<p class=\"failed\">These results are out of date.</p>\n");
	else if (empty == run)
		markup_printf(page, "<p class=\"failed\">No row was checked.</p>\n");
	else
		markup_printf(page,
					  "<p class=\"passed\">No faults under %d rule%s.</p>\n",
					  run, plural(run));

	for (int i = 0; i < count; i++)
		write_caveats(catalog, &rules[i], page);
	if (run > 0 && run < count)
		markup_printf(page,
					  "<p>There are no results for %d more rule%s.</p>\n",
					  count - run, plural(count - run));
	if (total.has_previous_run)
		markup_printf(page,
					  "<p>Since the run before: %lld new, %lld fixed.</p>\n",
					  (long long) total.new_open, (long long) total.fixed);
}
