#include "review/report/report_folder.h"

#include "base/base64.h"
#include "base/dictionary.h"
#include "base/digest.h"
#include "base/pipeline.h"
#include "files/output_file.h"
#include "files/path.h"
#include "output/seal.h"
#include "platform/threads.h"

#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HASH_DIGITS = 16, JSON_COMPRESSION_LEVEL = 3 };

struct report_folder {
    const struct overwrite_rule *rule;
    const char *page_path, *parts_path;
    struct mutex lock; /* It guards all that follows. */
    struct arena *arena;
    struct dictionary *added; /* It has the names of this report's parts. */
};

struct report_folder *report_folder_open(struct arena *arena, const char *path,
                                         const struct overwrite_rule *rule, struct error *err)
{
    struct report_folder *folder = ARENA_NEW(arena, struct report_folder);
    *folder = (struct report_folder){rule, path_join(arena, path, REPORT_PAGE),
                                     path_join(arena, path, REPORT_PARTS),
                                     .lock = MUTEX_INITIALIZER, .arena = arena_child(arena)};
    folder->added = dictionary_new(folder->arena);
    if (!overwrite_allows(rule, folder->page_path, OVERWRITE_OURS, err))
        return NULL;
    return output_folder_make(folder->parts_path, err) ? folder : NULL;
}

/* Names the part and puts it in place if it `is_whole`, and otherwise discards it and fails. */
static bool finish_part(struct report_folder *folder, struct output_file *file, bool is_whole,
                        const char *extension, struct part_name *name, struct error *err)
{
    is_whole = is_whole && sink_flush(output_file_sink(file), err);
    snprintf(name->text, sizeof name->text, "%.*s.%.4s", HASH_DIGITS,
             digest_to_text(output_file_digest(file)).digits, extension);
    mutex_lock(&folder->lock);
    bool is_new = is_whole && dictionary_add_key(folder->added, name->text);
    const char *path = path_join(folder->arena, folder->parts_path, name->text);
    mutex_unlock(&folder->lock);
    if (!is_new) {
        output_file_finish(file, false, err);
        return is_whole;
    }
    output_file_rename(file, path);
    bool is_allowed = overwrite_allows(folder->rule, path, OVERWRITE_OURS, err);
    return output_file_finish(file, is_allowed, err);
}

bool report_folder_add_image(struct report_folder *folder, const struct pixel_source *source,
                             const struct encode_options *encoding, struct part_name *name,
                             struct error *err)
{
    struct output_file *file = output_file_open_unnamed(folder->parts_path, err);
    if (!file)
        return false;
    bool is_encoded = image_encode(source, encoding, output_file_sink(file), err);
    const char *extension = encoding->format == FORMAT_WEBP ? "webp" : "png";
    return finish_part(folder, file, is_encoded, extension, name, err);
}

struct color_rows {
    const uint32_t *colors;
    int64_t width;
};

static void fill_from_colors(void *context, int worker, struct rect area, unsigned char *out,
                             size_t stride)
{
    (void)worker;
    const struct color_rows *rows = context;
    for (int64_t y = area.top; y < area.bottom; y++, out += stride)
        memcpy(out, rows->colors + y * rows->width + area.left,
               (size_t)rect_width(area) * sizeof *rows->colors);
}

bool report_folder_add_colors(struct report_folder *folder, const uint32_t *colors,
                              struct position size, const struct encode_options *encoding,
                              struct part_name *name, struct error *err)
{
    struct color_rows rows = {colors, size.x};
    struct pixel_source source = {size.x, size.y, PIXELS_RGBA, .context = &rows,
                                  .fill = fill_from_colors};
    return report_folder_add_image(folder, &source, encoding, name, err);
}

bool report_folder_add_json(struct report_folder *folder, struct bytes json, struct part_name *name,
                            struct error *err)
{
    struct output_file *file = output_file_open_unnamed(folder->parts_path, err);
    if (!file)
        return false;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(JSON_COMPRESSION_LEVEL);
    if (!compressor)
        memory_exhausted();
    size_t room = libdeflate_zlib_compress_bound(compressor, json.count);
    unsigned char *packed = allocate_unset(room, 1);
    size_t size = libdeflate_zlib_compress(compressor, json.items, json.count, packed, room);
    libdeflate_free_compressor(compressor);
    char *digits = base64_encode(packed, size);
    free(packed);
    struct byte_sink script = {0};
    sink_format(&script, "tmrenderData(\"%s\");\n", digits);
    seal_text(&script, SEAL_IN_SCRIPT);
    bool is_written = sink_write(output_file_sink(file), script.held.items, script.held.count, err);
    free(script.held.items);
    free(digits);
    return finish_part(folder, file, is_written, "js", name, err);
}

struct part_job_results {
    struct part_jobs jobs;
    bool is_stored[MAX_SLOTS];
    struct error failures[MAX_SLOTS];
    struct error *err;
};

static void run_job(void *context, struct job job)
{
    struct part_job_results *results = context;
    results->is_stored[job.slot] =
        results->jobs.store(results->jobs.context, job.index, &results->failures[job.slot]);
}

static bool take_result(void *context, struct job job)
{
    struct part_job_results *results = context;
    if (!results->is_stored[job.slot])
        *results->err = results->failures[job.slot];
    return results->is_stored[job.slot];
}

bool part_jobs_run(struct part_jobs jobs, struct error *err)
{
    struct part_job_results results = {.jobs = jobs, .err = err};
    return pipeline_run(
        &(struct pipeline){jobs.count, jobs.threads, &results, run_job, take_result});
}

/* A picture that a user has rendered into the folder is tmrender's too, but is no part. */
static bool is_stale_part(const struct report_folder *folder, const char *name)
{
    return strspn(name, "0123456789abcdef") == HASH_DIGITS && !dictionary_get(folder->added, name);
}

bool report_folder_finish(struct report_folder *folder, struct byte_sink *page, struct error *err)
{
    seal_text(page, SEAL_IN_MARKUP);
    /* The run may have found more inputs since the folder was opened. */
    bool is_done = overwrite_allows(folder->rule, folder->page_path, OVERWRITE_OURS, err) &&
                   output_file_save(folder->page_path, page->held.items, page->held.count, err);
    const char **names = file_list_folder(folder->arena, &disk_files, folder->parts_path);
    for (; is_done && *names; names++) {
        const char *path = path_join(folder->arena, folder->parts_path, *names);
        if (!system_remove_if_left_behind(path) && is_stale_part(folder, *names))
            is_done = overwrite_remove_stale(folder->rule, path, NULL, err);
    }
    return is_done;
}
