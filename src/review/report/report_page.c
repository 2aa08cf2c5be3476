#include "review/report/report_page.h"

#include "files/markup.h"
#include "platform/embed.h"

#define PAGE_FOLDER "src/review/report/page/"

EMBED(report_html, PAGE_FOLDER "report.html");
EMBED(report_base_css, PAGE_FOLDER "base.css");
EMBED(report_list_css, PAGE_FOLDER "list.css");
EMBED(report_entry_css, PAGE_FOLDER "entry.css");
EMBED(report_phone_css, PAGE_FOLDER "phone.css");
EMBED(report_dom_js, PAGE_FOLDER "dom.js");
EMBED(report_geometry_js, PAGE_FOLDER "geometry.js");
EMBED(report_wording_js, PAGE_FOLDER "wording.js");
EMBED(report_address_js, PAGE_FOLDER "address.js");
EMBED(report_files_js, PAGE_FOLDER "files.js");
EMBED(report_blocks_js, PAGE_FOLDER "blocks.js");
EMBED(report_chunks_js, PAGE_FOLDER "chunks.js");
EMBED(report_pictures_js, PAGE_FOLDER "pictures.js");
EMBED(report_camera_js, PAGE_FOLDER "camera.js");
EMBED(report_pane_js, PAGE_FOLDER "pane.js");
EMBED(report_gestures_js, PAGE_FOLDER "gestures.js");
EMBED(report_stage_js, PAGE_FOLDER "stage.js");
EMBED(report_changes_js, PAGE_FOLDER "changes.js");
EMBED(report_list_js, PAGE_FOLDER "list.js");
EMBED(report_entry_js, PAGE_FOLDER "entry.js");
EMBED(report_main_js, PAGE_FOLDER "main.js");

/* Later rules win, so those for phones come last. */
static const unsigned char *const styles[] = {report_base_css_start, report_list_css_start,
                                              report_entry_css_start, report_phone_css_start};
/* The last one starts the page. */
static const unsigned char *const scripts[] = {
    report_dom_js_start,     report_geometry_js_start, report_wording_js_start,
    report_address_js_start, report_files_js_start,    report_blocks_js_start,
    report_chunks_js_start,  report_pictures_js_start, report_camera_js_start,
    report_pane_js_start,    report_gestures_js_start, report_stage_js_start,
    report_changes_js_start, report_list_js_start,     report_entry_js_start,
    report_main_js_start};

const char *report_page_begin(struct byte_sink *out)
{
    const char *rest = markup_print_up_to(out, (const char *)report_html_start, "{style}");
    for (size_t i = 0; i < COUNT_OF(styles); i++)
        sink_text(out, (const char *)styles[i]);
    return markup_print_up_to(out, rest, "{data}");
}

void report_page_end(struct byte_sink *out, const char *rest)
{
    rest = markup_print_up_to(out, rest, "{script}");
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        sink_text(out, (const char *)scripts[i]);
    sink_text(out, rest);
}
