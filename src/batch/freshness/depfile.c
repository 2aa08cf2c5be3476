#include "batch/freshness/depfile.h"

#include "assets/text/catalog.h"
#include "base/dictionary.h"
#include "base/text.h"
#include "batch/planned_input.h"
#include "files/locate.h"
#include "files/output_file.h"
#include "files/path.h"
#include "load/file_kind.h"
#include "platform/threads.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct observed_output {
    struct depfile *depfile;
    const char *pattern_folder; /* It is NULL unless its world looks for maps there. */
    string_list fonts; /* They are the files that were read, and their folder if it was searched. */
};

struct depfile {
    const struct plan *plan;
    const char *path;
    struct mutex lock; /* It guards the arena while outputs are drawn. */
    struct arena *arena;
    struct observed_output *observed; /* There is one for each output. */

    struct bytes text;
    struct dictionary *located;    /* It maps a source's name to its file, or to "". */
    string_list font_folders;      /* They are listed when first needed. */
    string_list prerequisites;     /* They are those of all the rules, each once. */
    struct dictionary *last_rules; /* It gives the rule that last had each prerequisite. */
};

/* A rule that is being printed, for the outputs from `first` up to `end`. */
struct rule {
    size_t first, end;
    const char *separator; /* It goes before the next prerequisite. */
};

#define CONTINUATION " \\\n  "

/* A depfile can have no seal, since Ninja reads no comments. Ours has bare rules, the first for an
 * image, and the last an empty one for a prerequisite, unless there are none. */
static bool is_our_depfile(struct arena *arena, const struct plan *plan, const char *path)
{
    struct bytes bytes = {0}, name = {0};
    file_read_whole(&disk_files, path, &bytes, IGNORE_ERROR);
    const char *text = bytes_into_string(arena, &bytes), *last_line = text, *c = text;
    for (; *c; c++) {
        if (*c == '\\' && c[1])
            c++;
        else if (strchr("\t#=;|", *c) || text_starts_with(c, "\n\n"))
            return false;
        if (*c == '\n' && c[1])
            last_line = c + 1;
    }
    if (c - text < 2 || strcmp(c - 2, ":\n") != 0)
        return false;
    const char *last_target = arena_substring(arena, last_line, strcspn(last_line, "\\:"));
    if (strstr(text, last_target) == last_line && strstr(text, ": "))
        return false;
    for (c = text; *c && !strchr(" :", *c); c++) {
        c += *c == '\\' || *c == '$';
        bytes_append(&name, c, 1);
    }
    const char *target = bytes_into_string(arena, &name);
    return has_image_extension(target) || plan_claims(plan, target) ||
           file_looks_like_image(&disk_files, target);
}

static bool check_path(struct arena *arena, const struct plan *plan, const char *path,
                       struct error *err)
{
    if (output_file_is_stream(plan->target.text))
        return FAIL(err, "%s needs %s to name a file, which its rules can be for",
                    setting_name(SETTING_DEPFILE), setting_name(SETTING_OUTPUT));
    if (plan_claims(plan, path))
        return FAIL(err, "%s: the depfile and an image would be the same file", path);
    if (is_our_depfile(arena, plan, path))
        return overwrite_allows_name(plan->overwrite_rule, path, err);
    return overwrite_allows(plan->overwrite_rule, path, OVERWRITE_OURS, err);
}

struct depfile *depfile_new(struct arena *arena, const struct plan *plan, const char *path,
                            struct error *err)
{
    arena = arena_child(arena);
    struct depfile *depfile = ARENA_NEW(arena, struct depfile);
    *depfile = (struct depfile){plan, path, .lock = MUTEX_INITIALIZER, .arena = arena};
    depfile->observed = arena_allocate(arena, plan->outputs.count, sizeof *depfile->observed);
    depfile->located = dictionary_new(arena);
    depfile->last_rules = dictionary_new(arena);
    return check_path(arena, plan, path, err) ? depfile : NULL;
}

static void note_font(void *context, const char *path)
{
    struct observed_output *output = context;
    struct depfile *depfile = output->depfile;
    if (!path)
        return;
    mutex_lock(&depfile->lock);
    ARENA_APPEND(depfile->arena, output->fonts, arena_string(depfile->arena, path));
    mutex_unlock(&depfile->lock);
}

struct path_observer depfile_observe(struct depfile *depfile, const struct output_job *output,
                                     const struct scene_request *request)
{
    struct observed_output *observed = &depfile->observed[output->number];
    const char *folder = loader_pattern_folder(request->session->loader);
    mutex_lock(&depfile->lock);
    observed->depfile = depfile;
    observed->pattern_folder = folder ? arena_string(depfile->arena, folder) : NULL;
    mutex_unlock(&depfile->lock);
    return (struct path_observer){note_font, observed};
}

/* Make has no quoting for these, so they become its wildcard, which finds the same file. */
static bool needs_wildcard(const char *path, const char *c)
{
    if ((unsigned char)*c < ' ' || strchr("\x7f;=|\\*?[", *c))
        return true;
    bool is_first = c == path, is_last = !c[1];
    return (is_first && *c == '~') || (is_last && strchr("& ", *c));
}

static void append_name(struct bytes *out, const char *path, bool is_target)
{
    for (const char *c = path; *c; c++) {
        if (needs_wildcard(path, c)) {
            bytes_append(out, "?", 1);
            continue;
        }
        if (*c == '$')
            bytes_append(out, "$", 1);
        else if (strchr(" #:", *c) || (*c == '%' && is_target))
            bytes_append(out, "\\", 1);
        bytes_append(out, c, 1);
    }
}

/* A rule for .IGNORE, .SILENT or the like would change how make works. */
static bool is_special_target(const char *path)
{
    path = path_skip_current_folder(path);
    return path[0] == '.' && isupper((unsigned char)path[1]);
}

/* Make takes "a(b)" for a member of an archive, however it is written. */
static bool make_can_name(const char *path)
{
    return path[strlen(path) - 1] != ')';
}

/* Starts a rule, and returns false if make can have none for any of the targets. */
static bool print_targets(struct bytes *out, const struct output_job *targets, size_t count)
{
    size_t start = out->count;
    for (size_t i = 0; i < count; i++) {
        const char *path = targets[i].path;
        if (!path || is_special_target(path) || !make_can_name(path))
            continue;
        if (out->count > start)
            bytes_append_text(out, CONTINUATION);
        append_name(out, path, true);
    }
    if (out->count == start)
        return false;
    bytes_append_text(out, ":");
    return true;
}

/* Returns NULL if make can have no such rule. */
static struct rule *start_rule(struct depfile *depfile, size_t first, size_t end)
{
    if (!print_targets(&depfile->text, depfile->plan->outputs.items + first, end - first))
        return NULL;
    return arena_copy(depfile->arena, &(struct rule){first, end, " "}, 1, sizeof(struct rule));
}

/* `path` lasts as long as the depfile. A NULL one adds nothing. */
static void add_prerequisite(struct depfile *depfile, struct rule *rule, const char *path)
{
    if (!path)
        return;
    /* In its place stands a name that no file has, so that the target is made every time. */
    if (!make_can_name(path))
        path = path_join(depfile->arena, path, ".");
    void **last = dictionary_text_slot(depfile->last_rules, path);
    if (*last == rule)
        return;
    if (!*last)
        ARENA_APPEND(depfile->arena, depfile->prerequisites, path);
    *last = rule;
    bytes_append_text(&depfile->text, rule->separator);
    rule->separator = CONTINUATION;
    /* A bare word could be taken for a directive, such as "export". */
    if (!strpbrk(path, "./"))
        bytes_append_text(&depfile->text, "./");
    append_name(&depfile->text, path, false);
}

/* A folder's time tells that a file has arrived, to make and Ninja alike, even if the file itself
 * is old. An image that is written to such a folder is therefore never up to date. */
static void await_files(struct depfile *depfile, struct rule *rule, const char *folder)
{
    if (folder && file_exists(&disk_files, folder))
        add_prerequisite(depfile, rule, path_join(depfile->arena, folder, "."));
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
    char **known = dictionary_text_slot(depfile->located, source);
    if (!*known) {
        const char *found =
            file_locate_readable(depfile->arena, depfile->plan->request.session.files, source);
        *known = arena_string(depfile->arena, found ? found : "");
    }
    return **known ? *known : NULL;
}

/* Returns the folder in which a file could come to take a source's place, or NULL. That is so if
 * the source is missing, or lacks its extension. */
static const char *folder_of_rivals(struct depfile *depfile, const char *source)
{
    struct arena *arena = depfile->arena;
    const char *found = locate(depfile, source);
    if (found)
        return implied_extension_index(source, found) ? path_folder(arena, found) : NULL;
    const char *path = output_file_destination(arena, path_with_slashes(arena, source));
    bool may_come = file_is_allowed(depfile->plan->request.session.files, path, IGNORE_ERROR) &&
                    !file_exists(&disk_files, path);
    return may_come ? nearest_folder(arena, path) : NULL;
}

static void add_sources_and_fonts(struct depfile *depfile, struct rule *rule, string_list sources)
{
    for (size_t i = 0; i < sources.count; i++)
        add_prerequisite(depfile, rule, locate(depfile, sources.items[i]));
    const char *folder = depfile->plan->request.session.scene.font_folder;
    bool searched_folder = false;
    for (size_t i = rule->first; i < rule->end; i++) {
        const string_list *paths = &depfile->observed[i].fonts;
        for (size_t j = 0; j < paths->count; j++) {
            if (texts_differ(paths->items[j], folder))
                add_prerequisite(depfile, rule, paths->items[j]);
            else
                searched_folder = true;
        }
    }
    if (searched_folder && !depfile->font_folders.count)
        depfile->font_folders = font_folders_list(depfile->arena, &disk_files, folder);
    for (size_t i = 0; searched_folder && i < depfile->font_folders.count; i++)
        await_files(depfile, rule, depfile->font_folders.items[i]);
}

static void print_member_rules(struct depfile *depfile, const struct planned_input *input)
{
    size_t first = input->first_output, end = first + input->output_count;
    const struct output_job *outputs = depfile->plan->outputs.items;
    for (size_t next = first; first < end; first = next) {
        int64_t member = outputs[first].focus.member;
        while (next < end && outputs[next].focus.member == member)
            next++;
        struct rule *rule = start_rule(depfile, first, next);
        if (!rule)
            continue;
        add_sources_and_fonts(depfile, rule, input->members.items[member].paths);
        bytes_append_text(&depfile->text, "\n");
    }
}

/* One rule has what all the input's images share. */
static void print_input_rules(struct depfile *depfile, const struct planned_input *input)
{
    struct rule *rule =
        start_rule(depfile, input->first_output, input->first_output + input->output_count);
    if (!rule)
        return;
    if (input->members.count)
        add_prerequisite(depfile, rule, locate(depfile, input->file.path));
    else
        add_sources_and_fonts(depfile, rule, input->sources);
    for (size_t i = 0; i < input->sources.count; i++)
        await_files(depfile, rule, folder_of_rivals(depfile, input->sources.items[i]));
    /* These are the user's own, so they need not be in the source that maps are read from. */
    const string_list *argument_files = &depfile->plan->request.session.argument_files;
    for (size_t i = 0; i < argument_files->count; i++)
        if (!output_file_is_stream(argument_files->items[i]))
            add_prerequisite(depfile, rule, argument_files->items[i]);
    const char *pattern_folder = NULL;
    for (size_t i = rule->first; i < rule->end && !pattern_folder; i++)
        pattern_folder = depfile->observed[i].pattern_folder;
    await_files(depfile, rule, pattern_folder);
    bytes_append_text(&depfile->text, "\n");
    if (input->members.count)
        print_member_rules(depfile, input);
}

bool depfile_write(struct depfile *depfile, struct error *err)
{
    struct bytes *text = &depfile->text;
    for (size_t i = 0; i < depfile->plan->inputs.count; i++)
        print_input_rules(depfile, &depfile->plan->inputs.items[i]);
    /* With an empty rule for each prerequisite, make goes on when that file is gone. */
    for (size_t i = 0; i < depfile->prerequisites.count; i++)
        if (print_targets(text, &(struct output_job){.path = depfile->prerequisites.items[i]}, 1))
            bytes_append_text(text, "\n");
    bool written = output_file_save(depfile->path, text->items, text->count, err);
    free(text->items);
    return written;
}
