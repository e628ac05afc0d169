/*
 * execute.c
 *	  Reads a check's layers, sets bad rows aside, and runs the rule.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "pg/type/arguments.h"
#include "check/check.h"
#include "check/layer/inspect.h"
#include "check/rules/pass.h"

/* One call.  With a single layer, both sides are that one. */
typedef struct Job
{
	Check check;
	Progress *progress;
	Layer *sides[2];
	int side_count;
	int32 srid;
	FaultList faults;
} Job;

/* Otherwise each row would be at fault with itself, and each pair twice. */
static bool
forbids_pairs_in_one_layer(const Check *check)
{
	return check->family.variants[0].check == check_forbidden_pairs &&
		   check->layer.relation == check->other.relation &&
		   strcmp(check->layer.geometry, check->other.geometry) == 0 &&
		   strcmp(check->layer.key, check->other.key) == 0;
}

static int32
common_srid(Job *job)
{
	const int32 first = layer_srid(job->sides[0]);
	const int32 second =
		job->side_count > 1 ? layer_srid(job->sides[1]) : NO_SRID;

	if (first != second && first != NO_SRID && second != NO_SRID)
		ereport(
			ERROR,
			(errcode(ERRCODE_DATA_EXCEPTION),
			 errmsg("layers \"%s\" and \"%s\" have different SRIDs, %d and %d",
					job->sides[0]->name, job->sides[1]->name, first, second),
			 first == 0 || second == 0
				 ? errhint("Give the layer without an SRID the other's.")
				 : errhint(
					   "Transform one into the other's coordinate system, in a view for instance.")));
	return first != NO_SRID ? first : second;
}

static void
read_layers(Job *job)
{
	const Check *check = &job->check;

	job->side_count =
		check->has_other && !forbids_pairs_in_one_layer(check) ? 2 : 1;
	job->sides[0] = layer_open(&check->layer, job->progress);
	job->sides[1] = job->side_count > 1
						? layer_open(&check->other, job->progress)
						: job->sides[0];

	/* The first rows usually tell, which spares reading the rest. */
	common_srid(job);
	for (int side = 0; side < job->side_count; side++)
		layer_read(job->sides[side]);
	job->srid = common_srid(job);
}

static void
leave_out(Job *job, int side, Row *row, const char *complaint,
		  StoredShape location)
{
	const Fault fault = {
		.row = side == 0 ? row : NULL,
		.other_row = side == 1 ? row : NULL,
		.location = location,
		.message =
			psprintf("%s %s", row_name(job->sides[side], row), complaint)};

	fault_list_add(&job->faults, &fault);
	row->state = ROW_LEFT_OUT;
}

/* Returns the dimensions of the rows that stay. */
static Dimensions
leave_out_flawed(Job *job, int side)
{
	Layer *layer = job->sides[side];
	Dimensions present = 0;

	progress_stage(job->progress, "validating", layer->name,
				   layer->rows.count);
	for (size_t i = 0; i < layer->rows.count; i++)
	{
		Row *row = &layer->rows.items[i];
		RowFault flaw;

		progress_step(job->progress);
		flaw = inspect_row(layer, row, job->srid);
		if (flaw.kind == ROW_FAULT_NONE)
			present |= DIMENSION_BIT(row->dimension);
		else
			leave_out(job, side, row, flaw.complaint, flaw.location);
	}
	return present;
}

static void
leave_out_misfits(Job *job, int side, Dimensions wanted)
{
	static const char *const nouns[] = {"a point", "a line", "an area"};
	Layer *layer = job->sides[side];

	progress_stage(job->progress, "sorting", layer->name, layer->rows.count);
	for (size_t i = 0; i < layer->rows.count; i++)
	{
		Row *row = &layer->rows.items[i];

		if (row->state != ROW_STORED || row_is_of(row, wanted))
			continue;
		job->progress->done = i;
		progress_step(job->progress);
		leave_out(job, side, row,
				  psprintf("is %s, but the rule is for %s here",
						   nouns[row->dimension], dimensions_name(wanted)),
				  derive_copy(progress_host(job->progress),
							  &layer_shape(layer, row)->shape));
	}
}

static char *
describe_variants(const RuleFamily *family)
{
	StringInfoData text;

	initStringInfo(&text);
	for (int i = 0; i < family->count; i++)
	{
		const Rule *rule = &family->variants[i];

		appendStringInfo(&text, "%s%s", i > 0 ? ", or for " : "",
						 dimensions_name(rule->dimensions));
		if (rule->other_dimensions != 0)
			appendStringInfo(&text, " against %s",
							 dimensions_name(rule->other_dimensions));
	}
	return text.data;
}

static void
raise_misfit(const Job *job, const Dimensions present[2])
{
	const RuleFamily *family = &job->check.family;

	ereport(
		ERROR,
		(errcode(ERRCODE_DATATYPE_MISMATCH),
		 errmsg("rule \"%s\" is for %s", family->name,
				describe_variants(family)),
		 job->side_count == 1
			 ? errdetail("Layer \"%s\" has %s.", job->sides[0]->name,
						 dimensions_name(present[0]))
			 : errdetail("Layer \"%s\" has %s, and layer \"%s\" has %s.",
						 job->sides[0]->name, dimensions_name(present[0]),
						 job->sides[1]->name, dimensions_name(present[1]))));
}

/* A layer with no sound rows suits any rule. */
static bool
suits(Dimensions present, Dimensions wanted)
{
	return present == 0 || (present & wanted) != 0;
}

/* Keeps the variants that suit the layers, and says which rows they take. */
static void
choose_variants(Job *job, const Dimensions present[2], Dimensions wanted[2])
{
	RuleFamily *family = &job->check.family;
	int kept = 0;

	for (int i = 0; i < family->count; i++)
	{
		const Rule rule = family->variants[i];

		if (suits(present[0], rule.dimensions) &&
			suits(present[1], rule.other_dimensions))
		{
			family->variants[kept++] = rule;
			wanted[0] |= rule.dimensions;
			wanted[1] |= rule.other_dimensions;
		}
	}
	if (kept == 0)
		raise_misfit(job, present);
	family->count = kept;
}

static void
sift_rows(Job *job)
{
	MemoryContext caller = CurrentMemoryContext;
	Dimensions present[2] = {0, 0};
	Dimensions wanted[2] = {0, 0};

	for (int side = 0; side < job->side_count; side++)
		present[side] = leave_out_flawed(job, side);
	choose_variants(job, present, wanted);
	leave_out_misfits(job, 0, wanted[0]);
	if (job->side_count > 1)
		leave_out_misfits(job, 1, wanted[1]);
	MemoryContextSwitchTo(caller);
}

static void
run_rules(Job *job)
{
	const RuleFamily *family = &job->check.family;

	for (int side = 0; side < job->side_count; side++)
		layer_index(job->sides[side]);
	for (int i = 0; i < family->count; i++)
		pass_run((Pass){.rule = family->variants[i],
						.layer = job->sides[0],
						.other = job->sides[1],
						.snap = job->check.snap,
						.tolerance = job->check.tolerance,
						.srid = job->srid,
						.faults = &job->faults});
}

CheckSummary
check_execute(const Check *check, Tuplestorestate *store, TupleDesc columns)
{
	Job job = {*check};
	CheckSummary summary;

	/* Everything below lives in the memory of this connection. */
	SPI_connect();
	job.progress = progress_start(check->family.name);
	read_layers(&job);
	summary =
		(CheckSummary){job.sides[0]->rows.count == 0,
					   check->has_other && job.sides[1]->rows.count == 0};
	job.faults = fault_list_start(job.sides[0], job.sides[1]);

	/* For the rule on validity, the bad rows are all that there is. */
	sift_rows(&job);
	if (check->family.variants[0].check != NULL)
		run_rules(&job);

	fault_list_deliver(&job.faults, store, columns);
	for (int side = 0; side < job.side_count; side++)
		layer_close(job.sides[side]);
	SPI_finish();
	return summary;
}
