#include "batch/freshness/reuse.h"

#include "assets/text/catalog.h"
#include "base/dictionary.h"
#include "base/pipeline.h"
#include "batch/planned_input.h"
#include "files/locate.h"
#include "files/path.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Few pictures look for a font, and only drawing tells which. So a fingerprint's text is the digits
 * of a digest, and then one of these to say whether the fonts are in it. */
enum { WITH_FONTS = '+', WITHOUT_FONTS = '.' };

/* A system may have gigabytes of fonts. Each starts with the checksums of its tables, so its size
 * and its start stand for all of it. */
enum { INSTALLED_FONT_REACH = 4096 };

/* How an output has fared, which a watch remembers for its next round. */
struct record {
    struct digest version;       /* It sums up the versions of the sources. */
    struct digest circumstances; /* It sums up the output's links, and any failure in the plan. */
    int64_t file_count;
    bool needs_fonts, has_failed;
};

struct output_state {
    struct reuse *reuse;
    const struct planned_input *input;
    const struct record *last; /* It is NULL unless the last round had the same sources. */
    struct record now;
    struct path_observer next_observer;
    bool is_kept, was_given_fingerprint;
};

/* One reading of the sources, in which each is read once, when first needed. */
struct reading {
    const struct reuse *reuse; /* It is NULL if the run needs no such reading. */
    bool is_of_contents;
    struct shared_cache *sources; /* It holds the digest of each, by its path. */
    struct shared_cache *groups;  /* It holds those of inputs, members of worlds, and fonts. */
};

struct reuse {
    const struct plan *plan;
    const struct reuse_options *options;
    struct folder_outputs folders;
    struct reading versions; /* Times and identities tell cheaply of a save. */
    struct reading contents; /* Bytes are the same on any machine, so they go in the seals. */
    struct output_state *states;
};

/* Something whose digest a reading keeps. */
struct ingredient {
    const struct reading *reading;
    void (*hash)(const struct reading *reading, const void *subject, struct hasher *hasher);
    const void *subject;
};

static struct cached make_digest(void *context)
{
    const struct ingredient *ingredient = context;
    struct hasher *hasher = hasher_new();
    ingredient->hash(ingredient->reading, ingredient->subject, hasher);
    struct digest *digest = allocate(1, sizeof *digest);
    *digest = hasher_finish(hasher);
    return (struct cached){digest, sizeof *digest, free};
}

static struct digest find_digest(struct shared_cache *cache, const char *key,
                                 struct ingredient ingredient)
{
    struct cache_entry *entry = shared_cache_hold(cache, key, make_digest, &ingredient);
    struct digest digest = *(const struct digest *)cache_entry_value(entry);
    cache_entry_drop(entry);
    return digest;
}

static void add_digest(struct hasher *hasher, struct digest digest)
{
    hasher_add(hasher, &digest, sizeof digest);
}

/* The name counts because a world's pattern places maps by theirs. */
static void add_file(const struct reading *reading, const struct file_source *files,
                     const char *path, int64_t reach, struct hasher *hasher)
{
    hasher_add_text(hasher, path_name(path));
    /* A watch follows the content only of files that were opened. */
    bool opens = reading->is_of_contents || reading->reuse->options->history;
    struct byte_source *source = opens ? file_open(files, path, IGNORE_ERROR) : NULL;
    int64_t size = source ? 0 : -1;
    if (!reading->is_of_contents) {
        struct file_status status = {0};
        file_get_status(files, path, FOLLOW_LINK, &status);
        hasher_add(hasher, &status.identity, sizeof status.identity);
        hasher_add(hasher, &status.version, sizeof status.version);
    } else if (source) {
        size = file_hash_range(hasher, source, 0, reach);
        size = size == reach ? file_size(files, path) : size;
    }
    hasher_add(hasher, &size, sizeof size);
    byte_source_close(source);
}

/* `folder` is the plan's folder of fonts, or NULL for the installed ones. */
static void hash_fonts(const struct reading *reading, const void *folder, struct hasher *hasher)
{
    const struct file_source *files = reading->reuse->options->font_files;
    struct arena scratch = {0};
    /* Listing the folders puts them in a log of files, which then notices a new font. */
    if (folder)
        font_folders_list(&scratch, files, folder);
    const struct catalog *catalog = catalog_new(&scratch, folder, IGNORE_ERROR);
    string_list folders =
        catalog && !folder ? catalog_list_system_folders(&scratch, catalog) : (string_list){0};
    for (size_t i = 0; i < folders.count; i++)
        file_list_folder(&scratch, files, folders.items[i]);
    string_list paths = catalog ? catalog_list_files(&scratch, catalog) : (string_list){0};
    for (size_t i = 0; i < paths.count; i++)
        add_file(reading, files, paths.items[i], folder ? INT64_MAX : INSTALLED_FONT_REACH, hasher);
    arena_free(&scratch);
}

static struct digest sum_fonts(const struct reading *reading, bool wants_installed)
{
    const char *folder =
        wants_installed ? NULL : reading->reuse->plan->request.session.scene.font_folder;
    return find_digest(reading->groups, folder ? "folder of fonts" : "installed fonts",
                       (struct ingredient){reading, hash_fonts, folder});
}

static void hash_source(const struct reading *reading, const void *source, struct hasher *hasher)
{
    const struct file_source *files = reading->reuse->plan->request.session.files;
    struct arena scratch = {0};
    const char *path = file_locate(&scratch, files, source);
    add_file(reading, files, path, INT64_MAX, hasher);
    /* An SVG may hold text, for which its library finds fonts without telling us. */
    if (image_format_of_extension(path_extension(path)) == image_format_get(FORMAT_SVG))
        add_digest(hasher, sum_fonts(reading, true));
    arena_free(&scratch);
}

static void add_source(const struct reading *reading, const char *path, struct hasher *hasher)
{
    add_digest(hasher, find_digest(reading->sources, path,
                                   (struct ingredient){reading, hash_source, path}));
}

/* Covers the output's input, or just its member of a world. */
static void hash_input(const struct reading *reading, const void *subject, struct hasher *hasher)
{
    const struct output_job *output = subject;
    const struct reuse *reuse = reading->reuse;
    const struct planned_input *input = reuse->states[output->number].input;
    hasher_add_text(hasher, TMRENDER_VERSION);
    add_digest(hasher, reuse->options->options);
    hasher_add(hasher, &reuse->plan->request.encoding.format, sizeof(enum image_format));
    const string_list *sources = &input->sources;
    if (input->members.count) {
        const struct member_sources *own = &input->members.items[output->focus.member];
        add_source(reading, input->file.path, hasher);
        hasher_add(hasher, &own->position, sizeof own->position);
        sources = &own->paths;
    }
    for (size_t i = 0; i < sources->count; i++)
        add_source(reading, sources->items[i], hasher);
}

static struct digest sum_output(const struct reading *reading, const struct output_job *output,
                                bool with_fonts)
{
    struct focus focus = output->focus;
    char key[48];
    snprintf(key, sizeof key, "%zu %" PRId64,
             reading->reuse->states[output->number].input->first_output, focus.member);
    /* A member's number is left out, since it changes when a pattern finds one more map. */
    focus.member = min64(focus.member, 0);
    struct digest parts[] = {
        find_digest(reading->groups, key, (struct ingredient){reading, hash_input, output}),
        digest_of(&focus, sizeof focus), digest_of(&output->frame, sizeof output->frame),
        with_fonts ? sum_fonts(reading, false) : (struct digest){0}};
    return digest_of(parts, sizeof parts);
}

static struct reading start_reading(const struct reuse *reuse, bool is_of_contents)
{
    return (struct reading){reuse, is_of_contents, shared_cache_new(SIZE_MAX),
                            shared_cache_new(SIZE_MAX)};
}

static void end_reading(struct reading *reading)
{
    shared_cache_free(reading->sources);
    shared_cache_free(reading->groups);
}

/* Two inputs that claim one path both fail, and an input that fails may have no path. */
static const char *record_key(struct arena *arena, const struct output_job *output)
{
    return arena_format(arena, "%s\n%s", output->input, output->path ? output->path : "");
}

static const char *sealed_path(struct arena *arena, const struct reuse *reuse,
                               const struct output_job *output)
{
    const struct folder_outputs *folders = &reuse->folders;
    return folders->page_path ? folders->page_path(folders->context, arena, output) : output->path;
}

/* Versions are read before contents, and contents before anything is drawn, so the versions show
 * any later change to what was hashed or drawn. */
static void read_sources(void *context, struct job job)
{
    struct reuse *reuse = context;
    const struct output_job *output = &reuse->plan->outputs.items[job.index];
    struct output_state *state = &reuse->states[job.index];
    if (state->input->file.is_stream)
        return;
    const struct watch_history *history = reuse->options->history;
    const struct record *last = NULL;
    if (history && history->outputs) {
        struct arena scratch = {0};
        const char *key = record_key(&scratch, output);
        last = dictionary_get(history->outputs, key);
        arena_free(&scratch);
    }
    struct digest version = sum_output(&reuse->versions, output, last && last->needs_fonts);
    if (last && digests_equal(version, last->version))
        state->last = last;
    else if (reuse->contents.reuse)
        sum_output(&reuse->contents, output, false);
}

struct reuse *reuse_start(const struct plan *plan, const struct reuse_options *options,
                          struct folder_outputs folders)
{
    struct reuse *reuse = allocate(1, sizeof *reuse);
    *reuse = (struct reuse){.plan = plan, .options = options, .folders = folders};
    reuse->states = allocate(plan->outputs.count, sizeof *reuse->states);
    if (!options->is_incremental && !options->history)
        return reuse;
    for (size_t i = 0; i < plan->inputs.count; i++) {
        const struct planned_input *input = &plan->inputs.items[i];
        for (size_t j = 0; j < input->output_count; j++)
            reuse->states[input->first_output + j] = (struct output_state){reuse, .input = input};
    }
    reuse->versions = start_reading(reuse, false);
    if (options->is_incremental)
        reuse->contents = start_reading(reuse, true);
    pipeline_run(&(struct pipeline){plan->outputs.count, plan->request.session.threads, reuse,
                                    read_sources, NULL});
    return reuse;
}

/* Returns the fingerprint that belongs in the output's seal. */
static struct fingerprint take_fingerprint(const struct reuse *reuse,
                                           const struct output_job *output, bool with_fonts)
{
    const struct folder_outputs *folders = &reuse->folders;
    struct digest parts[3] = {sum_output(&reuse->contents, output, with_fonts)};
    if (folders->page_path) {
        parts[1] = folders->sum_links(folders->context, output);
        parts[2] = folders->sum_parts(folders->context, output);
    }
    struct fingerprint fingerprint;
    snprintf(fingerprint.text, sizeof fingerprint.text, "%s%c",
             digest_to_text(digest_of(parts, sizeof parts)).digits,
             with_fonts ? WITH_FONTS : WITHOUT_FONTS);
    return fingerprint;
}

/* A NULL fingerprint takes away the one that is there. */
static bool write_fingerprint(const struct reuse *reuse, const struct output_job *output,
                              const struct fingerprint *fingerprint, struct error *err)
{
    struct arena scratch = {0};
    bool written = seal_write_fingerprint(sealed_path(&scratch, reuse, output), fingerprint, err);
    arena_free(&scratch);
    return written;
}

static struct digest sum_circumstances(const struct reuse *reuse, const struct output_job *output)
{
    struct hasher *hasher = hasher_new();
    hasher_add_text(hasher, output->failure ? output->failure : "");
    if (reuse->folders.sum_links)
        add_digest(hasher, reuse->folders.sum_links(reuse->folders.context, output));
    return hasher_finish(hasher);
}

static void write_history(const struct reuse *reuse, struct watch_history *history)
{
    arena_free(&history->arena);
    history->outputs = dictionary_new(&history->arena);
    for (size_t i = 0; i < reuse->plan->outputs.count; i++) {
        const struct output_job *output = &reuse->plan->outputs.items[i];
        struct record record = reuse->states[i].now;
        record.version = sum_output(&reuse->versions, output, record.needs_fonts);
        record.circumstances = sum_circumstances(reuse, output);
        const char *key = record_key(&history->arena, output);
        dictionary_put(history->outputs, key,
                       arena_copy(&history->arena, &record, 1, sizeof record));
    }
}

bool reuse_end(struct reuse *reuse, struct error *err)
{
    struct reading latest = start_reading(reuse, false);
    bool done = true;
    for (size_t i = 0; i < reuse->plan->outputs.count && done; i++) {
        const struct output_job *output = &reuse->plan->outputs.items[i];
        bool with_fonts = reuse->states[i].now.needs_fonts;
        if (reuse->states[i].was_given_fingerprint &&
            !digests_equal(sum_output(&reuse->versions, output, with_fonts),
                           sum_output(&latest, output, with_fonts)))
            done = write_fingerprint(reuse, output, NULL, err);
    }
    if (reuse->options->history)
        write_history(reuse, reuse->options->history);
    end_reading(&latest);
    end_reading(&reuse->versions);
    end_reading(&reuse->contents);
    free(reuse->states);
    free(reuse);
    return done;
}

static bool is_kept_by_history(struct output_state *state, const struct output_job *output,
                               const char *path)
{
    const struct record *last = state->last;
    if (!last || !digests_equal(last->circumstances, sum_circumstances(state->reuse, output)))
        return false;
    if (!last->has_failed && !file_exists(&disk_files, path))
        return false;
    state->now = *last;
    return true;
}

static bool is_kept_by_seal(struct output_state *state, const struct output_job *output,
                            const char *path)
{
    const struct reuse *reuse = state->reuse;
    struct fingerprint carried;
    if (!reuse->contents.reuse || output->failure || state->input->file.is_stream ||
        !seal_read_fingerprint(path, &carried))
        return false;
    bool with_fonts = strchr(carried.text, WITH_FONTS);
    if (with_fonts)
        sum_fonts(&reuse->versions, false);
    if (strcmp(take_fingerprint(reuse, output, with_fonts).text, carried.text) != 0)
        return false;
    state->now.needs_fonts = with_fonts;
    return true;
}

bool reuse_keeps(struct reuse *reuse, const struct output_job *output)
{
    if (!reuse->versions.reuse)
        return false;
    struct output_state *state = &reuse->states[output->number];
    struct arena scratch = {0};
    const char *path = output->failure ? "" : sealed_path(&scratch, reuse, output);
    state->is_kept =
        is_kept_by_history(state, output, path) || is_kept_by_seal(state, output, path);
    arena_free(&scratch);
    return state->is_kept;
}

bool reuse_needed_fonts(const struct reuse *reuse, const struct output_job *output)
{
    return reuse->states[output->number].now.needs_fonts;
}

/* The fonts are summed up before the scene reads them, as the sources were. */
static void note_font(void *context, const char *path)
{
    struct output_state *state = context;
    state->now.needs_fonts = true;
    sum_fonts(&state->reuse->versions, false);
    if (state->reuse->contents.reuse)
        sum_fonts(&state->reuse->contents, false);
    if (state->next_observer.note)
        state->next_observer.note(state->next_observer.context, path);
}

struct path_observer reuse_observe(struct reuse *reuse, const struct output_job *output,
                                   struct path_observer next)
{
    if (!reuse->versions.reuse)
        return next;
    struct output_state *state = &reuse->states[output->number];
    state->next_observer = next;
    /* A frame may be copied from an earlier one, and then builds no scene of its own. */
    if (output->frame)
        state->now.needs_fonts = state[-1].now.needs_fonts;
    return (struct path_observer){note_font, state};
}

bool reuse_note_made(struct reuse *reuse, const struct output_job *output, struct error *err)
{
    struct output_state *state = &reuse->states[output->number];
    if (!reuse->contents.reuse || state->input->file.is_stream)
        return true;
    struct fingerprint fingerprint = take_fingerprint(reuse, output, state->now.needs_fonts);
    state->was_given_fingerprint = true;
    return write_fingerprint(reuse, output, &fingerprint, err);
}

void reuse_note_failed(struct reuse *reuse, const struct output_job *output)
{
    reuse->states[output->number].now.has_failed = true;
}

void reuse_note_file_count(struct reuse *reuse, const struct output_job *output, int64_t count)
{
    reuse->states[output->number].now.file_count = count;
}

int64_t reuse_file_count(const struct reuse *reuse, const struct output_job *output)
{
    return reuse->states[output->number].now.file_count;
}

enum reuse_outcome reuse_outcome(const struct reuse *reuse, const struct output_job *output)
{
    const struct output_state *state = &reuse->states[output->number];
    if (state->now.has_failed)
        return OUTPUT_FAILED;
    return state->is_kept ? OUTPUT_KEPT : OUTPUT_MADE;
}
