#include "webmap/pages/own_file.h"

#include "files/output_file.h"
#include "files/pages/page_seal.h"
#include "files/path.h"
#include "webmap/pages/old_page.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const struct seal_frame comment_frame = {"/* ", " */"};
/* JSON has no comments, so the seal is the last member of the object. */
static const struct seal_frame member_frame = {",\"generator\":\"", "\"}"};

static bool has_extension(const char *path, const char *extension)
{
    return !strcmp(path_extension(path), extension);
}

static void seal(const char *path, struct byte_sink *content)
{
    if (has_extension(path, "html")) {
        page_seal(content);
    } else if (has_extension(path, "geojson")) {
        content->held.count -= strlen("}\n");
        page_seal_in(content, member_frame);
    } else {
        page_seal_in(content, comment_frame);
    }
}

static bool is_intact(const char *path)
{
    struct bytes text = page_read(path);
    bool intact;
    if (has_extension(path, "html"))
        intact = old_page_is_intact(&text);
    else
        intact =
            page_is_sealed_in(&text, has_extension(path, "geojson") ? member_frame : comment_frame);
    free(text.items);
    return intact;
}

static enum authorship judge(const void *path, const char *destination)
{
    (void)destination;
    return is_intact(path) ? AUTHORSHIP_OURS : AUTHORSHIP_FOREIGN;
}

/* A site may lie in the folder that is searched. The search then reads our scripts, since maps can
 * have that extension, and the overwrite rule takes them for inputs. */
static bool is_own_script(const char *path)
{
    return has_extension(path, "js") && is_intact(path);
}

bool own_file_check(const struct output_context *output, const char *path, struct error *err)
{
    if (is_own_script(path))
        return true;
    return overwrite_allows_kind(output->overwrite_rule, path, (struct output_kind){judge, path},
                                 err);
}

static bool remove_file(const char *path, struct error *err)
{
    bool removed = system_remove_file(path);
    if (!removed && errno != ENOENT)
        return FAIL(err, "%s: cannot remove this old file: %s", path, strerror(errno));
    return true;
}

static bool file_holds(const char *path, const struct bytes *text)
{
    char *old = allocate_unset(text->count + 1, 1);
    ptrdiff_t size = file_read_start(&disk_files, path, old, text->count + 1);
    bool holds = size == (ptrdiff_t)text->count && !memcmp(old, text->items, text->count);
    free(old);
    return holds;
}

bool output_save(const struct output_context *output, const char *path, const struct bytes *text,
                 struct error *err)
{
    struct file_status status;
    bool exists = file_get_status(&disk_files, path, KEEP_LINK, &status);
    if (exists && status.type == FILE_REGULAR && file_holds(path, text)) {
        tally_kept(output->tally, 1);
        return true;
    }
    if (exists && status.type == FILE_LINK && !remove_file(path, err))
        return false;
    if (!output_file_save(path, text->items, text->count, err))
        return false;
    tally_written(output->tally, (int64_t)text->count);
    return true;
}

bool own_file_save(const struct output_context *output, const char *path, struct byte_sink *content,
                   struct error *err)
{
    seal(path, content);
    bool saved = output_save(output, path, &content->held, err);
    free(content->held.items);
    return saved;
}

bool output_remove(const struct output_context *output, const char *path, struct error *err)
{
    struct error refusal;
    if (!overwrite_allows_name(output->overwrite_rule, path, &refusal))
        return true;
    return remove_file(path, err);
}

bool own_file_remove(const struct output_context *output, const char *path, struct error *err)
{
    if (is_own_script(path))
        return remove_file(path, err);
    return is_intact(path) ? output_remove(output, path, err) : true;
}
