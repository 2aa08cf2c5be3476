#include "review/report/report.h"

#include "base/dictionary.h"
#include "files/markup.h"
#include "platform/embed.h"
#include "platform/threads.h"
#include "review/report/delta.h"
#include "review/report/entry_details.h"
#include "review/report/entry_picture.h"

#include <stdlib.h>
#include <string.h>

#define PAGE_FOLDER "src/review/report/page/"

EMBED(report_html, PAGE_FOLDER "report.html");
EMBED(report_css, PAGE_FOLDER "report.css");
EMBED(report_helpers_js, PAGE_FOLDER "helpers.js");
EMBED(report_wording_js, PAGE_FOLDER "wording.js");
EMBED(report_files_js, PAGE_FOLDER "files.js");
EMBED(report_mosaic_js, PAGE_FOLDER "mosaic.js");
EMBED(report_pictures_js, PAGE_FOLDER "pictures.js");
EMBED(report_camera_js, PAGE_FOLDER "camera.js");
EMBED(report_gestures_js, PAGE_FOLDER "gestures.js");
EMBED(report_stage_js, PAGE_FOLDER "stage.js");
EMBED(report_changes_js, PAGE_FOLDER "changes.js");
EMBED(report_list_js, PAGE_FOLDER "list.js");
EMBED(report_entry_js, PAGE_FOLDER "entry.js");
EMBED(report_main_js, PAGE_FOLDER "main.js");

/* The last one starts the page. */
static const unsigned char *const scripts[] = {
    report_helpers_js_start,  report_wording_js_start,  report_files_js_start,
    report_mosaic_js_start,   report_pictures_js_start, report_camera_js_start,
    report_gestures_js_start, report_stage_js_start,    report_changes_js_start,
    report_list_js_start,     report_entry_js_start,    report_main_js_start};

static const char *const kind_names[] = {
    [ENTRY_CHANGED] = "changed",     [ENTRY_ADDED] = "added",   [ENTRY_REMOVED] = "removed",
    [ENTRY_RENAMED] = "renamed",     [ENTRY_MENDED] = "mended", [ENTRY_BROKEN] = "broken",
    [ENTRY_MISSING] = "missing",     [ENTRY_PRUNED] = "pruned", [ENTRY_UPDATED] = "updated",
    [ENTRY_UNCLAIMED] = "unclaimed",
};

/* What the page's list needs of an entry. */
struct listed_entry {
    struct report_entry entry; /* It has no sides and no changes. */
    struct stored_picture picture;
    struct mosaic delta;
    struct part_name details;
    struct part_name mosaics; /* This part holds the delta, and the picture if that is a mosaic. */
};

struct report {
    struct report_options options;
    struct picture_store store;
    struct mutex lock; /* It guards all that follows. */
    struct arena arena;
    LIST(struct listed_entry *) entries;
    struct dictionary *known; /* It has the items of `entries`, by path and golden. */
};

struct report *report_open(const struct report_options *options, struct error *err)
{
    struct report_folder *folder =
        report_folder_open(options->folder, options->overwrite_rule, err);
    if (!folder)
        return NULL;
    struct encode_options encoding = {.format = FORMAT_PNG,
                                      .small = options->encoding.small,
                                      .threads = options->encoding.threads,
                                      .max_pixels = options->encoding.max_pixels};
    struct report *report = allocate(1, sizeof *report);
    *report = (struct report){.options = *options, .lock = MUTEX_INITIALIZER};
    report->known = dictionary_new(&report->arena);
    report->store = (struct picture_store){.folder = folder, .encoding = encoding};
    report->store.sheets = sheets_new(folder, &report->store.encoding);
    return report;
}

void report_free(struct report *report)
{
    if (!report)
        return;
    sheets_free(report->store.sheets);
    report_folder_free(report->store.folder);
    free((void *)report->entries.items);
    arena_free(&report->arena);
    free(report);
}

static const char *keep_text(struct arena *arena, const char *text)
{
    return text ? arena_string(arena, text) : NULL;
}

static struct report_entry keep_entry(struct arena *arena, const struct report_entry *entry)
{
    struct report_entry kept = {.path = keep_text(arena, entry->path),
                                .kind = entry->kind,
                                .old_path = keep_text(arena, entry->old_path),
                                .golden = keep_text(arena, entry->golden),
                                .cause = keep_text(arena, entry->cause),
                                .message = keep_text(arena, entry->message)};
    for (size_t i = 0; i < entry->causes.count; i++)
        ARENA_APPEND(arena, kept.causes, arena_string(arena, entry->causes.items[i]));
    if (entry->pixels)
        kept.pixels = arena_copy(arena, entry->pixels, 1, sizeof *entry->pixels);
    return kept;
}

struct delta *report_new_delta(struct report *report, const struct entry_side sides[VERSION_COUNT])
{
    struct arena scratch = {0};
    struct places places = places_of(&scratch, sides);
    struct comparison comparison = {sides[BEFORE].rows, sides[AFTER].rows,
                                    .tolerance = report->options.tolerance};
    struct delta *delta = delta_new(report->store.sheets, comparison, places_tile_lattice(&places));
    arena_free(&scratch);
    return delta;
}

/* Takes the entry's own delta, or else reads the sides again. */
static bool finish_delta(struct report *report, const struct report_entry *entry,
                         struct mosaic *mosaic, cluster_list *clusters, struct error *err)
{
    if (!entry->pixels || !entry->pixels->count)
        return true;
    struct rect changes = entry->pixels->box;
    if (entry->delta) {
        *mosaic = delta_finish(entry->delta, changes, clusters);
        return true;
    }
    struct delta *delta = report_new_delta(report, entry->sides);
    bool is_read = delta_read_changes(delta, changes, err);
    *mosaic = delta_finish(delta, changes, clusters);
    delta_free(delta);
    return is_read;
}

static bool side_has_picture(struct entry_side side)
{
    return side.rows && row_source_size(side.rows).x;
}

/* Stores all but the mosaics, whose swatches have no numbers yet. */
static bool store_entry(struct report *report, const struct report_entry *entry,
                        struct listed_entry *listed, struct error *err)
{
    struct arena scratch = {0};
    struct places places = places_of(&scratch, entry->sides);
    cluster_list clusters = {0};
    bool is_stored = finish_delta(report, entry, &listed->delta, &clusters, err) &&
                     entry_details_add(report->store.folder, entry->changes, clusters, &places,
                                       &listed->details, err);
    struct entry_side shown = entry->sides[side_has_picture(entry->sides[AFTER]) ? AFTER : BEFORE];
    if (is_stored && side_has_picture(shown))
        is_stored = entry_picture_add(&report->store, shown, places_tile_lattice(&places),
                                      &listed->delta, &listed->picture, err);
    free(clusters.items);
    arena_free(&scratch);
    return is_stored;
}

static struct listed_entry *find_or_list(struct report *report, const struct report_entry *entry)
{
    const char *key = arena_format(&report->arena, "%zu %s%s", strlen(entry->path), entry->path,
                                   entry->golden ? entry->golden : "");
    void **place = dictionary_slot(report->known, key, strlen(key));
    if (!*place) {
        *place = ARENA_NEW(&report->arena, struct listed_entry);
        LIST_APPEND(report->entries, *place);
    }
    return *place;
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
    if (!store_entry(report, &shown, &listed, err))
        return false;
    mutex_lock(&report->lock);
    listed.entry = keep_entry(&report->arena, &shown);
    *find_or_list(report, entry) = listed;
    mutex_unlock(&report->lock);
    return true;
}

static void write_optional_text(struct json_writer *json, const char *key, const char *text)
{
    if (text && text[0])
        json_string(json, key, text);
}

static void write_entry(struct json_writer *json, const struct listed_entry *listed)
{
    const struct report_entry *entry = &listed->entry;
    json_begin_object(json, NULL);
    json_string(json, "change", kind_names[entry->kind]);
    json_string(json, "path", entry->path);
    write_optional_text(json, "golden", entry->golden);
    write_optional_text(json, "old_path", entry->old_path);
    write_optional_text(json, "cause", entry->cause);
    if (entry->causes.count)
        json_strings(json, "causes", entry->causes.items, entry->causes.count);
    write_optional_text(json, "message", entry->message);
    if (entry->pixels) {
        pixel_changes_write_json(entry->pixels, json);
        if (entry->pixels->plays_differ)
            json_bool(json, "plays_differ", true);
    }
    if (listed->picture.size.x)
        json_position(json, "size", listed->picture.size);
    write_optional_text(json, "picture", listed->picture.png.text);
    write_optional_text(json, "thumbnail", listed->picture.thumbnail.text);
    write_optional_text(json, "details", listed->details.text);
    write_optional_text(json, "mosaics", listed->mosaics.text);
    json_end_object(json);
}

static int compare_entries(const void *first, const void *second)
{
    const struct report_entry *a = &(*(struct listed_entry *const *)first)->entry;
    const struct report_entry *b = &(*(struct listed_entry *const *)second)->entry;
    int order = strcmp(a->path, b->path);
    return order ? order : merge_order(a->golden, b->golden);
}

static bool store_mosaics(void *context, size_t index, struct error *err)
{
    const struct report *report = context;
    struct listed_entry *listed = report->entries.items[index];
    if (!listed->delta.columns)
        return true;
    struct byte_sink text = {0};
    struct json_writer *json = json_writer_new(&text, false);
    json_begin_object(json, NULL);
    bool is_stored =
        mosaic_write(report->store.sheets, &listed->picture.mosaic, json, "picture", err) &&
        mosaic_write(report->store.sheets, &listed->delta, json, "delta", err);
    json_end_object(json);
    json_writer_free(json);
    if (is_stored)
        is_stored = report_folder_add_json(report->store.folder, text.held, &listed->mosaics, err);
    free(text.held.items);
    return is_stored;
}

/* The swatches are numbered in the order of the entries, which is the same in every run. */
static bool finish_entries(struct report *report, struct error *err)
{
    size_t count = report->entries.count;
    if (count)
        qsort((void *)report->entries.items, count, sizeof(struct listed_entry *), compare_entries);
    for (size_t i = 0; i < count; i++) {
        struct listed_entry *listed = report->entries.items[i];
        if (!mosaic_assign_numbers(report->store.sheets, &listed->picture.mosaic, err) ||
            !mosaic_assign_numbers(report->store.sheets, &listed->delta, err))
            return false;
    }
    struct part_jobs jobs = {count, report->options.encoding.threads, store_mosaics, report};
    return part_jobs_run(jobs, err);
}

static bool write_data(struct report *report, size_t unchanged, struct byte_sink *out,
                       struct error *err)
{
    const struct report_options *options = &report->options;
    struct json_writer *json = json_writer_new(out, false);
    json_begin_object(json, NULL);
    json_string(json, "command", options->command == REPORT_OF_CHECK ? "check" : "diff");
    json_string(json, "subject", options->subject);
    json_integer(json, "unchanged", (int64_t)unchanged);
    json_bool(json, "tolerant", options->tolerance->levels || options->tolerance->ignored.count);
    json_begin_array(json, "entries");
    for (size_t i = 0; i < report->entries.count; i++)
        write_entry(json, report->entries.items[i]);
    json_end_array(json);
    bool written = sheets_write(report->store.sheets, json, err);
    json_end_object(json);
    json_writer_free(json);
    return written;
}

static bool write_page(struct report *report, size_t unchanged, struct byte_sink *out,
                       struct error *err)
{
    const char *rest = markup_print_up_to(out, (const char *)report_html_start, "{style}");
    sink_text(out, (const char *)report_css_start);
    rest = markup_print_up_to(out, rest, "{data}");
    if (!write_data(report, unchanged, out, err))
        return false;
    rest = markup_print_up_to(out, rest, "{script}");
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        sink_text(out, (const char *)scripts[i]);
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
