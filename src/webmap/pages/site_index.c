#include "webmap/pages/site_index.h"

#include "files/output_file.h"
#include "files/path.h"
#include "webmap/pages/page_template.h"

/* The page is last, so that it never names a file that is yet to come. */
enum top_file { SCRIPT, STYLE, SEARCH, PAGE, TOP_FILE_COUNT };

static const char *const names[TOP_FILE_COUNT] = {SCRIPT_NAME, STYLE_NAME, SEARCH_NAME, PAGE_NAME};

static void write_index_data(struct json_writer *json, const void *context)
{
    const struct site_index *index = context;
    json_begin_object(json, NULL);
    json_string(json, "title", index->facts->title);
    json_string(json, "extension", piece_extension(index->thumbnail_format));
    json_begin_array(json, "maps");
    for (size_t i = 0; i < index->maps->count; i++) {
        const struct place_index *map = index->maps->items[i];
        json_begin_object(json, NULL);
        json_string(json, "folder", map->folder);
        json_string(json, "name", path_name(map->folder));
        json_integer(json, "markers", (int64_t)map->markers.count);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_searched_map(struct json_writer *json, const struct place_index *map)
{
    json_begin_object(json, NULL);
    json_string(json, "folder", map->folder);
    json_string(json, "name", path_name(map->folder));
    json_begin_array(json, "markers");
    for (size_t i = 0; i < map->markers.count; i++) {
        const struct landmark *marker = &map->markers.items[i];
        json_strings(json, NULL, (const char *[]){marker->id, marker->name, marker->class_name}, 3);
    }
    json_end_array(json);
    json_end_object(json);
}

/* It is a script, since a page that is opened from a folder may not fetch data. */
static void write_search(struct byte_sink *out, const place_index_list *maps)
{
    sink_text(out, "window.tmrenderSearch = ");
    struct json_writer *json = json_writer_new(out, false);
    json_begin_array(json, NULL);
    for (size_t i = 0; i < maps->count; i++)
        write_searched_map(json, maps->items[i]);
    json_end_array(json);
    json_writer_free(json);
}

static void write_top_file(struct byte_sink *out, enum top_file file,
                           const struct site_index *index)
{
    if (file == SCRIPT)
        viewer_write_script(out);
    else if (file == STYLE)
        viewer_write_style(out);
    else if (file == SEARCH)
        write_search(out, index->maps);
    else
        page_template_write(out, &(struct page_template){.is_index = true,
                                                         .title = index->facts->title,
                                                         .folder = "",
                                                         .version = index->facts->viewer_version,
                                                         .write_data = write_index_data,
                                                         .context = index});
}

bool site_index_check(const struct output_context *output, const char *top, struct error *err)
{
    struct arena scratch = {0};
    bool allowed = true;
    for (enum top_file file = 0; allowed && file < TOP_FILE_COUNT; file++)
        allowed = overwrite_allows(output->overwrite_rule, path_join(&scratch, top, names[file]),
                                   OVERWRITE_OURS, err);
    arena_free(&scratch);
    return allowed;
}

bool site_index_write(const struct output_context *output, const char *top,
                      const struct site_index *index, struct error *err)
{
    struct arena scratch = {0};
    /* Only its name counts, so one that the user made serves as well. */
    const char *no_jekyll = path_join(&scratch, top, NO_JEKYLL_NAME);
    struct file_status status;
    bool done = file_get_status(&disk_files, no_jekyll, KEEP_LINK, &status) ||
                output_file_save(no_jekyll, "", 0, err);
    for (enum top_file file = 0; done && file < TOP_FILE_COUNT; file++) {
        struct byte_sink text = {0};
        write_top_file(&text, file, index);
        done = output_save_text(output, path_join(&scratch, top, names[file]), &text,
                                file == PAGE ? SEAL_IN_MARKUP : SEAL_IN_SCRIPT, err);
    }
    arena_free(&scratch);
    return done;
}

bool site_index_remove_shared(const struct output_context *output, const char *top,
                              struct error *err)
{
    struct arena scratch = {0};
    const struct overwrite_rule *rule = output->overwrite_rule;
    bool done = overwrite_remove_stale(rule, path_join(&scratch, top, NO_JEKYLL_NAME), NULL, err);
    for (enum top_file file = 0; done && file < PAGE; file++)
        done = overwrite_remove_stale(rule, path_join(&scratch, top, names[file]), output->warnings,
                                      err);
    arena_free(&scratch);
    return done;
}
