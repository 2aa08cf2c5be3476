#include "batch/freshness/reuse.h"

#include "base/dictionary.h"
#include "base/pipeline.h"

#include <stdlib.h>
#include <string.h>

/* How an output fared in a round of a watch. */
struct record {
    struct fingerprint version; /* It is taken from the versions of the sources. */
    struct digest links;
    const char *plan_failure; /* It is empty if there was none. */
    int64_t file_count;
    bool has_failed;
};

struct output_state {
    struct reuse *reuse;
    /* It is NULL unless the last round made this output from the same files. */
    const struct record *record;
    struct path_observer next_observer;
    int64_t file_count;
    bool needs_fonts, is_kept, has_failed, was_given_fingerprint;
};

struct reuse {
    const struct plan *plan;
    const struct reuse_options *options;
    struct folder_outputs folders;
    /* These come from the sources' times and identities, and so tell cheaply of a save. It is NULL
     * if nothing is reused. */
    struct fingerprints *versions;
    /* These come from the sources' bytes, and go in the seals. It is NULL unless the run is
     * incremental. */
    struct fingerprints *contents;
    struct output_state *states;
};

void watch_history_free(struct watch_history *history)
{
    arena_free(&history->arena);
    history->outputs = NULL;
}

static struct fingerprints *take_fingerprints(const struct reuse *reuse,
                                              enum fingerprint_basis basis)
{
    const struct reuse_options *options = reuse->options;
    return fingerprints_new(
        reuse->plan, (struct fingerprint_request){basis, options->options, options->font_files});
}

static struct fingerprints *take_versions(const struct reuse *reuse)
{
    return take_fingerprints(reuse, reuse->options->history ? BY_WATCHED_VERSION : BY_VERSION);
}

/* Two inputs that claim one path both fail, and an input that fails may have no path. */
static const char *record_key(struct arena *arena, const struct output_job *output)
{
    return arena_format(arena, "%s\n%s", output->input, output->path ? output->path : "");
}

static const struct record *find_record(const struct watch_history *history,
                                        const struct output_job *output)
{
    if (!history || !history->outputs)
        return NULL;
    struct arena scratch = {0};
    const char *key = record_key(&scratch, output);
    const struct record *record = dictionary_find(history->outputs, key, strlen(key));
    arena_free(&scratch);
    return record;
}

/* Versions are read before contents, and contents before anything is drawn, so the versions show
 * any later change to what was hashed or drawn. */
static void read_sources(void *context, struct job job)
{
    struct reuse *reuse = context;
    const struct output_job *output = &reuse->plan->outputs.items[job.index];
    const struct record *record = find_record(reuse->options->history, output);
    if (!record)
        fingerprint_of(reuse->versions, output, false);
    else if (fingerprint_is_current(reuse->versions, output, &record->version))
        reuse->states[job.index].record = record;
    if (reuse->contents && !reuse->states[job.index].record)
        fingerprint_of(reuse->contents, output, false);
}

struct reuse *reuse_start(const struct plan *plan, const struct reuse_options *options,
                          struct folder_outputs folders)
{
    struct reuse *reuse = allocate(1, sizeof *reuse);
    *reuse = (struct reuse){.plan = plan, .options = options, .folders = folders};
    reuse->states = allocate(plan->outputs.count, sizeof *reuse->states);
    if (!options->is_incremental && !options->history)
        return reuse;
    reuse->versions = take_versions(reuse);
    if (options->is_incremental)
        reuse->contents = take_fingerprints(reuse, BY_CONTENT);
    pipeline_run(&(struct pipeline){plan->outputs.count, plan->request.session.threads, reuse,
                                    read_sources, NULL});
    return reuse;
}

static const char *sealed_path(struct arena *arena, const struct reuse *reuse,
                               const struct output_job *output)
{
    const struct folder_outputs *folders = &reuse->folders;
    return folders->page_path ? folders->page_path(folders->context, arena, output) : output->path;
}

/* Returns the fingerprint that belongs in the output's seal. */
static struct fingerprint fingerprint_to_seal(struct reuse *reuse, const struct output_job *output,
                                              bool with_fonts)
{
    const struct folder_outputs *folders = &reuse->folders;
    struct fingerprint own = fingerprint_of(reuse->contents, output, with_fonts);
    if (!folders->page_path || !own.text[0])
        return own;
    struct digest parts[] = {digest_of(own.text, FINGERPRINT_LENGTH),
                             folders->sum_links(folders->context, output),
                             folders->sum_parts(folders->context, output)};
    return fingerprint_from_digest(digest_of(parts, sizeof parts), with_fonts);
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

static struct digest sum_links(const struct reuse *reuse, const struct output_job *output)
{
    const struct folder_outputs *folders = &reuse->folders;
    return folders->sum_links ? folders->sum_links(folders->context, output) : (struct digest){0};
}

static void write_history(const struct reuse *reuse, struct watch_history *history)
{
    const output_list *outputs = &reuse->plan->outputs;
    watch_history_free(history);
    history->outputs = dictionary_new(&history->arena);
    for (size_t i = 0; i < outputs->count; i++) {
        const struct output_job *output = &outputs->items[i];
        struct record *record = ARENA_NEW(&history->arena, struct record);
        record->version = fingerprint_of(reuse->versions, output, reuse->states[i].needs_fonts);
        record->plan_failure =
            arena_string(&history->arena, output->failure ? output->failure : "");
        record->links = sum_links(reuse, output);
        record->file_count = reuse->states[i].file_count;
        record->has_failed = reuse->states[i].has_failed;
        const char *key = record_key(&history->arena, output);
        *dictionary_slot(history->outputs, key, strlen(key)) = record;
    }
}

/* An output whose sources were saved during the run may not show what its fingerprint says. */
static bool clear_doubtful_fingerprints(struct reuse *reuse, struct error *err)
{
    const output_list *outputs = &reuse->plan->outputs;
    struct fingerprints *latest = take_versions(reuse);
    bool done = true;
    for (size_t i = 0; i < outputs->count && done; i++) {
        const struct output_state *state = &reuse->states[i];
        const struct output_job *output = &outputs->items[i];
        if (!state->was_given_fingerprint)
            continue;
        struct fingerprint first = fingerprint_of(reuse->versions, output, state->needs_fonts);
        if (!fingerprint_is_current(latest, output, &first))
            done = write_fingerprint(reuse, output, NULL, err);
    }
    fingerprints_free(latest);
    return done;
}

bool reuse_end(struct reuse *reuse, struct error *err)
{
    bool done = reuse->contents ? clear_doubtful_fingerprints(reuse, err) : true;
    if (reuse->options->history)
        write_history(reuse, reuse->options->history);
    fingerprints_free(reuse->versions);
    fingerprints_free(reuse->contents);
    free(reuse->states);
    free(reuse);
    return done;
}

static bool is_kept_by_history(struct reuse *reuse, const struct output_job *output)
{
    struct output_state *state = &reuse->states[output->number];
    const struct record *record = state->record;
    if (!record || strcmp(record->plan_failure, output->failure ? output->failure : "") != 0)
        return false;
    if (!digests_equal(record->links, sum_links(reuse, output)))
        return false;
    struct arena scratch = {0};
    bool is_lost =
        !record->has_failed && !file_exists(&disk_files, sealed_path(&scratch, reuse, output));
    arena_free(&scratch);
    if (is_lost)
        return false;
    state->needs_fonts = fingerprint_has_fonts(&record->version);
    state->file_count = record->file_count;
    state->has_failed = record->has_failed;
    return true;
}

static bool is_kept_by_content(struct reuse *reuse, const struct output_job *output)
{
    struct fingerprint carried;
    if (!reuse->contents || output->failure)
        return false;
    struct arena scratch = {0};
    bool is_sealed = seal_read_fingerprint(sealed_path(&scratch, reuse, output), &carried);
    arena_free(&scratch);
    if (!is_sealed)
        return false;
    if (fingerprint_has_fonts(&carried))
        fingerprints_read_fonts(reuse->versions);
    struct fingerprint current =
        fingerprint_to_seal(reuse, output, fingerprint_has_fonts(&carried));
    if (strcmp(current.text, carried.text) != 0)
        return false;
    reuse->states[output->number].needs_fonts = fingerprint_has_fonts(&carried);
    return true;
}

bool reuse_keeps(struct reuse *reuse, const struct output_job *output)
{
    struct output_state *state = &reuse->states[output->number];
    state->is_kept = is_kept_by_history(reuse, output) || is_kept_by_content(reuse, output);
    return state->is_kept;
}

bool reuse_needed_fonts(const struct reuse *reuse, const struct output_job *output)
{
    return reuse->states[output->number].needs_fonts;
}

static void note_font(void *context, const char *path)
{
    struct output_state *state = context;
    state->needs_fonts = true;
    fingerprints_read_fonts(state->reuse->versions);
    if (state->reuse->contents)
        fingerprints_read_fonts(state->reuse->contents);
    if (state->next_observer.note)
        state->next_observer.note(state->next_observer.context, path);
}

struct path_observer reuse_observe(struct reuse *reuse, const struct output_job *output,
                                   struct path_observer next)
{
    if (!reuse->versions)
        return next;
    struct output_state *state = &reuse->states[output->number];
    state->reuse = reuse;
    state->record = NULL;
    state->next_observer = next;
    /* A frame may be copied from an earlier one, and then builds no scene of its own. */
    if (output->frame)
        state->needs_fonts = state[-1].needs_fonts;
    return (struct path_observer){note_font, state};
}

bool reuse_note_made(struct reuse *reuse, const struct output_job *output, struct error *err)
{
    if (!reuse->contents)
        return true;
    struct output_state *state = &reuse->states[output->number];
    struct fingerprint fingerprint = fingerprint_to_seal(reuse, output, state->needs_fonts);
    state->was_given_fingerprint = fingerprint.text[0];
    return write_fingerprint(reuse, output, state->was_given_fingerprint ? &fingerprint : NULL,
                             err);
}

void reuse_note_failed(struct reuse *reuse, const struct output_job *output)
{
    reuse->states[output->number].has_failed = true;
}

void reuse_note_file_count(struct reuse *reuse, const struct output_job *output, int64_t count)
{
    reuse->states[output->number].file_count = count;
}

int64_t reuse_file_count(const struct reuse *reuse, const struct output_job *output)
{
    return reuse->states[output->number].file_count;
}

enum reuse_outcome reuse_outcome(const struct reuse *reuse, const struct output_job *output)
{
    const struct output_state *state = &reuse->states[output->number];
    if (state->has_failed)
        return OUTPUT_FAILED;
    return state->is_kept ? OUTPUT_KEPT : OUTPUT_MADE;
}
