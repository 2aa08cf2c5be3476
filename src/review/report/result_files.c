#include "review/report/result_files.h"

#include "base/dictionary.h"
#include "codec/mark.h"
#include "files/output_file.h"
#include "files/path.h"
#include "platform/file_system.h"
#include "review/pixels/diff_picture.h"
#include "review/report/check_report.h"
#include "review/report/junit.h"

#include <errno.h>
#include <string.h>

#define PAGE "index.html"
#define NOTE CHECK_REPORT_IMAGES "/README.txt"

static const char page_signature[] = "<meta name=\"generator\" content=\"" CHECK_REPORT_SIGNATURE;
static const char note[] = "These images belong to a " CHECK_REPORT_SIGNATURE ", ../" PAGE ".\n"
                           "The next report in this place replaces or removes them.\n";

static const char *in_report(struct arena *arena, const struct result_files *files,
                             const char *name)
{
    return path_join(arena, files->report_folder, name);
}

static bool may_write(const struct result_files *files, const char *path, const char *signature,
                      struct error *err)
{
    if (files->is_golden(files->context, path))
        return FAIL(err, "%s: refusing to overwrite a golden", path);
    if (signature)
        return overwrite_allows_side_file(files->overwrite_rule, path, signature, err);
    return overwrite_allows_image(files->overwrite_rule, path, err);
}

static bool claim_report_folder(struct arena *arena, const struct result_files *files,
                                struct error *err)
{
    const char *images = in_report(arena, files, CHECK_REPORT_IMAGES);
    const char *note_path = in_report(arena, files, NOTE);
    if (!may_write(files, in_report(arena, files, PAGE), page_signature, err) ||
        !may_write(files, note_path, CHECK_REPORT_SIGNATURE, err))
        return false;
    if (file_size(&disk_files, note_path))
        return true;
    for (const char **name = file_list_folder(arena, &disk_files, images); *name; name++)
        if (check_report_names_image(*name))
            return FAIL(err, "%s/%s: refusing to replace a file that tmrender did not write",
                        images, *name);
    return output_file_save(note_path, note, strlen(note), err);
}

static bool may_write_junit(struct arena *arena, const struct result_files *files,
                            struct error *err)
{
    if (!may_write(files, files->junit, JUNIT_SIGNATURE, err))
        return false;
    if (!files->report_folder)
        return true;
    const char *page = output_file_place(arena, in_report(arena, files, PAGE));
    if (!strcmp(output_file_place(arena, files->junit), page))
        return FAIL(err, "%s: %s and %s would both be written here", files->junit,
                    setting_name(SETTING_JUNIT), setting_name(SETTING_REPORT));
    return true;
}

bool result_files_prepare(const struct result_files *files, struct error *err)
{
    struct arena scratch = {0};
    bool ready = !files->junit || may_write_junit(&scratch, files, err);
    if (ready && files->report_folder)
        ready = claim_report_folder(&scratch, files, err);
    arena_free(&scratch);
    return ready;
}

static const char *image_path(struct arena *arena, const struct result_files *files,
                              const char *name)
{
    return path_join(arena, in_report(arena, files, CHECK_REPORT_IMAGES), name);
}

bool result_files_add_images(const struct result_files *files, const struct verdicts *verdicts,
                             size_t index, struct comparison comparison,
                             const cluster_list *clusters, struct error *err)
{
    if (!files->report_folder)
        return true;
    struct encode_options encoding = files->encoding;
    encoding.format = FORMAT_PNG;
    struct arena scratch = {0};
    bool written = true;
    for (enum report_image image = IMAGE_ACTUAL; written && image < REPORT_IMAGE_COUNT; image++) {
        if (!check_report_shows(&verdicts->items[index], image))
            continue;
        const char *path =
            image_path(&scratch, files, check_report_image_name(&scratch, verdicts, index, image));
        struct row_source *row_source =
            image == IMAGE_GOLDEN ? comparison.before : comparison.after;
        if (!may_write(files, path, NULL, err))
            written = false;
        else if (image == IMAGE_DIFF)
            written = write_diff_picture(comparison, clusters, &encoding, path, err);
        else
            written = write_row_source(row_source, &encoding, path, err);
    }
    arena_free(&scratch);
    return written;
}

static bool remove_stale_images(struct arena *arena, const struct result_files *files,
                                const struct verdicts *verdicts, struct error *err)
{
    struct dictionary *shown = dictionary_new(arena);
    for (size_t i = 0; i < verdicts->count; i++) {
        for (enum report_image image = IMAGE_ACTUAL; image < REPORT_IMAGE_COUNT; image++) {
            if (check_report_shows(&verdicts->items[i], image)) {
                char *name = check_report_image_name(arena, verdicts, i, image);
                *dictionary_slot(shown, name, strlen(name)) = name;
            }
        }
    }
    const char **names =
        file_list_folder(arena, &disk_files, in_report(arena, files, CHECK_REPORT_IMAGES));
    for (; *names; names++) {
        const char *path = image_path(arena, files, *names);
        struct error spared;
        bool is_stale =
            check_report_names_image(*names) && !dictionary_find(shown, *names, strlen(*names));
        if (!is_stale || !may_write(files, path, NULL, &spared))
            continue;
        if (!system_remove_file(path) && errno != ENOENT)
            return FAIL(err, "%s: cannot remove it: %s", path, strerror(errno));
    }
    return true;
}

static bool save_printed(void (*print)(const struct verdicts *, struct byte_sink *),
                         const struct verdicts *verdicts, const char *path, struct error *err)
{
    struct output_file *file = output_file_open(path, err);
    if (!file)
        return false;
    print(verdicts, output_file_sink(file));
    return output_file_finish(file, true, err);
}

bool result_files_finish(const struct result_files *files, const struct verdicts *verdicts,
                         struct error *err)
{
    if (files->junit && !save_printed(junit_print, verdicts, files->junit, err))
        return false;
    if (!files->report_folder)
        return true;
    struct arena scratch = {0};
    bool done = save_printed(check_report_print, verdicts, in_report(&scratch, files, PAGE), err);
    if (done)
        done = remove_stale_images(&scratch, files, verdicts, err);
    arena_free(&scratch);
    return done;
}
