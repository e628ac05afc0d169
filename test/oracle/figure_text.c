/*
 * figure_text.c
 *	  Figures to and from WKT.  The reader drops SRID, Z and M.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "oracle/figure.h"

static const struct
{
	const char *name;
	FigureKind part;
} kinds[] = {
	[FIGURE_POINT] = {.name = "POINT"},
	[FIGURE_LINE] = {.name = "LINESTRING"},
	[FIGURE_RING] = {.name = "LINEARRING"},
	[FIGURE_POLYGON] = {"POLYGON", FIGURE_RING},
	[FIGURE_MULTIPOINT] = {"MULTIPOINT", FIGURE_POINT},
	[FIGURE_MULTILINE] = {"MULTILINESTRING", FIGURE_LINE},
	[FIGURE_MULTIPOLYGON] = {"MULTIPOLYGON", FIGURE_POLYGON},
	[FIGURE_COLLECTION] = {.name = "GEOMETRYCOLLECTION"},
};

static Figure *read_named(const char **text);

static bool
take(const char **text, const char *word)
{
	*text += strspn(*text, " \t\r\n");
	if (strncasecmp(*text, word, strlen(word)) != 0)
		return false;
	*text += strlen(word);
	return true;
}

static bool
read_position(const char **text, Figure *leaf)
{
	double ordinates[4];
	int count = 0;

	for (char *end; count < 4; count++, *text = end)
	{
		ordinates[count] = strtod(*text, &end);
		if (end == *text)
			break;
	}
	if (count >= 2)
		figure_add_position(leaf, (Position){ordinates[0], ordinates[1]});
	return count >= 2;
}

static bool
read_body(const char **text, Figure *figure)
{
	if (take(text, "EMPTY"))
		return true;
	if (!take(text, "("))
		return figure->kind == FIGURE_POINT && read_position(text, figure);
	do
	{
		Figure *part;

		if (figure_is_leaf(figure))
		{
			if (!read_position(text, figure))
				return false;
		}
		else if (figure->kind == FIGURE_COLLECTION)
		{
			part = read_named(text);
			if (part == NULL)
				return false;
			figure_add_part(figure, part);
		}
		else
		{
			part = figure_new(kinds[figure->kind].part);
			figure_add_part(figure, part);
			if (!read_body(text, part))
				return false;
		}
	} while (take(text, ","));
	return take(text, ")");
}

static Figure *
read_named(const char **text)
{
	for (FigureKind kind = FIGURE_POINT; kind <= FIGURE_COLLECTION; kind++)
	{
		Figure *figure;

		if (!take(text, kinds[kind].name))
			continue;
		take(text, "Z");
		take(text, "M");
		figure = figure_new(kind == FIGURE_RING ? FIGURE_LINE : kind);
		if (read_body(text, figure))
			return figure;
		figure_free(figure);
		break;
	}
	return NULL;
}

Figure *
figure_read(const char *text)
{
	const char *srid_end = strchr(text, ';');
	Figure *figure;

	if (srid_end != NULL)
		text = srid_end + 1;
	figure = read_named(&text);
	if (figure != NULL && take(&text, "") && *text != '\0')
	{
		figure_free(figure);
		return NULL;
	}
	return figure;
}

static void
write_figure(FILE *output, const Figure *figure, const char *tag, bool named)
{
	if (named)
		fprintf(output, "%s%s%s", kinds[figure->kind].name, *tag ? " " : "",
				tag);
	if (figure->count == 0)
	{
		fputs(" EMPTY", output);
		return;
	}
	for (size_t i = 0; i < figure->count; i++)
	{
		fputc(i == 0 ? '(' : ',', output);
		if (!figure_is_leaf(figure))
		{
			write_figure(output, figure->parts[i], tag,
						 figure->kind == FIGURE_COLLECTION);
			continue;
		}
		fprintf(output, "%.17g %.17g", figure->positions[i].x,
				figure->positions[i].y);

		/* Z and M differ even where X and Y repeat. */
		for (size_t extra = 0; extra < strlen(tag); extra++)
			fprintf(output, " %zu", i + extra);
	}
	fputc(')', output);
}

char *
figure_write(const Figure *figure, const char *tag)
{
	char *text;
	size_t length;
	FILE *output = open_memstream(&text, &length);

	if (output == NULL)
		abort();
	write_figure(output, figure, tag, true);
	fclose(output);
	return text;
}
