/*
 * defects.c
 *	  Holds the product's validation to the oracle's.
 */
#include "support/defects.h"

#include <stdio.h>
#include <stdlib.h>

#include "valid/validate.h"
#include "oracle/distance.h"
#include "oracle/oracle.h"
#include "support/check.h"
#include "support/subject.h"

static bool
lies_on(const Figure *figure, Vertex place)
{
	return distance_to_outline(figure, (Spot){place.x, place.y}) <=
		   figure_precision(figure);
}

static const char *
find_mistake(const Figure *figure, ValidityFaultList all,
			 ValidityFaultList first)
{
	if (oracle_is_valid(figure) != (all.count == 0))
		return all.count > 0 ? validity_fault_reason(all.items[0].kind)
							 : "no defect is found";
	if (first.count != (all.count > 0))
		return "a limit of one gives another verdict";
	for (size_t i = 0; i < all.count; i++)
	{
		if (all.items[i].has_place && !lies_on(figure, all.items[i].place))
			return "a defect is placed off the shape";
	}
	return NULL;
}

bool
validates_like_oracle(const Figure *figure)
{
	Subject *subject = subject_of(figure, "");
	TestHost work = test_host();
	const ValidityFaultList all =
		validate_shape(&work.host, &subject->shape, NULL, SIZE_MAX);
	const ValidityFaultList first =
		validate_shape(&work.host, &subject->shape, subject->prepared, 1);
	const char *mistake = find_mistake(figure, all, first);

	if (mistake != NULL)
	{
		char *wkt = figure_write(figure, "");

		printf("wrongly, %s\t%s\n", mistake, wkt);
		free(wkt);
	}
	host_release(&work.host, all.items);
	host_release(&work.host, first.items);
	REQUIRE(work.block_count == 0);
	subject_free(subject);
	return mistake == NULL;
}
