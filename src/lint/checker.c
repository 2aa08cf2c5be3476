#include "lint/checker.h"

#include "files/locate.h"
#include "files/path.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct element element_in(const struct element *owner, enum element_kind kind,
                          const struct details *details)
{
    struct element element = *owner;
    element.kind = kind;
    element.file = details->file;
    element.line = details->line;
    element.details = details;
    return element;
}

struct element layer_element(const struct element *map, const struct layer *layer)
{
    struct element element = element_in(map, A_LAYER, layer->details);
    element.layer = layer;
    return element;
}

struct element object_element(const struct element *layer, const struct object *object)
{
    struct element element = element_in(layer, AN_OBJECT, object->details);
    element.object = object;
    return element;
}

const char *keep_text(struct checker *checker, const char *text)
{
    return text ? dictionary_intern(checker->texts, text) : NULL;
}

struct location location_of(struct checker *checker, const struct element *element)
{
    const struct position *cell = element->cell;
    return (struct location){.file = keep_text(checker, element->file),
                             .line = element->line > 0 ? element->line : 1,
                             .layer_id = element->layer ? element->layer->id : 0,
                             .object_id = element->object ? element->object->id : 0,
                             .tile_id = element->tile ? element->tile->id : -1,
                             .cell =
                                 cell ? arena_copy(checker->arena, cell, 1, sizeof *cell) : NULL};
}

void add_problem_as(struct checker *checker, struct problem problem, const char *format, ...)
{
    if (!rule_applies_to(checker->request->options, problem.rule, problem.place.file))
        return;
    /* An error's buffer bounds the length of what a message quotes. */
    struct error text;
    va_list arguments;
    va_start(arguments, format);
    error_vset(&text, format, arguments);
    va_end(arguments);
    problem.message = keep_text(checker, text.message);
    problem.key = problem.key ? keep_text(checker, problem.key) : problem.message;
    LIST_APPEND(checker->problems, problem);
}

/* The memo keeps the value for the whole run, so it need not be held. */
static void *recall(struct checker *checker, const char *key, struct cached (*make)(void *context),
                    void *context)
{
    struct cache_entry *entry = shared_cache_hold(checker->memo, key, make, context);
    void *value = cache_entry_value(entry);
    cache_entry_drop(entry);
    return value;
}

static struct cached note_first_claim(void *is_first)
{
    *(bool *)is_first = true;
    return (struct cached){allocate(1, 1), 1, free};
}

bool claim_file(struct checker *checker, const char *path)
{
    const struct file_source *files = checker->request->session.files;
    struct arena *scratch = &checker->scratch;
    /* The folder counts because a file's own paths start from there, even if it is a link. */
    const char *folder = file_identity_key(scratch, files, path_folder(scratch, path));
    const char *key = arena_format(scratch, "file %s/%s", folder ? folder : path, path_name(path));
    bool is_first = false;
    recall(checker, key, note_first_claim, &is_first);
    if (is_first)
        ARENA_APPEND(checker->arena, checker->files, arena_string(checker->arena, path));
    return is_first;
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

static struct path_facts find_path_facts(struct checker *checker, const char *path,
                                         const char *written, bool is_image)
{
    const struct file_source *files = checker->request->session.files;
    struct arena *scratch = &checker->scratch;
    const char *found =
        is_image ? file_locate(scratch, files, path) : file_locate_whole_name(scratch, files, path);
    struct error refusal;
    if (!file_is_allowed(files, found, &refusal))
        return (struct path_facts){.refusal = arena_string(checker->arena, refusal.message)};
    if (!file_exists(files, found)) {
        if (errno == ENOENT || errno == ENOTDIR)
            return (struct path_facts){0};
        return (struct path_facts){
            .refusal = arena_format(checker->arena, "%s: %s", found, strerror(errno))};
    }
    const char *extension = implied_extensions[implied_extension_index(path, found)];
    bool is_exact = !strcmp(found, arena_format(scratch, "%s%s", path, extension));
    if (is_exact && ignores_case(scratch, files, found))
        is_exact = has_exact_case(scratch, files, found, written);
    return (struct path_facts){.file = file_tidy_path(checker->arena, files, found),
                               .is_misspelt = !is_exact};
}

const struct path_facts *examine_path(struct checker *checker, const char *path,
                                      const char *written, bool is_image)
{
    struct bytes key = {0};
    bytes_append(&key, &is_image, sizeof is_image);
    bytes_append(&key, path, strlen(path) + 1);
    bytes_append(&key, written, strlen(written));
    void **known = dictionary_slot(checker->path_facts, key.items, key.count);
    free(key.items);
    if (!*known) {
        struct path_facts facts = find_path_facts(checker, path, written, is_image);
        *known = arena_copy(checker->arena, &facts, 1, sizeof facts);
    }
    return *known;
}

struct image_request {
    const struct session_options *options;
    const struct image_reference *image;
};

/* The rows of a PNG can be checked without making pixels of more than one. */
static const struct bitmap *verify_image(struct image_store *store,
                                         const struct image_reference *image, struct error *err)
{
    const struct bitmap *bitmap = image_store_reserve(store, image, err);
    if (!bitmap || bitmap->pixels)
        return bitmap;
    uint32_t *first_row = image_store_decode_once(store, bitmap, 1);
    if (!first_row)
        return image_store_get(store, image, err);
    free(first_row);
    return bitmap;
}

/* A session of its own frees the pixels at once, and can draw a map that serves as an image. */
static struct cached decode_image(void *context)
{
    const struct image_request *request = context;
    struct session *session = session_new(request->options, NULL);
    struct error cause;
    const struct bitmap *bitmap = verify_image(session->images, request->image, &cause);
    size_t length = bitmap ? 0 : strlen(cause.message);
    struct image_facts *facts = allocate(1, sizeof *facts + length + 1);
    if (bitmap)
        facts->size = (struct position){bitmap->width, bitmap->height};
    else
        memcpy(facts->failure, cause.message, length);
    session_free(session);
    return (struct cached){facts, sizeof *facts, free};
}

const struct image_facts *examine_image(struct checker *checker,
                                        const struct image_reference *image)
{
    struct arena *scratch = &checker->scratch;
    /* Images that are embedded on one line have one path. */
    const char *name =
        image->data ? arena_format(scratch, "%s %zu", image->path, image->size) : image->path;
    /* Each distinct tile of each layer asks, so the thread keeps the answers out of the lock. */
    void **known = dictionary_text_slot(checker->image_facts, name);
    struct image_request request = {&checker->request->session, image};
    if (!*known)
        *known = recall(checker, arena_format(scratch, "image %s", name), decode_image, &request);
    return *known;
}
