#include "batch/inputs.h"

#include "base/dictionary.h"
#include "base/glob.h"
#include "base/names.h"
#include "files/locate.h"
#include "files/output_file.h"
#include "files/path.h"
#include "files/text/utf16.h"
#include "load/tiled/read_project.h"

#include <stdlib.h>
#include <string.h>

struct gatherer {
    const struct file_source *files;
    const struct input_request *request;
    struct arena *arena;
    struct input_files *inputs;
    struct arena scratch;
    struct dictionary *listed;
};

static void add_input(struct gatherer *gatherer, struct input_file input)
{
    struct arena scratch = {0};
    const char *place =
        file_identity_key(&scratch, gatherer->files, path_folder(&scratch, input.path));
    const char *key = arena_format(&scratch, "%s/%s//%s", place ? place : input.path,
                                   path_name(input.path), input.folder);
    bool is_new = dictionary_add_key(gatherer->listed, key);
    arena_free(&scratch);
    if (!is_new)
        return;
    input.path = arena_string(gatherer->arena, input.path);
    ARENA_APPEND(gatherer->arena, gatherer->inputs->list, input);
}

/* A dangling link counts, so that its map is reported as missing. */
static bool may_be_regular(const struct file_source *files, const char *path, enum file_type type)
{
    if (type != FILE_LINK)
        return type == FILE_REGULAR;
    struct file_status status;
    return !file_get_status(files, path, FOLLOW_LINK, &status) || status.type == FILE_REGULAR;
}

static bool any_excludes(const string_list *globs, const char *path, bool is_folder)
{
    for (size_t i = 0; i < globs->count; i++)
        if (glob_matches_path(globs->items[i], path, is_folder))
            return true;
    return false;
}

/* Returns what follows `folder` and a slash in `path`, or NULL if the path is not below it. */
static const char *part_below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return !strncmp(path, folder, length) && path[length] == '/' ? path + length + 1 : NULL;
}

/* What is named is never excluded, so neither are the folders on the way to it. */
static bool is_excluded(const struct gatherer *gatherer, const char *path, bool is_folder)
{
    const struct input_request *request = gatherer->request;
    bool found = any_excludes(&request->excludes, path, is_folder);
    for (size_t i = 0; request->excludes.count && i < request->named_below.count; i++) {
        const char *named = request->named_below.items[i];
        if (!strcmp(named, path) || part_below(named, path))
            return false;
        const char *rest = part_below(path, named);
        if (rest)
            found |= any_excludes(&request->excludes, rest, is_folder);
    }
    return found;
}

/* Whether the name's extension is one that Tiled alone gives to that kind of file. */
static bool is_named_as(const char *name, const char *kind)
{
    const char *named_kind = tiled_kind_of_extension(name);
    return named_kind && !strcmp(named_kind, kind);
}

static bool is_named_as_input(const struct input_request *request, const char *name)
{
    if (is_named_as(name, "map") || is_named_as(name, "world"))
        return true;
    return request->takes_grids && name_is_among(path_extension(name), NAMES("csv", "tsv"), 2);
}

static bool is_wanted_name(const struct input_request *request, const char *name)
{
    if (is_named_as_input(request, name) || has_generic_extension(name))
        return true;
    return request->takes_shared_files &&
           (is_named_as(name, "tileset") || is_named_as(name, "template"));
}

/* Like find, it follows no link to a folder. It leaves out hidden files, such as editors' copies,
 * and hidden folders, such as .git. */
static void search_folder(struct gatherer *gatherer, const char *path, const char *below)
{
    const struct file_source *files = gatherer->files;
    const struct input_request *request = gatherer->request;
    struct error cause;
    if (!file_can_search_folder(files, path, &cause)) {
        const char *failure = arena_string(gatherer->arena, cause.message);
        add_input(gatherer, (struct input_file){.path = path, .folder = "", .failure = failure});
        return;
    }
    struct arena scratch = {0};
    for (const char **name = file_list_folder(&scratch, files, path); *name; name++) {
        if (**name == '.')
            continue;
        struct input_file file = {.path = path_join(&scratch, path, *name), .folder = below};
        /* A file that cannot be looked at is taken as a dangling link is. */
        struct file_status status;
        bool is_known = file_get_status(files, file.path, KEEP_LINK, &status);
        enum file_type type = is_known ? status.type : FILE_LINK;
        if (is_excluded(gatherer, path_join(&scratch, below, *name), type == FILE_FOLDER))
            continue;
        if (type == FILE_FOLDER) {
            search_folder(gatherer, file.path, path_join(gatherer->arena, below, *name));
        } else if (is_named_as(*name, "world") && !request->takes_worlds) {
            file.path = arena_string(gatherer->arena, file.path);
            ARENA_APPEND(gatherer->arena, gatherer->inputs->worlds, file);
        } else if (is_wanted_name(request, *name) && may_be_regular(files, file.path, type)) {
            file.may_be_foreign = !is_named_as_input(request, *name);
            add_input(gatherer, file);
        }
    }
    arena_free(&scratch);
}

static void add_named(struct gatherer *gatherer, const char *path)
{
    if (strcmp(path, "-") != 0 && file_is_folder(gatherer->files, path)) {
        ARENA_APPEND(gatherer->arena, gatherer->inputs->searched_folders,
                     arena_string(gatherer->arena, path));
        search_folder(gatherer, path, "");
    } else {
        add_input(gatherer, (struct input_file){.path = path,
                                                .folder = "",
                                                .is_stream = output_file_is_stream(path)});
    }
}

static void add_names(struct gatherer *gatherer, struct bytes *text, const char *separators)
{
    bytes_append(text, "", 1);
    char *name = (char *)text->items, *end = name + text->count;
    name += byte_order_mark_size(name, text->count);
    while (name < end) {
        size_t length = strcspn(name, separators);
        name[length] = 0;
        if (length)
            add_named(gatherer,
                      strcmp(name, "-") ? path_from_native(&gatherer->scratch, name) : "./-");
        name += length + 1;
    }
}

static bool add_listed(struct gatherer *gatherer, struct error *err)
{
    const struct input_request *request = gatherer->request;
    struct bytes text = {0};
    bool sound = file_read_input(&disk_files, request->list_file, &text, err);
    if (sound && !request->list_has_nuls && memchr(text.items, 0, text.count))
        sound = FAIL_AS(err, ERROR_LIST_HAS_NULS, "%s: the list has NUL bytes", request->list_file);
    if (sound)
        add_names(gatherer, &text, request->list_has_nuls ? "" : "\r\n");
    free(text.items);
    return sound;
}

bool inputs_gather(struct arena *arena, const struct file_source *files,
                   const struct input_request *request, struct input_files *inputs,
                   struct error *err)
{
    const string_list *names = &request->names;
    bool list_is_piped = request->list_file && !strcmp(request->list_file, "-");
    if (list_is_piped && name_is_among("-", names->items, names->count))
        return FAIL(err, "standard input cannot be both a map and the list of %s",
                    setting_name(SETTING_FILES_FROM));
    struct gatherer gatherer = {
        .files = files, .request = request, .arena = arena, .inputs = inputs};
    gatherer.listed = dictionary_new(&gatherer.scratch);
    for (size_t i = 0; i < names->count; i++)
        add_named(&gatherer, names->items[i]);
    bool sound = request->list_file ? add_listed(&gatherer, err) : true;
    arena_free(&gatherer.scratch);
    return sound;
}

/* Each folder is "." or ends in a slash. A path that goes on with a dot or a slash leads up, to
 * a hidden folder or to the root, and a search enters none of those. */
static bool is_within_another(const string_list *folders, const char *folder)
{
    for (size_t i = 0; i < folders->count; i++) {
        const char *other = strcmp(folders->items[i], ".") ? folders->items[i] : "";
        size_t length = strlen(other);
        if (!strncmp(folder, other, length) && !strchr("./", folder[length]))
            return true;
    }
    return false;
}

bool inputs_of_project(struct arena *arena, const struct file_source *files, const char *project,
                       const struct warning_sink *warnings, string_list *folders, struct error *err)
{
    string_list listed = {0};
    struct document document = {.path = project, .model = arena, .err = err};
    bool is_read = project_parse(&document, files);
    if (is_read) {
        FOR_EACH_CHILD (item, document.root, "folders") {
            const char *folder = path_beside(arena, project, item->text ? item->text : "");
            ARENA_APPEND(arena, listed, file_tidy_path(arena, files, path_join(arena, folder, "")));
        }
    }
    arena_free(&document.arena);
    if (!is_read)
        return false;
    size_t first = folders->count;
    for (size_t i = 0; i < listed.count; i++) {
        const char *folder = listed.items[i];
        if (!file_is_allowed(files, folder, err))
            return FAIL_IN(err, "%s", project);
        if (!file_is_folder(files, folder))
            warn(warnings, "%s: its folder %s is not there", project, folder);
        else if (!is_within_another(&listed, folder))
            ARENA_APPEND(arena, *folders, folder);
    }
    return folders->count > first || FAIL(err, "%s: the project has no folder to search", project);
}
