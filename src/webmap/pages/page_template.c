#include "webmap/pages/page_template.h"

#include "base/digest.h"
#include "files/markup.h"
#include "platform/embed.h"
#include "webmap/map_files.h"

#include <stdlib.h>
#include <string.h>

#define VIEWER_DIR "src/webmap/viewer/"

EMBED(leaflet_css, LEAFLET_DIR "/leaflet.css");
EMBED(leaflet_js, LEAFLET_DIR "/leaflet.min.js");
EMBED(page_html, VIEWER_DIR "page.html");
EMBED(map_html, VIEWER_DIR "map.html");
EMBED(common_css, VIEWER_DIR "common.css");
EMBED(index_page_css, VIEWER_DIR "index_page.css");
EMBED(map_page_css, VIEWER_DIR "map_page.css");
EMBED(leaflet_license_js, VIEWER_DIR "leaflet_license.js");
EMBED(dom_js, VIEWER_DIR "dom.js");
EMBED(address_js, VIEWER_DIR "address.js");
EMBED(search_js, VIEWER_DIR "search.js");
EMBED(index_page_js, VIEWER_DIR "index_page.js");
EMBED(view_js, VIEWER_DIR "view.js");
EMBED(picture_js, VIEWER_DIR "picture.js");
EMBED(cell_readout_js, VIEWER_DIR "cell_readout.js");
EMBED(marker_layer_js, VIEWER_DIR "marker_layer.js");
EMBED(popup_js, VIEWER_DIR "popup.js");
EMBED(switches_js, VIEWER_DIR "switches.js");
EMBED(map_page_js, VIEWER_DIR "map_page.js");
EMBED(main_js, VIEWER_DIR "main.js");

/* Leaves out any comment that names a source map, which the folder does not have. */
static void write_asset(struct byte_sink *out, const unsigned char *asset)
{
    const char *text = (const char *)asset, *end = strstr(text, "# sourceMappingURL=");
    sink_append(out, text, end ? (size_t)(end - text) - strlen("//") : strlen(text));
}

void viewer_write_script(struct byte_sink *out)
{
    /* They share one scope. Only the last one runs anything. */
    const unsigned char *const parts[] = {
        dom_js_start,   address_js_start,  search_js_start,       index_page_js_start,
        view_js_start,  picture_js_start,  cell_readout_js_start, marker_layer_js_start,
        popup_js_start, switches_js_start, map_page_js_start,     main_js_start,
    };
    write_asset(out, leaflet_license_js_start);
    write_asset(out, leaflet_js_start);
    sink_text(out, "\n(() => {\n\"use strict\";\n");
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        write_asset(out, parts[i]);
    sink_text(out, "})();\n");
}

void viewer_write_style(struct byte_sink *out)
{
    write_asset(out, leaflet_css_start);
    write_asset(out, common_css_start);
    write_asset(out, index_page_css_start);
    write_asset(out, map_page_css_start);
}

const char *viewer_version(struct arena *arena)
{
    struct byte_sink both = {0};
    viewer_write_script(&both);
    viewer_write_style(&both);
    struct digest_text version = digest_to_text(digest_of(both.held.items, both.held.count));
    free(both.held.items);
    return arena_substring(arena, version.digits, HASH_DIGITS);
}

/* The URL of a file at the top of the site. */
static void write_shared_url(struct byte_sink *out, const struct page_template *page,
                             const char *name)
{
    if (page->folder[0])
        sink_text(out, "../");
    for (const char *slash = strchr(page->folder, '/'); slash; slash = strchr(slash + 1, '/'))
        sink_text(out, "../");
    sink_format(out, "%s?v=%s", name, page->version);
}

void page_template_write(struct byte_sink *out, const struct page_template *page)
{
    const char *rest = markup_print_up_to(out, (const char *)page_html_start, "{title}");
    markup_print_text(out, page->title);
    rest = markup_print_up_to(out, rest, "{styles}");
    if (page->folder) {
        sink_text(out, "<link rel=\"stylesheet\" href=\"");
        write_shared_url(out, page, STYLE_NAME);
        sink_text(out, "\">");
    } else {
        sink_text(out, "<style>\n");
        viewer_write_style(out);
        sink_text(out, "</style>");
    }
    rest = markup_print_up_to(out, rest, "{kind}");
    sink_text(out, page->is_index ? "index-page" : "map-page");
    rest = markup_print_up_to(out, rest, "{content}");
    sink_text(out, page->is_index ? "<main id=\"folders\"></main>" : (const char *)map_html_start);
    rest = markup_print_up_to(out, rest, "{data}");
    struct json_writer *json = json_writer_new(out, false);
    page->write_data(json, page->context);
    json_writer_free(json);
    rest = markup_print_up_to(out, rest, "{scripts}");
    if (page->folder) {
        sink_text(out, "<script src=\"");
        write_shared_url(out, page, SCRIPT_NAME);
        sink_text(out, "\">");
    } else {
        sink_text(out, "<script>\n");
        viewer_write_script(out);
    }
    sink_text(out, "</script>");
    sink_text(out, rest);
}
