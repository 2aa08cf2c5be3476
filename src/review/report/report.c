#include "review/report/report.h"

#include "base/dictionary.h"
#include "base/text.h"
#include "platform/embed.h"
#include "platform/threads.h"
#include "review/report/delta.h"
#include "review/report/entry_parts.h"

#include <stdlib.h>

#define PAGE_FOLDER "src/review/report/page/"

EMBED(report_html, PAGE_FOLDER "report.html");
EMBED(report_css, PAGE_FOLDER "report.css");
EMBED(report_helpers_js, PAGE_FOLDER "helpers.js");
EMBED(report_pictures_js, PAGE_FOLDER "pictures.js");
EMBED(report_gestures_js, PAGE_FOLDER "gestures.js");
EMBED(report_stage_js, PAGE_FOLDER "stage.js");
EMBED(report_list_js, PAGE_FOLDER "list.js");
EMBED(report_entry_js, PAGE_FOLDER "entry.js");
EMBED(report_main_js, PAGE_FOLDER "main.js");

/* The last one starts the page. */
static const unsigned char *const scripts[] = {report_helpers_js_start,  report_pictures_js_start,
                                               report_gestures_js_start, report_stage_js_start,
                                               report_list_js_start,     report_entry_js_start,
                                               report_main_js_start};

static const char *const kind_names[] = {
    [ENTRY_CHANGED] = "changed",     [ENTRY_ADDED] = "added",   [ENTRY_REMOVED] = "removed",
    [ENTRY_RENAMED] = "renamed",     [ENTRY_MENDED] = "mended", [ENTRY_BROKEN] = "broken",
    [ENTRY_MISSING] = "missing",     [ENTRY_PRUNED] = "pruned", [ENTRY_UPDATED] = "updated",
    [ENTRY_UNCLAIMED] = "unclaimed",
};

enum { PICTURE, DELTA, EXACT_DELTA, MOSAIC_COUNT };

/* The exact delta also has the changes that the tolerance lets pass, if there can be any. */
static const char *const mosaic_names[] = {"picture", "delta", "exact_delta"};

/* What is kept of an entry until the end. */
struct listed_entry {
    const char *key;         /* It is the path, and then any golden. */
    const char *description; /* It is the JSON for the page's list. */
    struct mosaic mosaics[MOSAIC_COUNT];
    struct part_name mosaics_part;
};

struct report {
    struct report_options options;
    struct picture_store store;
    struct mutex lock; /* It guards all that follows. */
    struct arena *arena;
    LIST(struct listed_entry *) entries;
    struct dictionary *known; /* It has the items of `entries`, by key. */
};

struct report *report_open(struct arena *arena, const struct report_options *options,
                           struct error *err)
{
    struct report_folder *folder =
        report_folder_open(arena, options->folder, options->overwrite_rule, err);
    if (!folder)
        return NULL;
    struct encode_options encoding = {.format = FORMAT_PNG,
                                      .small = options->encoding.small,
                                      .threads = options->encoding.threads,
                                      .max_pixels = options->encoding.max_pixels};
    struct report *report = ARENA_NEW(arena, struct report);
    *report = (struct report){
        .options = *options, .lock = MUTEX_INITIALIZER, .arena = arena_child(arena)};
    report->known = dictionary_new(report->arena);
    report->store = (struct picture_store){.folder = folder, .encoding = encoding};
    report->store.sheets = sheets_new(arena, folder, &report->store.encoding, options->folder);
    return report;
}

struct delta *report_new_delta(struct report *report, const struct entry_side sides[VERSION_COUNT])
{
    return delta_new(report->store.sheets, sides, report->options.tolerance);
}

/* Takes the entry's own delta, or else reads the sides again. */
static bool finish_deltas(struct report *report, const struct report_entry *entry,
                          struct listed_entry *listed, cluster_list *clusters, struct error *err)
{
    if (!entry->pixels || !entry->pixels->count)
        return true;
    struct rect changes = entry->pixels->box;
    if (entry->delta)
        listed->mosaics[DELTA] = delta_finish(entry->delta, clusters);
    else if (!delta_read(report_new_delta(report, entry->sides), changes, &listed->mosaics[DELTA],
                         clusters, err))
        return false;
    const struct tolerance *tolerance = report->options.tolerance, exact = {0};
    if (!tolerance->levels && !tolerance->ignored.count)
        return true;
    struct position size = entry->pixels->size_before;
    return delta_read(delta_new(report->store.sheets, entry->sides, &exact),
                      rect_at(0, 0, size.x, size.y), &listed->mosaics[EXACT_DELTA], NULL, err);
}

/* A tile shows its next frame only after the time of the last has passed, hence the 1 ms. A scene
 * was already asked for at that time. */
static int64_t advance_of(const struct report_entry *entry)
{
    struct entry_side side = entry->sides[entry->sides[AFTER].request ? AFTER : BEFORE];
    if (!side.request || !entry->pixels || !entry->pixels->time)
        return 0;
    return side.request->options.time + (side.scene ? 0 : entry->pixels->time + 1);
}

/* The page takes null and an empty text alike for none. */
static void describe_entry(struct byte_sink *out, const struct report_entry *entry,
                           const struct stored_picture *picture, struct part_name details)
{
    struct json_writer *json = json_writer_new(out, false);
    json_string(json, "change", entry->was_broken ? "still-broken" : kind_names[entry->kind]);
    json_string(json, "path", entry->path);
    json_string(json, "golden", entry->golden);
    json_string(json, "old_path", entry->old_path);
    json_string(json, "cause", entry->cause);
    json_strings(json, "causes", entry->causes.items, entry->causes.count);
    json_string(json, "message", entry->message);
    if (entry->pixels) {
        pixel_changes_write_json(entry->pixels, json);
        json_bool(json, "plays_differ", entry->pixels->plays_differ);
        json_integer(json, "advance", advance_of(entry));
    }
    if (picture->size.x)
        json_position(json, "size", picture->size);
    json_string(json, "picture", picture->png.text);
    json_string(json, "thumbnail", picture->thumbnail.text);
    json_string(json, "details", details.text);
    json_writer_finish(json);
}

static bool side_has_picture(struct entry_side side)
{
    return side.rows && row_source_size(side.rows).x;
}

/* Stores all but the mosaics, whose swatches have no numbers yet. */
static bool store_entry(struct report *report, const struct report_entry *entry,
                        struct listed_entry *listed, struct byte_sink *description,
                        struct error *err)
{
    struct arena scratch = {0};
    struct places places = places_of(&scratch, entry->sides);
    cluster_list clusters = {0};
    struct part_name details = {0};
    struct stored_picture picture = {0};
    bool is_stored =
        finish_deltas(report, entry, listed, &clusters, err) &&
        entry_details_add(report->store.folder, entry->changes, clusters, &places, &details, err);
    struct entry_side shown = entry->sides[side_has_picture(entry->sides[AFTER]) ? AFTER : BEFORE];
    if (is_stored && side_has_picture(shown))
        is_stored = entry_picture_add(&report->store, shown, places_tile_lattice(&places),
                                      &listed->mosaics[DELTA], &picture, err);
    listed->mosaics[PICTURE] = picture.mosaic;
    describe_entry(description, entry, &picture, details);
    free(clusters.items);
    arena_free(&scratch);
    return is_stored;
}

static void list_entry(struct report *report, const struct report_entry *entry,
                       struct listed_entry listed, struct bytes description)
{
    struct arena *arena = report->arena;
    mutex_lock(&report->lock);
    /* The separator sorts before any other character of a path. */
    listed.key = arena_format(arena, "%s\1%s", entry->path, entry->golden ? entry->golden : "");
    listed.description = arena_substring(arena, (const char *)description.items, description.count);
    void **place = dictionary_text_slot(report->known, listed.key);
    if (!*place) {
        *place = ARENA_NEW(arena, struct listed_entry);
        ARENA_APPEND(arena, report->entries, *place);
    }
    *(struct listed_entry *)*place = listed;
    mutex_unlock(&report->lock);
}

bool report_add(struct report *report, const struct report_entry *entry, struct error *err)
{
    struct report_entry shown = *entry;
    /* A picture that is compared with nothing is simply shown. */
    if (!side_has_picture(shown.sides[BEFORE]) || !side_has_picture(shown.sides[AFTER]))
        shown.pixels = NULL;
    /* It is no news that all the layers and objects of such a map have come or gone. */
    if (shown.kind == ENTRY_ADDED || shown.kind == ENTRY_REMOVED)
        shown.changes = NULL;
    struct listed_entry listed = {0};
    struct byte_sink description = {0};
    bool is_stored = store_entry(report, &shown, &listed, &description, err);
    if (is_stored)
        list_entry(report, entry, listed, description.held);
    free(description.held.items);
    return is_stored;
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp((*(struct listed_entry *const *)a)->key, (*(struct listed_entry *const *)b)->key);
}

static bool store_mosaics(void *context, size_t index, struct error *err)
{
    const struct report *report = context;
    struct listed_entry *listed = report->entries.items[index];
    if (!listed->mosaics[DELTA].columns)
        return true;
    struct byte_sink text = {0};
    struct json_writer *json = json_writer_new(&text, false);
    bool is_stored = true;
    for (size_t i = 0; is_stored && i < MOSAIC_COUNT; i++)
        is_stored =
            mosaic_write(report->store.sheets, &listed->mosaics[i], json, mosaic_names[i], err);
    json_writer_finish(json);
    if (is_stored)
        is_stored =
            report_folder_add_json(report->store.folder, text.held, &listed->mosaics_part, err);
    free(text.held.items);
    return is_stored;
}

/* The swatches are numbered in the order of the entries, which is the same in every run. */
static bool finish_entries(struct report *report, struct error *err)
{
    size_t count = report->entries.count;
    LIST_SORT(report->entries, compare_entries);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < MOSAIC_COUNT; j++)
            if (!mosaic_assign_numbers(report->store.sheets, &report->entries.items[i]->mosaics[j],
                                       err))
                return false;
    struct part_jobs jobs = {count, report->options.encoding.threads, store_mosaics, report};
    return part_jobs_run(jobs, err);
}

static bool write_data(struct report *report, size_t unchanged, struct byte_sink *out,
                       struct error *err)
{
    const struct report_options *options = &report->options;
    struct json_writer *json = json_writer_new(out, false);
    json_string(json, "command", options->command == REPORT_OF_CHECK ? "check" : "diff");
    json_string(json, "subject", options->subject);
    json_integer(json, "unchanged", (int64_t)unchanged);
    json_integer(json, "tolerance", options->tolerance->levels);
    json_begin_array(json, "ignored");
    for (size_t i = 0; i < options->tolerance->ignored.count; i++)
        json_box(json, NULL, options->tolerance->ignored.items[i]);
    json_end_array(json);
    json_begin_array(json, "mosaics");
    for (size_t i = 0; i < report->entries.count; i++)
        json_string(json, NULL, report->entries.items[i]->mosaics_part.text);
    json_end_array(json);
    bool written = sheets_write(report->store.sheets, json, err);
    json_writer_finish(json);
    return written;
}

/* Indentation and lines of comment are for us, and would be a sixth of a small report. No string in
 * the scripts runs over a line's end. */
static void print_script(struct byte_sink *out, const char *script)
{
    while (*script) {
        script += strspn(script, " \n");
        size_t length = strcspn(script, "\n");
        if (length && !text_starts_with(script, "//"))
            sink_format(out, "%.*s\n", (int)length, script);
        script += length;
    }
}

static bool write_page(struct report *report, size_t unchanged, struct byte_sink *out,
                       struct error *err)
{
    const char *rest = markup_print_up_to(out, (const char *)report_html_start, "{style}");
    sink_text(out, (const char *)report_css_start);
    rest = markup_print_up_to(out, rest, "{data}");
    if (!write_data(report, unchanged, out, err))
        return false;
    rest = markup_print_up_to(out, rest, "{entries}");
    for (size_t i = 0; i < report->entries.count; i++)
        sink_format(out, "%s%s", i ? "," : "", report->entries.items[i]->description);
    rest = markup_print_up_to(out, rest, "{script}");
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        print_script(out, (const char *)scripts[i]);
    sink_text(out, rest);
    return true;
}

bool report_finish(struct report *report, size_t unchanged, struct error *err)
{
    struct byte_sink page = {0};
    bool is_done = finish_entries(report, err) && write_page(report, unchanged, &page, err) &&
                   report_folder_finish(report->store.folder, &page, err);
    free(page.held.items);
    return is_done;
}
