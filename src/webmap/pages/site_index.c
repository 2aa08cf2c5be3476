#include "webmap/pages/site_index.h"

#include "files/output_file.h"
#include "files/path.h"
#include "webmap/pages/page_template.h"

#include <stdlib.h>
#include <string.h>

struct listing {
    const struct site_index *index;
    struct arena arena;
    LIST(struct place_index) maps; /* These are copies, sorted by folder. */
};

static void write_map_name(struct json_writer *json, const struct place_index *map)
{
    json_string(json, "folder", map->folder);
    json_string(json, "name", path_name(map->folder));
}

static void write_page(struct byte_sink *out, struct listing *listing)
{
    const struct site_index *index = listing->index;
    struct page_template template = {.is_index = true,
                                     .title = index->facts->title,
                                     .folder = "",
                                     .version = index->facts->viewer_version};
    const char *thumbnail = arena_format(&listing->arena, THUMBNAIL_STEM ".%s",
                                         piece_extension(index->thumbnail_format));
    struct json_writer *json = page_template_begin(out, &template);
    json_begin_object(json, NULL);
    json_string(json, "title", index->facts->title);
    json_string(json, "thumbnail", thumbnail);
    json_begin_array(json, "maps");
    for (size_t i = 0; i < listing->maps.count; i++) {
        json_begin_object(json, NULL);
        write_map_name(json, &listing->maps.items[i]);
        json_integer(json, "markers", (int64_t)listing->maps.items[i].markers.count);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    page_template_end(out, &template, json);
}

/* Numbers the classes in the order in which they come. */
struct class_table {
    struct arena *arena;
    struct dictionary *numbers;
    string_list names;
};

static int64_t class_number(struct class_table *classes, const char *name)
{
    int64_t **number = (int64_t **)dictionary_slot(classes->numbers, name, strlen(name));
    if (!*number) {
        *number = ARENA_NEW(classes->arena, int64_t);
        **number = (int64_t)classes->names.count;
        ARENA_APPEND(classes->arena, classes->names, name);
    }
    return **number;
}

static void write_searched_map(struct json_writer *json, const struct place_index *map,
                               struct class_table *classes)
{
    json_begin_object(json, NULL);
    write_map_name(json, map);
    json_begin_array(json, "markers");
    for (size_t i = 0; i < map->markers.count; i++) {
        const struct landmark *marker = &map->markers.items[i];
        json_begin_array(json, NULL);
        json_string(json, NULL, marker->id);
        json_string(json, NULL, marker->name);
        json_integer(json, NULL, class_number(classes, marker->class_name));
        json_end_array(json);
    }
    json_end_array(json);
    json_end_object(json);
}

/* It is a script, since a page that is opened from a folder may not fetch data. */
static void write_search(struct byte_sink *out, struct listing *listing)
{
    struct class_table classes = {.arena = &listing->arena,
                                  .numbers = dictionary_new(&listing->arena)};
    sink_text(out, "window.tmrenderSearch = ");
    struct json_writer *json = json_writer_new(out, false);
    json_begin_object(json, NULL);
    json_begin_array(json, "maps");
    for (size_t i = 0; i < listing->maps.count; i++)
        write_searched_map(json, &listing->maps.items[i], &classes);
    json_end_array(json);
    json_strings(json, "classes", classes.names.items, classes.names.count);
    json_end_object(json);
    json_writer_free(json);
}

static void write_script(struct byte_sink *out, struct listing *listing)
{
    (void)listing;
    viewer_write_script(out);
}

static void write_style(struct byte_sink *out, struct listing *listing)
{
    (void)listing;
    viewer_write_style(out);
}

/* The page is last, so that it never names a file that is yet to come. */
static const struct {
    const char *name;
    enum seal_syntax syntax;
    void (*write)(struct byte_sink *out, struct listing *listing);
} files[] = {
    {SCRIPT_NAME, SEAL_IN_SCRIPT, write_script},
    {STYLE_NAME, SEAL_IN_SCRIPT, write_style},
    {SEARCH_NAME, SEAL_IN_SCRIPT, write_search},
    {PAGE_NAME, SEAL_IN_MARKUP, write_page},
};

bool site_index_check(const struct output_context *output, const char *path, struct error *err)
{
    struct arena scratch = {0};
    bool allowed = true;
    for (size_t i = 0; allowed && i < COUNT_OF(files); i++) {
        const char *file = path_join(&scratch, path, files[i].name);
        allowed = overwrite_allows(output->overwrite_rule, file, OVERWRITE_OURS, err);
    }
    arena_free(&scratch);
    return allowed;
}

static int compare_folders(const void *left, const void *right)
{
    const struct place_index *a = left, *b = right;
    return strcmp(a->folder, b->folder);
}

bool site_index_write(const struct output_context *output, const struct site_index *index,
                      struct error *err)
{
    struct listing listing = {.index = index};
    for (size_t i = 0; i < index->maps->count; i++)
        if (index->maps->items[i]->has_page)
            LIST_APPEND(listing.maps, *index->maps->items[i]);
    if (listing.maps.count)
        qsort(listing.maps.items, listing.maps.count, sizeof *listing.maps.items, compare_folders);
    /* Only its name counts, so one that the user made serves as well. */
    const char *no_jekyll = path_join(&listing.arena, index->path, NO_JEKYLL_NAME);
    struct file_status status;
    bool written = file_get_status(&disk_files, no_jekyll, KEEP_LINK, &status) ||
                   output_file_save(no_jekyll, "", 0, err);
    for (size_t i = 0; written && i < COUNT_OF(files); i++) {
        struct byte_sink content = {0};
        files[i].write(&content, &listing);
        written = output_save_text(output, path_join(&listing.arena, index->path, files[i].name),
                                   &content, files[i].syntax, err);
    }
    free(listing.maps.items);
    arena_free(&listing.arena);
    return written;
}

bool site_index_remove_shared(const struct output_context *output, const char *path,
                              struct error *err)
{
    struct arena scratch = {0};
    const struct overwrite_rule *rule = output->overwrite_rule;
    bool done = overwrite_remove_stale(rule, path_join(&scratch, path, NO_JEKYLL_NAME), NULL, err);
    for (size_t i = 0; done && i < COUNT_OF(files) - 1; i++)
        done = overwrite_remove_stale(rule, path_join(&scratch, path, files[i].name),
                                      output->warnings, err);
    arena_free(&scratch);
    return done;
}
