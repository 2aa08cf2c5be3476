#include "lint/checker.h"

#include "base/text.h"
#include "files/locate.h"
#include "files/path.h"
#include "files/url.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void add_problem(struct checker *checker, enum rule rule, const char *file, int line,
                 const char *format, ...)
{
    if (checker->disabled & 1U << rule)
        return;
    struct error text;
    va_list arguments;
    va_start(arguments, format);
    error_vset(&text, format, arguments);
    va_end(arguments);
    struct arena *arena = &checker->arena;
    struct problem problem = {arena_string(arena, file), line > 0 ? line : 1, rule,
                              arena_string(arena, text.message)};
    ARENA_APPEND(arena, checker->found.problems, problem);
}

void add_failure(struct checker *checker, enum rule rule, const char *file, const char *failure)
{
    const char *place = arena_format(&checker->scratch, "%s:", file);
    const char *found = strstr(failure, place);
    long line = 0;
    if (found) {
        char *rest;
        failure = found + strlen(place);
        if (isdigit((unsigned char)*failure)) {
            line = strtol(failure, &rest, 10);
            failure = rest;
        }
        failure += strspn(failure, ": ");
    }
    add_problem(checker, rule, file, (int)line, "%s", failure);
}

void add_unreadable(struct checker *checker, const char *file, const char *failure)
{
    add_failure(checker, RULE_UNREADABLE, file, failure);
}

void check_value(struct checker *checker, const struct details *owner, const char *unreadable)
{
    if (!unreadable)
        return;
    /* A value that comes from a template is the template's fault. */
    if (text_starts_with(unreadable, arena_format(&checker->scratch, "%s:", owner->file)))
        add_unreadable(checker, owner->file, unreadable);
}

static struct cached note_first(void *is_first)
{
    *(bool *)is_first = true;
    return (struct cached){allocate(1, 1), 1, free};
}

bool take_file(struct checker *checker, const char *path)
{
    const struct file_source *files = checker->options->files;
    struct arena *scratch = &checker->scratch;
    /* The folder counts because a file's own paths start from there, even if it is a link. */
    const char *folder = file_identity_key(scratch, files, path_folder(scratch, path));
    const char *key = arena_format(scratch, "file %s/%s", folder ? folder : path, path_name(path));
    bool is_first = false;
    cache_entry_drop(shared_cache_hold(checker->memo, key, note_first, &is_first));
    if (is_first)
        ARENA_APPEND(&checker->arena, checker->found.files, arena_string(&checker->arena, path));
    return is_first;
}

/* A path as a file wrote it. */
struct reference {
    const char *thing, *written, *path;
    const char *file;
    int line;
};

/* A drive or a backslash at the start makes a path absolute on Windows. */
static bool is_absolute_anywhere(const char *path)
{
    bool has_drive = isalpha((unsigned char)path[0]) && path[1] == ':';
    return path[0] == '/' || path[0] == '\\' || has_drive;
}

/* Whether each name that was written is in its folder in that very case. A file system that ignores
 * case finds a file either way, so only the listings tell. */
static bool has_exact_case(struct arena *arena, const struct file_source *files, const char *path,
                           const char *written)
{
    const char *name = path_name(path), *folder = path_folder(arena, path);
    if (strcmp(name, "..") == 0 || strcmp(name, ".") == 0 || !*name)
        return true;
    const char **names = file_list_folder(arena, files, folder);
    while (*names && strcmp(*names, name) != 0)
        names++;
    if (!*names)
        return false;
    return !strchr(written, '/') ||
           has_exact_case(arena, files, folder, path_folder(arena, written));
}

/* Whether the file system would have found the file under a name in another case too. */
static bool ignores_case(struct arena *arena, const struct file_source *files, const char *path)
{
    char *other = arena_string(arena, path), *last = other + strlen(other) - 1;
    *last = (char)(islower((unsigned char)*last) ? toupper((unsigned char)*last)
                                                 : tolower((unsigned char)*last));
    return strcmp(other, path) != 0 && file_exists(files, other);
}

/* Why a path that leads to `found` would not do so everywhere, or NULL. */
static const char *find_path_flaw(struct checker *checker, struct reference reference,
                                  const char *found)
{
    const struct file_source *files = checker->options->files;
    struct arena *scratch = &checker->scratch;
    if (is_absolute_anywhere(reference.written))
        return "is an absolute path";
    if (strchr(reference.written, '\\'))
        return "has backslashes, which only Windows takes for slashes";
    bool is_exact = !strcmp(found, reference.path);
    if (is_exact && ignores_case(scratch, files, found))
        is_exact = has_exact_case(scratch, files, found, reference.written);
    if (is_exact)
        return NULL;
    return arena_format(scratch, "is not spelled as the file is: %s",
                        file_tidy_path(scratch, files, found));
}

static const char *follow(struct checker *checker, struct reference reference, enum rule if_missing)
{
    const struct file_source *files = checker->options->files;
    const char *found = file_locate(&checker->scratch, files, reference.path);
    struct error refusal;
    if (!file_is_allowed(files, found, &refusal)) {
        enum rule rule = rule_is_error(if_missing) ? RULE_UNREADABLE : if_missing;
        add_problem(checker, rule, reference.file, reference.line, "%s %s", reference.thing,
                    refusal.message);
        return NULL;
    }
    bool exists = file_exists(files, found);
    if (!exists)
        add_problem(checker, if_missing, reference.file, reference.line, "%s '%s' is not there",
                    reference.thing, reference.written);
    const char *flaw = NULL;
    if (exists || is_absolute_anywhere(reference.written))
        flaw = find_path_flaw(checker, reference, found);
    if (flaw)
        add_problem(checker, RULE_UNPORTABLE_PATH, reference.file, reference.line, "%s '%s' %s",
                    reference.thing, reference.written, flaw);
    return exists ? file_tidy_path(&checker->scratch, files, found) : NULL;
}

const char *check_reference(struct checker *checker, const struct details *owner, const char *name,
                            const char *thing)
{
    const struct named_value *attribute = details_find(owner, name);
    if (!attribute)
        return NULL;
    if (!attribute->path) {
        add_problem(checker, RULE_UNREADABLE, owner->file, attribute->line,
                    "%s '%.60s': " URL_REFUSAL, thing, attribute->value);
        return NULL;
    }
    struct reference reference = {thing, attribute->value, attribute->path, owner->file,
                                  attribute->line};
    return follow(checker, reference, RULE_MISSING_FILE);
}

/* `outer` names the property that holds these, since an item has no name. */
static void check_files_in(struct checker *checker, const char *file, const char *outer,
                           property_list properties)
{
    for (size_t i = 0; i < properties.count; i++) {
        const struct property *property = &properties.items[i];
        const char *name = property->name[0] ? property->name : outer;
        check_files_in(checker, file, name, property->members);
        if (!property->path)
            continue;
        const char *thing = arena_format(&checker->scratch, "property '%.200s': file", name);
        follow(checker,
               (struct reference){thing, property->value, property->path, file, property->line},
               RULE_MISSING_PROPERTY_FILE);
    }
}

void check_property_files(struct checker *checker, const struct details *owner)
{
    check_files_in(checker, owner->file, "", owner->properties);
    for (size_t i = 0; i < owner->parts.count; i++)
        check_property_files(checker, &owner->parts.items[i]);
}

struct image_facts {
    struct position size;
    char failure[]; /* It is empty if the image is whole. */
};

struct image_request {
    const struct session_options *options;
    const struct image_reference *image;
};

/* A session of its own frees the pixels at once, and can draw a map that serves as an image. */
static struct cached decode_image(void *context)
{
    const struct image_request *request = context;
    struct session *session = session_new(request->options, NULL);
    struct error cause;
    const struct bitmap *bitmap = image_store_get(session->images, request->image, &cause);
    size_t length = bitmap ? 0 : strlen(cause.message);
    struct image_facts *facts = allocate(1, sizeof *facts + length + 1);
    if (bitmap)
        facts->size = (struct position){bitmap->width, bitmap->height};
    else
        memcpy(facts->failure, cause.message, length);
    session_free(session);
    return (struct cached){facts, sizeof *facts, free};
}

static const struct image_facts *examine_image(struct checker *checker,
                                               const struct image_reference *image)
{
    const char *key = arena_format(&checker->scratch, "image %zu %s", image->size, image->path);
    struct image_request request = {checker->options, image};
    struct cache_entry *entry = shared_cache_hold(checker->memo, key, decode_image, &request);
    arena_defer(&checker->scratch, cache_entry_drop, entry);
    return cache_entry_value(entry);
}

struct position measure_image(struct checker *checker, const struct image_reference *image)
{
    return examine_image(checker, image)->size;
}

void check_image(struct checker *checker, const struct details *owner,
                 const struct image_reference *image)
{
    if (!image || !owner)
        return;
    const char *file =
        image->data ? NULL : check_reference(checker, owner, "image.source", "image");
    if (!file && !image->data)
        return;
    const char *failure = examine_image(checker, image)->failure;
    if (*failure && file)
        add_unreadable(checker, file, failure);
    else if (*failure)
        add_problem(checker, RULE_UNREADABLE, owner->file, owner->line, "%s", failure);
}
