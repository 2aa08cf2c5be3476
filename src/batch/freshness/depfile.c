#include "batch/freshness/depfile.h"

#include "assets/text/catalog.h"
#include "base/dictionary.h"
#include "base/text.h"
#include "batch/freshness/make_rules.h"
#include "batch/planned_input.h"
#include "files/locate.h"
#include "files/output_file.h"
#include "files/path.h"
#include "load/file_kind.h"
#include "platform/threads.h"

#include <stdlib.h>
#include <string.h>

struct observed_output {
    struct depfile *depfile;
    const char *pattern_folder; /* It is NULL unless its world looks for maps there. */
    string_list fonts; /* They are the files that were read, and their folder if it was searched. */
};

struct depfile {
    const struct session_options *session;
    const planned_input_list *inputs;
    const output_list *outputs;
    const char *path;
    struct mutex lock; /* It guards the arena while outputs are drawn. */
    struct arena arena;
    struct observed_output *observed; /* There is one for each output. */

    struct dictionary *located; /* It maps a source's name to its file, or to `missing`. */
    string_list font_folders;   /* They are listed when first needed. */
    LIST(struct make_rule) rules;
};

static const char missing[] = "";

/* A depfile can have no seal, since Ninja reads no comments. Ours has bare rules for images. */
static bool is_our_depfile(const struct plan *plan, const char *path)
{
    struct arena scratch = {0};
    struct bytes text = {0};
    struct error ignored;
    file_read_whole(&disk_files, path, &text, &ignored);
    const char *target = make_rules_first_target(&scratch, bytes_into_string(&scratch, &text));
    bool is_ours = target && (has_image_extension(target) || plan_claims(plan, target) ||
                              file_looks_like_image(&disk_files, target));
    arena_free(&scratch);
    return is_ours;
}

static bool check_path(const struct plan *plan, const char *path, struct error *err)
{
    if (output_file_is_stream(plan->target.text))
        return FAIL(err, "%s needs %s to name a file, which its rules can be for",
                    setting_name(SETTING_DEPFILE), setting_name(SETTING_OUTPUT));
    if (plan_claims(plan, path))
        return FAIL(err, "%s: the depfile and an image would be the same file", path);
    if (is_our_depfile(plan, path))
        return overwrite_allows_name(plan->overwrite_rule, path, err);
    return overwrite_allows(plan->overwrite_rule, path, OVERWRITE_OURS, err);
}

struct depfile *depfile_new(const struct plan *plan, const char *path, struct error *err)
{
    if (!check_path(plan, path, err))
        return NULL;
    struct depfile *depfile = allocate(1, sizeof *depfile);
    *depfile = (struct depfile){.session = &plan->request.session,
                                .inputs = &plan->inputs,
                                .outputs = &plan->outputs,
                                .path = path,
                                .lock = MUTEX_INITIALIZER};
    depfile->observed =
        arena_allocate(&depfile->arena, depfile->outputs->count, sizeof *depfile->observed);
    depfile->located = dictionary_new(&depfile->arena);
    return depfile;
}

void depfile_free(struct depfile *depfile)
{
    if (!depfile)
        return;
    arena_free(&depfile->arena);
    free(depfile);
}

static void note_font(void *context, const char *path)
{
    struct observed_output *output = context;
    struct depfile *depfile = output->depfile;
    if (!path)
        return;
    mutex_lock(&depfile->lock);
    ARENA_APPEND(&depfile->arena, output->fonts, arena_string(&depfile->arena, path));
    mutex_unlock(&depfile->lock);
}

struct path_observer depfile_observe(struct depfile *depfile, const struct output_job *output,
                                     const struct scene_request *request)
{
    struct observed_output *observed = &depfile->observed[output->number];
    const char *folder = loader_pattern_folder(request->session->loader);
    mutex_lock(&depfile->lock);
    observed->depfile = depfile;
    observed->pattern_folder = folder ? arena_string(&depfile->arena, folder) : NULL;
    mutex_unlock(&depfile->lock);
    return (struct path_observer){note_font, observed};
}

/* A folder's time tells that a file has arrived, to make and Ninja alike, even if the file itself
 * is old. An image that is written to such a folder is therefore never up to date. */
static void await_files(struct depfile *depfile, struct make_rule *rule, const char *folder)
{
    if (file_exists(&disk_files, folder))
        ARENA_APPEND(&depfile->arena, rule->prerequisites, path_join(&depfile->arena, folder, "."));
}

/* The last folder on the way to `path` that exists. */
static const char *nearest_folder(struct arena *arena, const char *path)
{
    char *folder = arena_string(arena, path);
    for (char *slash = strrchr(folder, '/'); slash; slash = strrchr(folder, '/')) {
        slash[1] = 0;
        if (file_is_folder(&disk_files, folder))
            return folder;
        *slash = 0;
    }
    return ".";
}

/* Returns NULL if there is no file that could be read. */
static const char *locate(struct depfile *depfile, const char *source)
{
    const char **known = (const char **)dictionary_slot(depfile->located, source, strlen(source));
    if (!*known) {
        const char *found = file_locate_readable(&depfile->arena, depfile->session->files, source);
        *known = found ? arena_string(&depfile->arena, found) : missing;
    }
    return *known == missing ? NULL : *known;
}

/* Awaits a source that is missing, or that lacks its extension and so may come to mean another
 * file. */
static void await_source(struct depfile *depfile, struct make_rule *rule, const char *source)
{
    struct arena *arena = &depfile->arena;
    const char *found = locate(depfile, source);
    if (found) {
        if (implied_extension_index(source, found))
            await_files(depfile, rule, path_folder(arena, found));
        return;
    }
    const char *path = output_file_destination(arena, path_with_slashes(arena, source));
    struct error ignored;
    if (file_is_allowed(depfile->session->files, path, &ignored) && !file_exists(&disk_files, path))
        await_files(depfile, rule, nearest_folder(arena, path));
}

static void add_if_present(struct depfile *depfile, struct make_rule *rule, const char *source)
{
    const char *found = locate(depfile, source);
    if (found)
        ARENA_APPEND(&depfile->arena, rule->prerequisites, found);
}

/* Starts a rule for the outputs from `first` up to `end`. */
static struct make_rule start_rule(struct depfile *depfile, size_t first, size_t end)
{
    struct make_rule rule = {0};
    for (size_t i = first; i < end; i++)
        if (depfile->outputs->items[i].path)
            ARENA_APPEND(&depfile->arena, rule.targets, depfile->outputs->items[i].path);
    return rule;
}

static void add_fonts(struct depfile *depfile, struct make_rule *rule, size_t first, size_t end)
{
    const char *folder = depfile->session->scene.font_folder;
    bool searched_folder = false;
    for (size_t i = first; i < end; i++) {
        const string_list *paths = &depfile->observed[i].fonts;
        for (size_t j = 0; j < paths->count; j++) {
            if (folder && !strcmp(paths->items[j], folder))
                searched_folder = true;
            else
                ARENA_APPEND(&depfile->arena, rule->prerequisites, paths->items[j]);
        }
    }
    if (!searched_folder)
        return;
    string_list *folders = &depfile->font_folders;
    if (!folders->count)
        *folders = font_folders_list(&depfile->arena, &disk_files, folder);
    for (size_t i = 0; i < folders->count; i++)
        await_files(depfile, rule, folders->items[i]);
}

static void add_member_rule(struct depfile *depfile, const string_list *sources, size_t first,
                            size_t end)
{
    struct make_rule rule = start_rule(depfile, first, end);
    for (size_t i = 0; i < sources->count; i++)
        add_if_present(depfile, &rule, sources->items[i]);
    add_fonts(depfile, &rule, first, end);
    ARENA_APPEND(&depfile->arena, depfile->rules, rule);
}

static void add_member_rules(struct depfile *depfile, const struct planned_input *input)
{
    size_t first = input->first_output, end = first + input->output_count;
    const struct output_job *outputs = depfile->outputs->items;
    for (size_t next = first; first < end; first = next) {
        while (next < end && outputs[next].focus.member == outputs[first].focus.member)
            next++;
        const struct member_sources *member = &input->members.items[outputs[first].focus.member];
        add_member_rule(depfile, &member->paths, first, next);
    }
}

/* They are the user's own, so they need not be in the source that maps are read from. */
static void add_argument_files(struct depfile *depfile, struct make_rule *rule)
{
    const string_list *paths = &depfile->session->argument_files;
    for (size_t i = 0; i < paths->count; i++)
        if (!output_file_is_stream(paths->items[i]))
            ARENA_APPEND(&depfile->arena, rule->prerequisites, paths->items[i]);
}

/* One rule has what all the input's images share. */
static void add_input_rules(struct depfile *depfile, const struct planned_input *input)
{
    size_t first = input->first_output, end = first + input->output_count;
    const char *pattern_folder = NULL;
    for (size_t i = first; i < end && !pattern_folder; i++)
        pattern_folder = depfile->observed[i].pattern_folder;
    struct make_rule rule = start_rule(depfile, first, end);
    if (input->members.count) {
        add_if_present(depfile, &rule, input->file.path);
    } else {
        for (size_t i = 0; i < input->sources.count; i++)
            add_if_present(depfile, &rule, input->sources.items[i]);
        add_fonts(depfile, &rule, first, end);
    }
    for (size_t i = 0; i < input->sources.count; i++)
        await_source(depfile, &rule, input->sources.items[i]);
    add_argument_files(depfile, &rule);
    if (pattern_folder)
        await_files(depfile, &rule, pattern_folder);
    ARENA_APPEND(&depfile->arena, depfile->rules, rule);
    if (input->members.count)
        add_member_rules(depfile, input);
}

bool depfile_write(struct depfile *depfile, struct error *err)
{
    for (size_t i = 0; i < depfile->inputs->count; i++)
        if (depfile->inputs->items[i].output_count)
            add_input_rules(depfile, &depfile->inputs->items[i]);
    struct bytes text = make_rules_print(depfile->rules.items, depfile->rules.count);
    bool written = output_file_save(depfile->path, text.items, text.count, err);
    free(text.items);
    return written;
}
