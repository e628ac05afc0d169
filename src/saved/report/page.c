/*
 * page.c
 *	  The report's HTML, in ASCII so that it survives any encoding.
 */
#include "postgres.h"

#include "saved/report/page.h"
#include "saved/report/results.h"
#include "saved/report/scene.h"
#include "saved/catalog/rule_catalog.h"
#include "saved/catalog/utf8.h"
#include "pg/type/datum.h"

#define CONTROL_PICTURES 0x2400
#define REPLACEMENT_CHARACTER 0xFFFD

#define COLOUR_ACCEPTED "#1b8a5a"
#define COLOUR_NEW "#6f2dbd"
#define COLOUR_FIXED "#3d9cc4"

/* Lengths within an svg are in PATH_UNITS. */
static const char style[] =
	"body{font:15px/1.45 system-ui,sans-serif;color:#1f2933;background:#fff;"
	"max-width:1002px;margin:32px auto;padding:0 16px;overflow-wrap:break-word}\n"
	"h1{margin:0}h2{margin:44px 0 0}h3{margin:0;font-size:15px}"
	"p{margin:6px 0 12px}a{color:inherit}\n"
	"table{border-collapse:collapse;width:100%;margin:8px 0}\n"
	"th,td{text-align:left;vertical-align:top;padding:5px 14px 5px 0;"
	"border-bottom:1px solid #e1e5ea;max-width:420px}\n"
	".name{overflow-wrap:anywhere;min-width:4em}\n"
	"th,small,figcaption,footer{color:#616b76;font-size:13px}"
	"footer{margin-top:44px}\n"
	"th,.at{white-space:nowrap}.number{text-align:right;font-variant-numeric:tabular-nums}\n"
	".failed{color:" COLOUR_HIGHLIGHT ";font-weight:600}"
	".passed{color:" COLOUR_ACCEPTED ";font-weight:600}\n"
	"summary{cursor:pointer;margin-top:12px;font-weight:600}\n"
	".cards{display:grid;gap:12px;margin-top:12px;"
	"grid-template-columns:repeat(auto-fill,minmax(min(420px,100%),1fr))}\n"
	"article{border:1px solid #cfd5dc;border-radius:6px;padding:10px;"
	"min-width:0;break-inside:avoid}\n"
	"mark{background:" COLOUR_NEW ";color:#fff;font-size:12px;font-weight:600;"
	"border-radius:3px;padding:1px 5px}\n"
	".zoom,.zoom:target~.whole{display:none}"
	".zoom:target{display:block;scroll-margin-top:120px}\n"
	".zoom svg{width:100%}.zoom figcaption a{float:right}\n"
	".map a circle{fill:transparent}.map a:hover circle{fill:#1f293344}\n"
	"article p{margin:2px 0 8px}h3 small{font-weight:400;float:right}\n"
	".scenes{display:flex;gap:6px}figure{margin:0;min-width:0}\n"
	"svg{display:block;max-width:100%;height:auto;outline:1px solid #e1e5ea}\n"
	"svg text{font:bold 52px sans-serif;fill:#1f2933;stroke:#fff;"
	"stroke-width:12px;paint-order:stroke}\n"
	".layer{fill:#f0f2f4;stroke:#aab2bc}.other{fill:none;stroke:#c9a25e}\n"
	".a{color:" COLOUR_A "}.b{color:" COLOUR_B "}"
	".fault,.marker{color:" COLOUR_HIGHLIGHT "}"
	".accepted{color:" COLOUR_ACCEPTED "}"
	".new{color:" COLOUR_NEW "}.fixed{color:" COLOUR_FIXED "}\n"
	"g.a,g.b,g.fault,g.marker,g.accepted,g.new,g.fixed"
	"{fill:currentColor;stroke:currentColor;fill-opacity:.2}"
	"g.fault{fill-opacity:.65}g.marker{opacity:.75}\n";

void
page_open(Markup *page, const char *title)
{
	markup_printf(
		page, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n"
			  "<meta charset=\"utf-8\">\n"
			  "<meta http-equiv=\"Content-Security-Policy\" "
			  "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
			  "<meta name=\"viewport\" content=\"width=device-width\">\n"
			  "<title>");
	page_text(page, title);
	markup_printf(page, "</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>",
				  style);
	page_text(page, title);
	markup_printf(page, "</h1>\n");
}

void
page_close(Markup *page)
{
	markup_printf(
		page,
		"<footer>Reach is how far a fault goes. Like snap and tolerance, it is "
		"in the unit of the rule's coordinates, unless the rule has lengths in "
		"metres. Faults are those of each rule's last run, drawn over the "
		"layers as they were when this page was made.</footer>\n"
		"</body>\n</html>");
}

void
page_text(Markup *page, const char *text)
{
	const unsigned char *next;
	const unsigned char *end;

	if (text == NULL)
		return;
	text = text_as_utf8(text);
	next = (const unsigned char *) text;
	end = next + strlen(text);

	while (next < end)
	{
		const int length = pg_utf_mblen(next);
		const bool is_legal =
			length <= end - next && pg_utf8_islegal(next, length);
		const pg_wchar code =
			is_legal ? utf8_to_unicode(next) : REPLACEMENT_CHARACTER;

		if (code < ' ')
			markup_printf(page, "&#%u;", CONTROL_PICTURES + code);
		else if (code > '~' || strchr("<>&\"'", (int) code) != NULL)
			markup_printf(page, "&#%u;", code);
		else
			markup_append(page, (const char *) next, 1);
		next += is_legal ? length : 1;
	}
}

void
page_length(Markup *page, double length)
{
	markup_printf(page, length >= 1e3 && length < 1e9 ? "%.0f" : "%.4g",
				  length);
}

void
page_crs(Markup *page, const Crs *crs)
{
	page_text(page, crs->name);
	markup_printf(page, "; unit: ");
	page_text(page, crs->unit != NULL ? crs->unit : "that of the coordinates");
	if (crs->in_metres)
		markup_printf(page, "; lengths in metres");
}

/* With a fault's id, they are a link that zooms to it. */
static void
write_coordinates(Markup *page, NullableDatum shape, const char *fault_id)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	const Prepared *location = location_prepare(&memory.host, shape);
	Vertex point;

	if (location == NULL)
		return;
	point = location_main_part(location).point;
	if (fault_id != NULL)
		markup_printf(page, "<a href=\"#zoom-%s\">", fault_id);
	markup_printf(page, "%.10g, %.10g%s", point.x, point.y,
				  fault_id != NULL ? "</a>" : "");
}

static void
write_field(Markup *page, const char *field, const SPITupleTable *result,
			uint64 row)
{
	NullableDatum value;

	if (strchr("#?*@", field[0]) == NULL)
	{
		page_text(page, result_text(result, row, field));
		return;
	}
	value = result_value(result, row, field + 1);
	if (value.isnull)
		return;
	if (field[0] == '#')
		page_length(page, DatumGetFloat8(value.value));
	else if (field[0] == '?')
		markup_printf(page, "%s",
					  DatumGetBool(value.value) ? " <mark>new</mark>" : "");
	else
		write_coordinates(
			page, value,
			field[0] == '@' ? result_text(result, row, "fault_id") : NULL);
}

void
page_fill(Markup *page, const char *html, const SPITupleTable *result,
		  uint64 row)
{
	const char *brace;

	while ((brace = strchr(html, '{')) != NULL)
	{
		const char *field = pnstrdup(brace + 1, strcspn(brace + 1, "}"));

		markup_append(page, html, brace - html);
		write_field(page, field, result, row);
		html = brace + strlen(field) + 2;
	}
	markup_append(page, html, strlen(html));
}
