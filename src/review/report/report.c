#include "review/report/report.h"

#include "base/dictionary.h"
#include "base/pipeline.h"
#include "platform/threads.h"
#include "review/report/entry_files.h"
#include "review/report/report_page.h"

#include <stdlib.h>
#include <string.h>

static const char *const kind_names[] = {
    [ENTRY_CHANGED] = "changed",     [ENTRY_ADDED] = "added",   [ENTRY_REMOVED] = "removed",
    [ENTRY_RENAMED] = "renamed",     [ENTRY_MENDED] = "mended", [ENTRY_BROKEN] = "broken",
    [ENTRY_MISSING] = "missing",     [ENTRY_PRUNED] = "pruned", [ENTRY_UPDATED] = "updated",
    [ENTRY_UNCLAIMED] = "unclaimed",
};

/* What the page's list needs of an entry. */
struct listed_entry {
    struct report_entry entry; /* It has no sides and no changes. */
    struct entry_files files;
};

struct report {
    struct report_options options;
    struct entry_store store;
    struct mutex lock; /* It guards all that follows. */
    struct arena arena;
    LIST(struct listed_entry *) entries;
    struct dictionary *known; /* It finds the same entries by path and golden. */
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
    struct entry_store *store = &report->store;
    store->pictures = (struct picture_store){folder, encoding};
    store->blocks.spool = spool_new(report_folder_parts_path(folder));
    store->blocks.sheets = sheets_new(&store->pictures, store->blocks.spool);
    store->tolerance = options->tolerance;
    return report;
}

void report_free(struct report *report)
{
    if (!report)
        return;
    sheets_free(report->store.blocks.sheets);
    spool_free(report->store.blocks.spool);
    report_folder_free(report->store.pictures.folder);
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
    return entry_delta_new(&report->store, sides);
}

static struct listed_entry *find_place(struct report *report, const struct report_entry *entry)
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
    /* Nor is it news that all its layers and objects have come or gone. */
    if (shown.kind == ENTRY_ADDED || shown.kind == ENTRY_REMOVED)
        shown.changes = NULL;
    struct listed_entry listed = {0};
    if (!entry_files_add(&report->store, &shown, &listed.files, err))
        return false;
    mutex_lock(&report->lock);
    listed.entry = keep_entry(&report->arena, &shown);
    *find_place(report, entry) = listed;
    mutex_unlock(&report->lock);
    return true;
}

static void write_any_text(struct json_writer *json, const char *key, const char *text)
{
    if (text && text[0])
        json_string(json, key, text);
}

static void write_any_size(struct json_writer *json, const char *key, struct position size)
{
    if (size.x)
        json_position(json, key, size);
}

static void write_entry(struct json_writer *json, const struct listed_entry *listed)
{
    const struct report_entry *entry = &listed->entry;
    const struct entry_files *files = &listed->files;
    json_begin_object(json, NULL);
    json_string(json, "change", kind_names[entry->kind]);
    json_string(json, "path", entry->path);
    write_any_text(json, "golden", entry->golden);
    write_any_text(json, "old_path", entry->old_path);
    write_any_text(json, "cause", entry->cause);
    if (entry->causes.count)
        json_strings(json, "causes", entry->causes.items, entry->causes.count);
    write_any_text(json, "message", entry->message);
    if (entry->pixels) {
        pixel_changes_write_json(entry->pixels, json);
        if (entry->pixels->plays_differ)
            json_bool(json, "plays_differ", true);
    } else {
        write_any_size(json, "size_before", files->sizes[BEFORE]);
        write_any_size(json, "size_after", files->sizes[AFTER]);
    }
    write_any_text(json, "picture", files->picture.whole.text);
    write_any_text(json, "thumbnail", files->picture.thumbnail.text);
    write_any_text(json, "details", files->details.text);
    write_any_text(json, "layouts", files->layouts.text);
    json_end_object(json);
}

static int compare_entries(const void *first, const void *second)
{
    const struct report_entry *a = &(*(struct listed_entry *const *)first)->entry;
    const struct report_entry *b = &(*(struct listed_entry *const *)second)->entry;
    int order = strcmp(a->path, b->path);
    return order ? order : merge_order(a->golden, b->golden);
}

struct entry_writer {
    const struct report *report;
    struct json_writer *json;
    struct error *err;
    bool is_stored[MAX_SLOTS];
    struct error failures[MAX_SLOTS];
};

static void store_layouts(void *context, struct job job)
{
    struct entry_writer *writer = context;
    const struct report *report = writer->report;
    writer->is_stored[job.slot] = entry_files_add_layouts(
        &report->store, &report->entries.items[job.index]->files, &writer->failures[job.slot]);
}

static bool list_entry(void *context, struct job job)
{
    struct entry_writer *writer = context;
    if (writer->is_stored[job.slot])
        write_entry(writer->json, writer->report->entries.items[job.index]);
    else
        *writer->err = writer->failures[job.slot];
    return writer->is_stored[job.slot];
}

static bool write_entries(struct report *report, struct json_writer *json, struct error *err)
{
    for (size_t i = 0; i < report->entries.count; i++)
        if (!entry_files_place_blocks(&report->store, &report->entries.items[i]->files, err))
            return false;
    struct entry_writer writer = {.report = report, .json = json, .err = err};
    json_begin_array(json, "entries");
    bool is_written =
        pipeline_run(&(struct pipeline){report->entries.count, report->options.encoding.threads,
                                        &writer, store_layouts, list_entry});
    json_end_array(json);
    return is_written;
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
    bool written = write_entries(report, json, err);
    if (written)
        written = sheets_write(report->store.blocks.sheets, json, err);
    json_end_object(json);
    json_writer_free(json);
    return written;
}

bool report_finish(struct report *report, size_t unchanged, struct error *err)
{
    if (report->entries.count)
        qsort((void *)report->entries.items, report->entries.count, sizeof(struct listed_entry *),
              compare_entries);
    struct byte_sink page = {0};
    const char *rest = report_page_begin(&page);
    bool done = write_data(report, unchanged, &page, err);
    report_page_end(&page, rest);
    if (done)
        done = report_folder_finish(report->store.pictures.folder, &page, err);
    free(page.held.items);
    return done;
}
