#include "batch/freshness/scan_memory.h"

#include "base/dictionary.h"

#include <string.h>

struct round {
    struct arena *arena;
    struct dictionary *results; /* Its keys are the inputs' paths. */
    struct dictionary *texts;   /* Maps share the names of their common files. */
};

struct scan_memory {
    struct round rounds[2]; /* The last round and this one take turns in these. */
    size_t current;
    const struct dictionary *edited;
};

struct scan_memory *scan_memory_new(struct arena *arena)
{
    struct scan_memory memory = {
        .rounds = {{.arena = arena_child(arena)}, {.arena = arena_child(arena)}}};
    return arena_copy(arena, &memory, 1, sizeof memory);
}

void scan_memory_start_round(struct scan_memory *memory, const struct dictionary *edited)
{
    memory->edited = memory->rounds[memory->current].results ? edited : NULL;
    memory->current = !memory->current;
    struct round *round = &memory->rounds[memory->current];
    arena_free(round->arena);
    round->results = dictionary_new(round->arena);
    round->texts = dictionary_new(round->arena);
}

static bool is_any_edited(const struct scan_memory *memory, string_list paths)
{
    for (size_t i = 0; i < paths.count; i++)
        if (dictionary_get(memory->edited, paths.items[i]))
            return true;
    return false;
}

const struct scan_result *scan_memory_recall(const struct scan_memory *memory,
                                             const struct plan *plan, struct input_file file)
{
    if (!memory->edited || is_any_edited(memory, plan->request.session.argument_files))
        return NULL;
    const struct scan_result *result =
        dictionary_get(memory->rounds[!memory->current].results, file.path);
    if (!result || result->input.file.may_be_foreign != file.may_be_foreign)
        return NULL;
    if (is_any_edited(memory, result->input.sources) || is_any_edited(memory, result->other_paths))
        return NULL;
    return result;
}

static string_list keep_paths(struct round *round, string_list paths)
{
    string_list kept = {0};
    for (size_t i = 0; i < paths.count; i++)
        ARENA_APPEND(round->arena, kept, dictionary_intern(round->texts, paths.items[i]));
    return kept;
}

static struct planned_input keep_input(struct round *round, const struct planned_input *input)
{
    struct planned_input kept = {.file.may_be_foreign = input->file.may_be_foreign,
                                 .is_world = input->is_world,
                                 .sources = keep_paths(round, input->sources)};
    for (size_t i = 0; i < input->subjects.count; i++) {
        struct subject subject = input->subjects.items[i];
        subject.map_name = dictionary_intern(round->texts, subject.map_name);
        subject.object_name = dictionary_intern(round->texts, subject.object_name);
        subject.layer_name = dictionary_intern(round->texts, subject.layer_name);
        ARENA_APPEND(round->arena, kept.subjects, subject);
    }
    return kept;
}

void scan_memory_keep(struct scan_memory *memory, const struct scan_result *result)
{
    struct round *round = &memory->rounds[memory->current];
    struct scan_result *kept = arena_copy(round->arena, result, 1, sizeof *result);
    kept->input = keep_input(round, &result->input);
    kept->property_files = keep_paths(round, result->property_files);
    kept->other_paths = keep_paths(round, result->other_paths);
    if (result->audit)
        kept->audit = selector_audit_copy(round->arena, result->audit);
    const char *path = result->input.file.path;
    dictionary_put(round->results, path, kept);
}
