/*
 * job.c
 *	  Reads a check's layers, reports bad rows, and runs the rule.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "check/job.h"
#include "check/layer/inspect.h"
#include "check/rules/pass.h"

/* The low half of a packed profile is the SRID. */
#define PRESENT_SHIFT(side) (32 + 3 * (side))
#define PACKED_IRREGULAR (INT64CONST(1) << 38)
#define PACKED_KNOWN (INT64CONST(1) << 39)
#define PACKED_TAKES_PART (INT64CONST(1) << 40)

/* If so, a row must not be paired with itself. */
static bool
pairs_rows_of_one_table(const Check *check)
{
	return check->has_other &&
		   check->family.variants[0].locality == LOCALITY_PAIR &&
		   check->layer.relation == check->other.relation &&
		   strcmp(check->layer.geometry, check->other.geometry) == 0 &&
		   strcmp(check->layer.key, check->other.key) == 0;
}

static bool
filters_are_equal(const Source *a, const Source *b)
{
	if (a->filter_query == NULL || b->filter_query == NULL)
		return a->filter_query == b->filter_query;
	return equal(a->filter_query->jointree, b->filter_query->jointree);
}

/* A layer named twice counts once, or each pair would be listed twice. */
bool
check_has_two_layers(const Check *check)
{
	return check->has_other &&
		   !(pairs_rows_of_one_table(check) &&
			 filters_are_equal(&check->layer, &check->other));
}

Job *
job_start(const Check *check, Progress *progress, const BoxSet *regions)
{
	MemoryContext context = AllocSetContextCreate(
		CurrentMemoryContext, "de9im check", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	PairFilter *pair_filter =
		check->pair_query != NULL
			? pair_filter_compile(check->pair_query, &check->layer)
			: NULL;
	Job *job = palloc(sizeof(Job));

	*job = (Job){check, caller, context, scratch_create(progress),
				 .side_count = check_has_two_layers(check) ? 2 : 1};
	for (int side = 0; side < job->side_count; side++)
	{
		job->sides[side] = layer_open(
			(LayerRequest){.source = side == 0 ? &check->layer : &check->other,
						   .scratch = job->scratch,
						   .region = regions != NULL ? &regions[side] : NULL,
						   .pair_filter = pair_filter,
						   .plays = {side == 0, side == job->side_count - 1}});
		job->sides[side]->shares_rows =
			job->side_count == 2 && pairs_rows_of_one_table(check);
	}
	job->sides[1] = job->sides[job->side_count - 1];
	job->faults = fault_list_start(job->sides[0], job->sides[1]);
	job->faults.limit = check->fault_limit;
	return job;
}

void
job_end(Job *job)
{
	MemoryContextSwitchTo(job->context);
	fault_list_end(&job->faults);
	for (int side = 0; side < job->side_count; side++)
		layer_close(job->sides[side]);
	MemoryContextSwitchTo(job->caller);
	MemoryContextDelete(job->context);
}

int32
job_common_srid(Job *job)
{
	const int32 first = layer_srid(job->sides[0]);
	const int32 second =
		job->side_count > 1 ? layer_srid(job->sides[1]) : NO_SRID;

	if (first == NO_SRID || second == NO_SRID)
		return first != NO_SRID ? first : second;
	if (srid_is_geodetic(first) != srid_is_geodetic(second))
		ereport(
			ERROR,
			(errcode(ERRCODE_DATA_EXCEPTION),
			 errmsg("layer \"%s\" is geography, but layer \"%s\" is planar",
					job->sides[srid_is_geodetic(second)]->name,
					job->sides[srid_is_geodetic(first)]->name),
			 errhint(
				 "Convert one in a view, with de9im_geography or a cast.")));
	if (first != second)
		ereport(
			ERROR,
			(errcode(ERRCODE_DATA_EXCEPTION),
			 errmsg("layers \"%s\" and \"%s\" have different SRIDs, %d and %d",
					job->sides[0]->name, job->sides[1]->name,
					srid_untagged(first), srid_untagged(second)),
			 first == 0 || second == 0
				 ? errhint("Give the layer without an SRID the other's.")
				 : errhint(
					   "Transform one into the other's coordinate system, in a view for instance.")));
	return first;
}

static Fault
bad_row_fault(Job *job, int side, Row *row, const char *complaint,
			  StoredShape location)
{
	return (Fault){.row = side == 0 ? row : NULL,
				   .other_row = side == 1 ? row : NULL,
				   .location = location,
				   .is_bad_row = true,
				   .message = psprintf(
					   "%s %s", row_name(job->sides[side], row), complaint)};
}

static void
report_bad_row(Job *job, Row *row, const Fault *fault, Box box)
{
	if (!row->is_reported)
		fault_list_add(&job->faults, fault, (FaultScope){box, box});
	row->is_reported = true;
}

static void
leave_out(Job *job, int side, Row *row, const char *complaint,
		  StoredShape location)
{
	const Fault fault = bad_row_fault(job, side, row, complaint, location);

	report_bad_row(job, row, &fault, row->box);
	row->state = ROW_LEFT_OUT;
}

/* In some rules the tolerance means something else, and validity has none. */
static bool
tolerates_loops(const Check *check, double width)
{
	const Rule *rule = &check->family.variants[0];

	return width < check->tolerance && rule->check != NULL &&
		   rule->check != check_large_enough && !rule->finds_near_misses;
}

/* An invalid row takes part as made valid, unless it has wholly collapsed. */
static void
admit_invalid_row(Job *job, int side, Row *row, RowFault defect)
{
	Layer *layer = job->sides[side];
	const Row stored = *row;
	Fault fault =
		bad_row_fault(job, side, row, defect.complaint, defect.location);

	fault.has_reach =
		defect.may_be_loops && measure_loops(layer, row, &fault.reach);
	mend_row(layer, row);

	/* A line or ring in one place is prepared as a point from the start. */
	if (row->dimension < Max(stored.dimension, 1))
	{
		row->box = stored.box;
		row->state = ROW_LEFT_OUT;
	}
	if (row->state == ROW_LEFT_OUT || !fault.has_reach ||
		!tolerates_loops(job->check, fault.reach))
		report_bad_row(job, row, &fault, stored.box);
}

static void
inspect_rows(Job *job, int side)
{
	Layer *layer = job->sides[side];

	progress_stage(layer->progress, "validating", layer->name,
				   layer->rows.count);
	for (size_t i = 0; i < layer->rows.count; i++)
	{
		Row *row = &layer->rows.items[i];
		RowFault fault;

		scratch_next_row(job->scratch);
		fault = inspect_row(layer, row, job->profile.srid);
		if (fault.can_be_mended)
			admit_invalid_row(job, side, row, fault);
		else if (fault.kind != ROW_FAULT_NONE)
			leave_out(job, side, row, fault.complaint, fault.location);
		if (row->state == ROW_STORED)
			job->profile.present[side] |= DIMENSION_BIT(row->dimension);
		if (fault.kind == ROW_FAULT_SRID || row->exceeds_key)
			job->profile.irregular = job->profile.irregular_takes_part = true;
		else if (fault.kind == ROW_FAULT_UNREADABLE && !box_is_empty(row->box))
			job->profile.irregular = true;
	}
	MemoryContextSwitchTo(job->context);
}

void
job_inspect(Job *job, int32 srid)
{
	job->profile.srid = srid;
	for (int side = 0; side < job->side_count; side++)
	{
		job->sides[side]->metric = check_metric(job->check, srid);
		inspect_rows(job, side);
	}
}

static void
leave_out_misfits(Job *job, int side, Dimensions wanted)
{
	static const char *const nouns[] = {"a point", "a line", "an area"};
	Layer *layer = job->sides[side];

	if ((job->profile.present[side] & ~wanted) == 0)
		return;
	progress_stage(layer->progress, "sorting", layer->name, layer->rows.count);
	for (size_t i = 0; i < layer->rows.count; i++)
	{
		Row *row = &layer->rows.items[i];

		if (row->state != ROW_STORED || row_is_of(row, wanted))
			continue;
		layer->progress->done = i;
		scratch_next_row(job->scratch);
		leave_out(job, side, row,
				  psprintf("is %s, but the rule is for %s here",
						   nouns[row->dimension], dimensions_name(wanted)),
				  derive_copy(scratch_host(job->scratch),
							  &layer_shape(layer, row)->shape));
	}
	MemoryContextSwitchTo(job->context);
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
	const RuleFamily *family = &job->check->family;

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

unsigned
job_suitable_variants(const Job *job, const Dimensions present[2])
{
	const RuleFamily *family = &job->check->family;
	unsigned suitable = 0;

	for (int i = 0; i < family->count; i++)
	{
		if (suits(present[0], family->variants[i].dimensions) &&
			suits(present[1], family->variants[i].other_dimensions))
			suitable |= 1U << i;
	}
	return suitable;
}

void
job_run_rule(Job *job, const Dimensions present[2])
{
	const RuleFamily *family = &job->check->family;
	const unsigned suitable = job_suitable_variants(job, present);
	Dimensions wanted[2] = {0, 0};

	if (suitable == 0)
		raise_misfit(job, present);
	for (int i = 0; i < family->count; i++)
	{
		if (suitable & 1U << i)
		{
			wanted[0] |= family->variants[i].dimensions;
			wanted[1] |= family->variants[i].other_dimensions;
		}
	}
	leave_out_misfits(job, 0, wanted[0]);
	if (job->side_count > 1)
		leave_out_misfits(job, 1, wanted[1]);

	/* For the rule on validity, the bad rows are all that there is. */
	if (family->variants[0].check == NULL)
		return;
	for (int side = 0; side < job->side_count; side++)
		layer_index(job->sides[side]);
	for (int i = 0; i < family->count; i++)
	{
		if (suitable & 1U << i)
			pass_run((Pass){.rule = family->variants[i],
							.layer = job->sides[0],
							.other = job->sides[1],
							.metric = job->sides[0]->metric,
							.snap = job->check->snap,
							.tolerance = job->check->tolerance,
							.margin = check_margin(job->check),
							.srid = job->profile.srid,
							.faults = &job->faults});
	}
}

CheckSummary
job_summary(const Job *job)
{
	return (CheckSummary){
		(int64) job->sides[0]->rows.count,
		job->check->has_other ? (int64) job->sides[1]->rows.count : 0,
		profile_pack(job->profile)};
}

int64
profile_pack(Profile profile)
{
	return PACKED_KNOWN | (profile.irregular ? PACKED_IRREGULAR : 0) |
		   (profile.irregular_takes_part ? PACKED_TAKES_PART : 0) |
		   (int64) profile.present[0] << PRESENT_SHIFT(0) |
		   (int64) profile.present[1] << PRESENT_SHIFT(1) |
		   (uint32) profile.srid;
}

Profile
profile_unpack(int64 packed)
{
	return (Profile){(int32) packed,
					 {packed >> PRESENT_SHIFT(0) & ANY_DIMENSION,
					  packed >> PRESENT_SHIFT(1) & ANY_DIMENSION},
					 (packed & PACKED_IRREGULAR) != 0,
					 (packed & PACKED_TAKES_PART) != 0};
}
