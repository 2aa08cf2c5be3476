#include "webmap/folder_fingerprint.h"

#include "base/text.h"
#include "files/output_file.h"
#include "files/pages/page_seal.h"
#include "files/path.h"
#include "webmap/pages/own_file.h"

#include <stdlib.h>
#include <string.h>

#define LINE_START "<!-- fingerprint "

static void add_door(struct hasher *hasher, const struct door *door)
{
    hasher_add_text(hasher, door->page ? door->page->folder : "");
    if (!door->page)
        return;
    hasher_add_text(hasher, door->name);
    if (door->landmark && door->landmark->id)
        hasher_add_text(hasher, door->landmark->id);
    else if (door->landmark)
        hasher_add(hasher, &door->landmark->place, sizeof door->landmark->place);
}

struct digest folder_sum_site_facts(const struct place_index *place_index,
                                    const struct site_facts *site)
{
    struct hasher *hasher = hasher_new();
    hasher_add_text(hasher, site->title);
    hasher_add_text(hasher, site->viewer_version);
    hasher_add_text(hasher, place_index->folder);
    for (size_t i = 0; i < place_index->markers.count; i++)
        add_door(hasher, &place_index->markers.items[i].door);
    return hasher_finish(hasher);
}

struct folder_sum {
    struct hasher *hasher;
    int64_t file_count;
};

static void add_file(struct folder_sum *sum, const char *path)
{
    struct error ignored;
    struct byte_source *source = file_open(&disk_files, path, &ignored);
    uint64_t checksum = source ? byte_source_checksum(source, 0, 0, INT64_MAX) : 0;
    byte_source_close(source);
    hasher_add(sum->hasher, &checksum, sizeof checksum);
    sum->file_count++;
}

/* Other files are the user's, and other folders may be those of further maps. */
static bool may_be_ours(const char *name)
{
    size_t stem_length = strcspn(name, ".");
    if (stem_length && strspn(name, "0123456789") == stem_length)
        return true;
    return !strcmp(name, LAYERS_NAME) || !strcmp(name, MARKERS_NAME) ||
           text_starts_with(name, THUMBNAIL_STEM ".");
}

static void add_folder(struct folder_sum *sum, const char *folder)
{
    struct arena scratch = {0};
    for (const char **name = file_list_folder(&scratch, &disk_files, folder); *name; name++) {
        const char *path = path_join(&scratch, folder, *name);
        struct file_status status;
        if (!may_be_ours(*name) || !file_get_status(&disk_files, path, KEEP_LINK, &status))
            continue;
        hasher_add_text(sum->hasher, *name);
        if (status.type == FILE_FOLDER)
            add_folder(sum, path);
        else if (status.type == FILE_REGULAR)
            add_file(sum, path);
    }
    hasher_add_text(sum->hasher, "");
    arena_free(&scratch);
}

static const char *format_line(struct arena *arena, const char *folder, const char *fingerprint,
                               struct digest site_facts, int64_t *file_count)
{
    /* The page is the one file that is counted and not summed. */
    struct folder_sum sum = {hasher_new(), 1};
    hasher_add(sum.hasher, &site_facts, sizeof site_facts);
    add_folder(&sum, folder);
    *file_count = sum.file_count;
    struct digest_text text = digest_to_text(hasher_finish(sum.hasher));
    return arena_format(arena, LINE_START "%s %s -->\n", fingerprint, text.digits);
}

/* Where the line starts that ends just before `end`. */
static size_t start_of_line(const struct bytes *page, size_t end)
{
    size_t start = end ? end - 1 : 0;
    while (start && page->items[start - 1] != '\n')
        start--;
    return start;
}

/* Takes the seal off a sealed page, and then any line with a fingerprint. Returns that line, which
 * is still in the page's memory, or NULL. */
static const char *strip_ending(struct bytes *page)
{
    page->count = start_of_line(page, page->count);
    page->items[page->count] = 0;
    size_t start = start_of_line(page, page->count);
    const char *line = (const char *)page->items + start;
    if (!text_starts_with(line, LINE_START))
        return NULL;
    page->count = start;
    return line;
}

bool folder_write_fingerprint(const char *folder, const char *fingerprint, struct digest site_facts,
                              struct error *err)
{
    struct arena scratch = {0};
    const char *path = path_join(&scratch, folder, PAGE_NAME);
    struct byte_sink page = {.held = page_read(path)};
    bool done = true;
    if (page_is_sealed(&page.held)) {
        int64_t file_count;
        strip_ending(&page.held);
        if (fingerprint)
            sink_text(&page, format_line(&scratch, folder, fingerprint, site_facts, &file_count));
        page_seal(&page);
        done = output_file_save(path, page.held.items, page.held.count, err);
    }
    free(page.held.items);
    arena_free(&scratch);
    return done;
}

bool folder_read_fingerprint(const char *folder, struct digest site_facts, char *fingerprint,
                             int64_t *file_count)
{
    struct arena scratch = {0};
    struct bytes page = page_read(path_join(&scratch, folder, PAGE_NAME));
    const char *line = page_is_sealed(&page) ? strip_ending(&page) : NULL;
    bool holds = line && strlen(line) > strlen(LINE_START) + IMAGE_FINGERPRINT_LENGTH;
    if (holds) {
        memcpy(fingerprint, line + strlen(LINE_START), IMAGE_FINGERPRINT_LENGTH);
        fingerprint[IMAGE_FINGERPRINT_LENGTH] = 0;
        holds = !strcmp(line, format_line(&scratch, folder, fingerprint, site_facts, file_count));
    }
    free(page.items);
    arena_free(&scratch);
    return holds;
}
