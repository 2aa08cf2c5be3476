#include "batch/freshness/fingerprint.h"

#include "assets/text/catalog.h"
#include "base/integers.h"
#include "batch/planned_input.h"
#include "files/locate.h"
#include "files/path.h"
#include "platform/threads.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A fingerprint's text is the digits of a digest, and then one of these. */
enum { WITH_FONTS = '+', WITHOUT_FONTS = '.' };

/* A system may have gigabytes of fonts. Each starts with the checksums of its tables, so its size
 * and its start stand for all of it. */
enum { INSTALLED_FONT_REACH = 4096 };

struct optional_digest {
    bool is_known;
    struct digest digest;
};

struct fingerprints {
    const struct plan_request *plan_request;
    struct fingerprint_request request;
    const struct planned_input **inputs; /* It gives the input of each output. */
    struct shared_cache *sources;        /* It holds the digest of each, by its path. */
    struct shared_cache *subjects;       /* It holds those of inputs, and of members of worlds. */
    struct mutex lock;                   /* It guards all that follows. */
    struct optional_digest installed_fonts, folder_fonts;
};

static void add_number(struct hasher *hasher, int64_t number)
{
    hasher_add(hasher, &number, sizeof number);
}

static void add_digest(struct hasher *hasher, struct digest digest)
{
    hasher_add(hasher, &digest, sizeof digest);
}

static void add_version(struct hasher *hasher, const struct file_source *files, const char *path)
{
    struct file_status status = {0};
    file_get_status(files, path, FOLLOW_LINK, &status);
    hasher_add(hasher, &status.identity, sizeof status.identity);
    hasher_add(hasher, &status.version, sizeof status.version);
}

/* The name counts because a world's pattern places maps by theirs. */
static void add_file(struct hasher *hasher, enum fingerprint_basis basis,
                     const struct file_source *files, const char *path, int64_t reach)
{
    hasher_add_text(hasher, path_name(path));
    if (basis == BY_VERSION) {
        add_version(hasher, files, path);
        return;
    }
    struct error ignored;
    struct byte_source *source = file_open(files, path, &ignored);
    add_number(hasher, source != NULL);
    if (source && basis == BY_WATCHED_VERSION) {
        add_version(hasher, files, path);
    } else if (source) {
        int64_t size = file_hash_range(hasher, source, 0, reach);
        add_number(hasher, size == reach ? file_size(files, path) : size);
    }
    byte_source_close(source);
}

static void list_system_font_folders(struct arena *arena, const struct file_source *files,
                                     const struct catalog *catalog)
{
    string_list folders = catalog_list_system_folders(arena, catalog);
    for (size_t i = 0; i < folders.count; i++)
        file_list_folder(arena, files, folders.items[i]);
}

static struct digest hash_fonts(const struct fingerprints *fingerprints, const char *folder)
{
    const struct fingerprint_request *request = &fingerprints->request;
    struct hasher *hasher = hasher_new();
    struct arena scratch = {0};
    struct error ignored;
    /* Listing the folders puts them in a log of files, which then notices a new font. */
    if (folder)
        font_folders_list(&scratch, request->font_files, folder);
    const struct catalog *catalog = catalog_new(&scratch, folder, &ignored);
    if (catalog && !folder)
        list_system_font_folders(&scratch, request->font_files, catalog);
    string_list paths = catalog ? catalog_list_files(&scratch, catalog) : (string_list){0};
    for (size_t i = 0; i < paths.count; i++)
        add_file(hasher, request->basis, request->font_files, paths.items[i],
                 folder ? INT64_MAX : INSTALLED_FONT_REACH);
    arena_free(&scratch);
    return hasher_finish(hasher);
}

/* `folder` is the plan's folder of fonts, or NULL for the installed ones. */
static struct digest fonts_digest(struct fingerprints *fingerprints, const char *folder)
{
    struct optional_digest *fonts =
        folder ? &fingerprints->folder_fonts : &fingerprints->installed_fonts;
    mutex_lock(&fingerprints->lock);
    if (!fonts->is_known)
        *fonts = (struct optional_digest){true, hash_fonts(fingerprints, folder)};
    mutex_unlock(&fingerprints->lock);
    return fonts->digest;
}

static struct cached cached_digest(struct hasher *hasher)
{
    struct digest *digest = allocate(1, sizeof *digest);
    *digest = hasher_finish(hasher);
    return (struct cached){digest, sizeof *digest, free};
}

static struct digest find_digest(struct shared_cache *cache, const char *key,
                                 struct cached (*make)(void *request), void *request)
{
    struct cache_entry *entry = shared_cache_hold(cache, key, make, request);
    struct digest digest = *(const struct digest *)cache_entry_value(entry);
    cache_entry_drop(entry);
    return digest;
}

struct source_request {
    struct fingerprints *fingerprints;
    const char *path;
};

static struct cached hash_source(void *context)
{
    const struct source_request *source = context;
    struct fingerprints *fingerprints = source->fingerprints;
    const struct file_source *files = fingerprints->plan_request->session.files;
    struct hasher *hasher = hasher_new();
    struct arena scratch = {0};
    const char *path = file_locate(&scratch, files, source->path);
    add_file(hasher, fingerprints->request.basis, files, path, INT64_MAX);
    /* An SVG may hold text, for which its library finds fonts without telling us. */
    if (image_format_of_extension(path_extension(path)) == image_format_get(FORMAT_SVG))
        add_digest(hasher, fonts_digest(fingerprints, NULL));
    arena_free(&scratch);
    return cached_digest(hasher);
}

static void add_source(struct fingerprints *fingerprints, struct hasher *hasher, const char *path)
{
    struct source_request source = {fingerprints, path};
    add_digest(hasher, find_digest(fingerprints->sources, path, hash_source, &source));
}

/* It stands for one member of a world, or for the whole input if `member` is -1. */
struct subject_request {
    struct fingerprints *fingerprints;
    const struct planned_input *input;
    int64_t member;
};

static struct cached hash_subject(void *context)
{
    const struct subject_request *subject = context;
    struct fingerprints *fingerprints = subject->fingerprints;
    const struct planned_input *input = subject->input;
    struct hasher *hasher = hasher_new();
    hasher_add_text(hasher, TMRENDER_VERSION);
    add_digest(hasher, fingerprints->request.options);
    add_number(hasher, fingerprints->plan_request->encoding.format);
    const string_list *sources = &input->sources;
    if (input->members.count) {
        const struct member_sources *own = &input->members.items[subject->member];
        add_source(fingerprints, hasher, input->file.path);
        hasher_add(hasher, &own->position, sizeof own->position);
        sources = &own->paths;
    }
    for (size_t i = 0; i < sources->count; i++)
        add_source(fingerprints, hasher, sources->items[i]);
    return cached_digest(hasher);
}

/* Covers all that the output depends on but the fonts. */
static struct digest hash_output(struct fingerprints *fingerprints, const struct output_job *output)
{
    struct focus focus = output->focus;
    struct subject_request subject = {fingerprints, fingerprints->inputs[output->number],
                                      focus.member};
    char key[48];
    snprintf(key, sizeof key, "%zu %" PRId64, subject.input->first_output, focus.member);
    /* A member's number is left out, since it changes when a pattern finds one more map. */
    focus.member = min64(focus.member, 0);
    struct digest parts[] = {find_digest(fingerprints->subjects, key, hash_subject, &subject),
                             digest_of(&focus, sizeof focus),
                             digest_of(&output->frame, sizeof output->frame)};
    return digest_of(parts, sizeof parts);
}

struct fingerprints *fingerprints_new(const struct plan *plan, struct fingerprint_request request)
{
    struct fingerprints *fingerprints = allocate(1, sizeof *fingerprints);
    *fingerprints = (struct fingerprints){
        .plan_request = &plan->request,
        .request = request,
        .inputs = allocate(plan->outputs.count, sizeof(const struct planned_input *)),
        .sources = shared_cache_new(SIZE_MAX),
        .subjects = shared_cache_new(SIZE_MAX),
        .lock = MUTEX_INITIALIZER,
    };
    for (size_t i = 0; i < plan->inputs.count; i++) {
        const struct planned_input *input = &plan->inputs.items[i];
        for (size_t j = 0; j < input->output_count; j++)
            fingerprints->inputs[input->first_output + j] = input;
    }
    return fingerprints;
}

void fingerprints_free(struct fingerprints *fingerprints)
{
    if (!fingerprints)
        return;
    shared_cache_free(fingerprints->sources);
    shared_cache_free(fingerprints->subjects);
    free(fingerprints->inputs);
    free(fingerprints);
}

void fingerprints_read_fonts(struct fingerprints *fingerprints)
{
    fonts_digest(fingerprints, fingerprints->plan_request->session.scene.font_folder);
}

struct fingerprint fingerprint_of(struct fingerprints *fingerprints,
                                  const struct output_job *output, bool with_fonts)
{
    if (fingerprints->inputs[output->number]->file.is_stream)
        return (struct fingerprint){0};
    struct digest digest = hash_output(fingerprints, output);
    if (with_fonts) {
        const char *folder = fingerprints->plan_request->session.scene.font_folder;
        struct digest parts[] = {digest, fonts_digest(fingerprints, folder)};
        digest = digest_of(parts, sizeof parts);
    }
    return fingerprint_from_digest(digest, with_fonts);
}

struct fingerprint fingerprint_from_digest(struct digest digest, bool with_fonts)
{
    struct fingerprint fingerprint;
    struct digest_text text = digest_to_text(digest);
    snprintf(fingerprint.text, sizeof fingerprint.text, "%s%c", text.digits,
             with_fonts ? WITH_FONTS : WITHOUT_FONTS);
    return fingerprint;
}

bool fingerprint_has_fonts(const struct fingerprint *fingerprint)
{
    return strchr(fingerprint->text, WITH_FONTS);
}

bool fingerprint_is_current(struct fingerprints *fingerprints, const struct output_job *output,
                            const struct fingerprint *old)
{
    struct fingerprint current = fingerprint_of(fingerprints, output, fingerprint_has_fonts(old));
    return current.text[0] && !strcmp(current.text, old->text);
}
