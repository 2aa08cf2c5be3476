#include "review/report/report_folder.h"

#include "base/dictionary.h"
#include "base/digest.h"
#include "base/names.h"
#include "codec/mark.h"
#include "files/output_file.h"
#include "files/pages/page_seal.h"
#include "files/path.h"
#include "platform/threads.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The reports of every release carry this, whichever command wrote them. */
#define SIGNATURE "tmrender check report"
/* Of all but the data, in every page of release 0.1.0, which has no seal. */
#define CHECKSUM_OF_0_1_0 UINT64_C(0x939a7a9e8a4daf2d)

enum { HASH_DIGITS = 16, BYTES_AT_ONCE = 256 * 1024 };

static const char note[] = "These images belong to a " SIGNATURE ", ../" REPORT_PAGE ".\n"
                           "The next report in this place replaces or removes them.\n";

struct report_folder {
    const struct overwrite_rule *rule;
    const char *page_path, *parts_path;
    struct mutex lock; /* It guards all that follows. */
    struct arena arena;
    struct dictionary *added; /* It has the names of this report's parts. */
};

static bool is_page_of_0_1_0(const struct bytes *page)
{
    static const struct page_gap data = {"application/json\">", "</script>"};
    uint64_t data_checksum;
    return page_checksum_without_gaps(page, &data, 1, &data_checksum) == CHECKSUM_OF_0_1_0;
}

static bool is_signed(const struct bytes *page)
{
    return strstr((const char *)page->items, "<meta name=\"generator\" content=\"" SIGNATURE);
}

/* `context` points to a flag that is set if the page is a report that someone has edited. */
static enum authorship judge_page(const void *context, const char *path)
{
    bool *const *is_edited = context;
    struct bytes page = page_read(path);
    bool is_report = is_signed(&page);
    bool is_intact = page_is_sealed(&page) || is_page_of_0_1_0(&page);
    free(page.items);
    **is_edited = is_report && !is_intact;
    return is_report && is_intact ? AUTHORSHIP_OURS : AUTHORSHIP_FOREIGN;
}

static bool may_replace_page(const struct report_folder *folder, struct error *err)
{
    bool is_edited = false, *flag = &is_edited;
    struct output_kind kind = {judge_page, (const void *)&flag};
    if (overwrite_allows_kind(folder->rule, folder->page_path, kind, err))
        return true;
    if (is_edited)
        error_set(err, "%s: refusing to replace a report that has been edited; move or delete it",
                  folder->page_path);
    return false;
}

static bool write_note(struct report_folder *folder, struct error *err)
{
    const char *path = path_join(&folder->arena, folder->parts_path, "README.txt");
    if (!overwrite_allows_side_file(folder->rule, path, SIGNATURE, err))
        return false;
    if (file_size(&disk_files, path))
        return true;
    return output_file_save(path, note, strlen(note), err);
}

struct report_folder *report_folder_open(const char *path, const struct overwrite_rule *rule,
                                         struct error *err)
{
    struct report_folder *folder = allocate(1, sizeof *folder);
    *folder = (struct report_folder){.rule = rule, .lock = MUTEX_INITIALIZER};
    folder->page_path = path_join(&folder->arena, path, REPORT_PAGE);
    folder->parts_path = path_join(&folder->arena, path, REPORT_PARTS);
    folder->added = dictionary_new(&folder->arena);
    bool is_ready = may_replace_page(folder, err);
    if (is_ready)
        is_ready = write_note(folder, err);
    if (is_ready)
        return folder;
    report_folder_free(folder);
    return NULL;
}

void report_folder_free(struct report_folder *folder)
{
    if (!folder)
        return;
    arena_free(&folder->arena);
    free(folder);
}

const char *report_folder_parts_path(const struct report_folder *folder)
{
    return folder->parts_path;
}

static struct part_name name_part(struct digest digest, const char *extension)
{
    struct part_name name;
    snprintf(name.text, sizeof name.text, "%.*s.%.4s", HASH_DIGITS, digest_to_text(digest).digits,
             extension);
    return name;
}

static bool hash_source(struct byte_source *source, struct digest *digest)
{
    struct hasher *hasher = hasher_new();
    struct bytes bytes = {0};
    struct error ignored;
    bool is_sound = true, has_ended = false;
    while (is_sound && !has_ended) {
        bytes.count = 0;
        is_sound = byte_source_read(source, BYTES_AT_ONCE, &bytes, &has_ended, &ignored);
        hasher_add(hasher, bytes.items, bytes.count);
    }
    free(bytes.items);
    *digest = hasher_finish(hasher);
    return is_sound;
}

static bool is_intact_part(const char *path)
{
    static const char *const extensions[] = {"png", "webp", "js", NULL};
    const char *name = path_name(path), *extension = path_extension(path);
    if (strspn(name, "0123456789abcdef") != HASH_DIGITS)
        return false;
    if (name_find(extensions, extension) < 0)
        return false;
    struct error ignored;
    struct byte_source *source = file_open(&disk_files, path, &ignored);
    if (!source)
        return false;
    struct digest digest;
    bool is_read = hash_source(source, &digest);
    byte_source_close(source);
    return is_read && !strcmp(name_part(digest, extension).text, name);
}

struct hashing_sink {
    struct hasher *hasher;
    struct byte_sink *out;
};

static bool hash_and_write(void *context, const void *data, size_t size)
{
    const struct hashing_sink *hashing = context;
    struct error described_by_errno;
    hasher_add(hashing->hasher, data, size);
    bool written = sink_write(hashing->out, data, size, &described_by_errno);
    errno = hashing->out->failure;
    return written;
}

static bool write_part(struct part_source source, struct byte_sink *out, struct part_name *name,
                       struct error *err)
{
    struct hashing_sink hashing = {hasher_new(), out};
    struct byte_sink sink = {.drain = hash_and_write, .context = &hashing, .name = out->name};
    bool written = source.write(source.context, &sink, err);
    if (written)
        written = sink_flush(&sink, err);
    free(sink.held.items);
    *name = name_part(hasher_finish(hashing.hasher), source.extension);
    return written;
}

static bool put_part_in_place(struct output_file *file, const char *path, struct error *err)
{
    struct file_status status;
    if (!file_get_status(&disk_files, path, KEEP_LINK, &status)) {
        output_file_rename(file, path);
        return output_file_finish(file, true, err);
    }
    output_file_finish(file, false, err);
    return is_intact_part(path) ||
           FAIL(err, "%s: refusing to replace a file that tmrender did not write", path);
}

bool report_folder_add_part(struct report_folder *folder, struct part_source source,
                            struct part_name *name, struct error *err)
{
    struct output_file *file = output_file_open_unnamed(folder->parts_path, err);
    if (!file)
        return false;
    if (!write_part(source, output_file_sink(file), name, err))
        return output_file_finish(file, false, err);
    struct arena scratch = {0};
    bool placed = put_part_in_place(file, path_join(&scratch, folder->parts_path, name->text), err);
    arena_free(&scratch);
    mutex_lock(&folder->lock);
    dictionary_add_key(folder->added, name->text);
    mutex_unlock(&folder->lock);
    return placed;
}

/* Release 0.1.0 named images after their goldens, so only its page can tell which are its own. */
static bool is_image_of_0_1_0(struct arena *arena, const struct report_folder *folder,
                              const struct bytes *old_page, const char *path)
{
    const char *link = arena_format(arena, "\"" REPORT_PARTS "/%s\"", path_name(path));
    struct error refusal;
    return strstr((const char *)old_page->items, link) &&
           overwrite_allows_image(folder->rule, path, &refusal);
}

static bool is_stale(struct arena *arena, const struct report_folder *folder,
                     const struct bytes *old_page, const char *path)
{
    const char *name = path_name(path);
    struct error refusal;
    if (dictionary_find(folder->added, name, strlen(name)))
        return false;
    if (!file_has_type(&disk_files, path, KEEP_LINK, FILE_REGULAR))
        return false;
    if (is_intact_part(path))
        return overwrite_spares_inputs(folder->rule, path, &refusal);
    return is_image_of_0_1_0(arena, folder, old_page, path);
}

static bool remove_stale_parts(struct report_folder *folder, const struct bytes *old_page,
                               struct error *err)
{
    struct arena *arena = &folder->arena;
    const char **names = file_list_folder(arena, &disk_files, folder->parts_path);
    for (; *names; names++) {
        const char *path = path_join(arena, folder->parts_path, *names);
        if (!is_stale(arena, folder, old_page, path))
            continue;
        if (!system_remove_file(path) && errno != ENOENT)
            return FAIL(err, "%s: cannot remove it: %s", path, strerror(errno));
    }
    return true;
}

bool report_folder_finish(struct report_folder *folder, struct byte_sink *page, struct error *err)
{
    /* The run may have found more inputs since the folder was opened. */
    if (!may_replace_page(folder, err))
        return false;
    struct bytes old_page = page_read(folder->page_path);
    page_seal(page);
    bool done = output_file_save(folder->page_path, page->held.items, page->held.count, err);
    if (done)
        done = remove_stale_parts(folder, &old_page, err);
    free(old_page.items);
    return done;
}
