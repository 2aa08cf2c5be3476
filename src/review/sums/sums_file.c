#include "review/sums/sums_file.h"

#include "base/dictionary.h"
#include "base/names.h"
#include "files/locate.h"
#include "files/output_file.h"
#include "files/path.h"
#include "platform/threads.h"
#include "review/sums/sums_text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct sums_file {
    const char *path;
    struct dictionary *stored; /* It finds a stored_sum by its name. */
    string_list names;

    struct mutex lock; /* It guards all that follows. */
    struct arena arena;
    struct dictionary *changed; /* It has the names of the lines that are replaced or deleted. */
    LIST(struct sum_line) new_lines;
    bool needs_saving;
};

static bool is_absent(const char *path)
{
    return strcmp(path, "-") != 0 && file_is_absent(&disk_files, path);
}

static bool read_text(struct arena *arena, const char *path, struct sums_text *text,
                      struct error *err)
{
    if (is_absent(path))
        return true;
    struct bytes bytes = {0};
    bool is_sound = file_read_input(&disk_files, path, &bytes, err);
    if (is_sound)
        is_sound = sums_text_parse(arena, path, &bytes, text, err);
    free(bytes.items);
    return is_sound;
}

static void index_line(struct sums_file *file, const struct sum_line *line)
{
    struct stored_sum **stored =
        (struct stored_sum **)dictionary_slot(file->stored, line->name, strlen(line->name));
    if (!*stored) {
        *stored = ARENA_NEW(&file->arena, struct stored_sum);
        (*stored)->sum = line->sum;
        ARENA_APPEND(&file->arena, file->names, line->name);
    } else if (!picture_sums_equal(&(*stored)->sum, &line->sum)) {
        (*stored)->is_disputed = true;
    }
}

struct sums_file *sums_file_read(const char *path, bool to_be_updated, struct error *err)
{
    struct sums_file *file = allocate(1, sizeof *file);
    *file = (struct sums_file){.path = path, .lock = MUTEX_INITIALIZER};
    file->stored = dictionary_new(&file->arena);
    file->changed = dictionary_new(&file->arena);
    struct sums_text text = {0};
    bool is_sound = read_text(&file->arena, path, &text, err);
    if (is_sound && text.has_conflict && !to_be_updated)
        is_sound = FAIL_AS(err, ERROR_SUMS_IN_CONFLICT,
                           "%s: the file has an unresolved merge conflict (<<<<<<<)", path);
    if (!is_sound) {
        sums_file_free(file);
        return NULL;
    }
    file->needs_saving = text.has_conflict || !text.lines.count;
    for (size_t i = 0; i < text.lines.count; i++)
        index_line(file, &text.lines.items[i]);
    return file;
}

void sums_file_free(struct sums_file *file)
{
    if (!file)
        return;
    arena_free(&file->arena);
    free(file);
}

const struct stored_sum *sums_file_find(const struct sums_file *file, const char *name)
{
    struct arena scratch = {0};
    name = name_compose(&scratch, name);
    const struct stored_sum *stored = dictionary_find(file->stored, name, strlen(name));
    arena_free(&scratch);
    return stored;
}

string_list sums_file_names(const struct sums_file *file)
{
    return file->names;
}

void sums_file_change(struct sums_file *file, const char *name, const struct picture_sum *sum)
{
    mutex_lock(&file->lock);
    name = name_compose(&file->arena, name);
    dictionary_add_key(file->changed, name);
    if (sum)
        ARENA_APPEND(&file->arena, file->new_lines, (struct sum_line){*sum, name});
    file->needs_saving = true;
    mutex_unlock(&file->lock);
}

static bool print_changed_text(struct sums_file *file, struct byte_sink *out, struct error *err)
{
    struct sums_text text = {0};
    if (!read_text(&file->arena, file->path, &text, err))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < text.lines.count; i++) {
        struct sum_line line = text.lines.items[i];
        if (!dictionary_find(file->changed, line.name, strlen(line.name)))
            text.lines.items[kept++] = line;
    }
    text.lines.count = kept;
    for (size_t i = 0; i < file->new_lines.count; i++)
        ARENA_APPEND(&file->arena, text.lines, file->new_lines.items[i]);
    sums_text_print(&text, out);
    return true;
}

bool sums_file_save(struct sums_file *file, struct error *err)
{
    if (!file->needs_saving)
        return true;
    struct output_file *output = output_file_open(file->path, err);
    if (!output)
        return false;
    const char *destination = output_file_destination(&file->arena, file->path);
    struct folder_lock lock;
    if (!folder_lock_take(&lock, path_folder(&file->arena, destination))) {
        error_set(err, "%s: cannot lock its folder: %s", file->path, strerror(errno));
        return output_file_finish(output, false, err);
    }
    bool is_whole = print_changed_text(file, output_file_sink(output), err);
    bool saved = output_file_finish(output, is_whole, err);
    folder_lock_release(&lock);
    return saved;
}
