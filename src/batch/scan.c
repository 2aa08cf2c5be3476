#include "batch/plan_private.h"

#include "base/dictionary.h"
#include "base/pipeline.h"
#include "files/output_file.h"
#include "files/path.h"
#include "load/tree/syntax.h"

#include <string.h>
#include <strings.h>

struct scanner {
    struct plan *plan;

    struct selector_audit *audit;
    struct dictionary *source_names; /* so that maps share the names of their common files */
    struct scan {
        struct session *session;
        bool is_kept;
        struct error failure; /* if the session has no world */
    } slots[MAX_SLOTS];
};

static void load_input(void *context, struct job job)
{
    struct scanner *scanner = context;
    struct input_file file = scanner->plan->files.list.items[job.index];
    struct scan *scan = &scanner->slots[job.slot];
    if (file.failure)
        return;
    struct session_options options = scanner->plan->request.session;
    bool is_read_once =
        scanner->plan->files.list.count == 1 && !scanner->plan->request.reuses_outputs;
    scan->is_kept = is_read_once || output_file_is_stream(file.path);
    if (!scan->is_kept) {
        /* Broken cells can take a map out of a world, and so change which is which. */
        options.load.skips_cells = !scanner->plan->target.uses[PLACEHOLDER_MAP] &&
                                   !scanner->plan->target.uses[PLACEHOLDER_LAYER];
        options.load.warnings = NULL;
    }
    scan->session = session_new(&options, scanner->plan->cache);
    session_load(scan->session, file.path, &scan->failure);
}

/* Makes the names of one input's maps, or of one picture's layers, differ. */
struct namer {
    struct arena *arena;
    struct dictionary *last_suffixes;
};

static unsigned **suffix_slot(struct namer namer, const char *name)
{
    return (unsigned **)dictionary_slot(namer.last_suffixes, name, strlen(name));
}

static const char *unique_name(struct namer namer, const char *wanted)
{
    const char *plain = name_for_path(namer.arena, wanted), *name = plain;
    unsigned *last_suffix = *suffix_slot(namer, plain);
    while (*suffix_slot(namer, name)) {
        *last_suffix += 1;
        name = arena_format(namer.arena, "%s-%u", plain, *last_suffix);
    }
    *suffix_slot(namer, name) = arena_copy(namer.arena, &(unsigned){1}, 1, sizeof(unsigned));
    return name;
}

const struct layer *world_layer_at(const struct world *world, int64_t number)
{
    for (size_t i = 0; i < world->map_count; i++) {
        for (const struct layer *layer = world->maps[i].map->layers; layer; layer = layer->next) {
            if (!number)
                return layer;
            number--;
        }
    }
    return NULL;
}

/* Whether a layer would be drawn but for the options that select among layers. */
static bool is_drawable(const struct layer *layer, const struct selection *selection)
{
    return layer->kind != GROUP_LAYER && layer->opacity > 0 &&
           (layer->visible || selection->ignore_visibility);
}

/* `subject` shows all of `world`. */
static void add_layer_subjects(struct arena *arena, struct planned_input *input,
                               struct subject subject, const struct world *world,
                               const struct layer_filter *filter, const struct selection *selection)
{
    /* A layer that is left out has the name that it would have if all were selected. */
    struct namer selected = {arena, dictionary_new(arena)}, all = {arena, dictionary_new(arena)};
    for (size_t i = 0; i < world->map_count; i++) {
        for (const struct layer *layer = world->maps[i].map->layers; layer; layer = layer->next) {
            subject.layer++;
            bool could_be_drawn = is_drawable(layer, selection);
            if (could_be_drawn)
                subject.layer_name = unique_name(all, layer->name);
            if (layer_filter_takes_layer(filter, layer)) {
                subject.layer_name = unique_name(selected, layer->name);
                ARENA_APPEND(arena, input->subjects, subject);
            } else if (could_be_drawn) {
                ARENA_APPEND(arena, input->unselected, subject);
            }
        }
    }
}

static bool list_subjects(struct scanner *scanner, struct planned_input *input,
                          const struct world *world, struct error *err)
{
    struct arena *arena = &scanner->plan->arena;
    bool by_map = scanner->plan->target.uses[PLACEHOLDER_MAP];
    bool by_layer = scanner->plan->target.uses[PLACEHOLDER_LAYER];
    struct subject subject = WHOLE_INPUT;
    if (!by_map && !by_layer) {
        input->subjects.items = arena_copy(arena, &subject, 1, sizeof subject);
        input->subjects.count = 1;
        return true;
    }
    input->is_world = strcmp(world->path, world->maps[0].map->path) != 0;
    const struct selection *selection = &scanner->plan->request.session.scene.selection;
    const struct layer_filter *layer_filter = layer_filter_new(arena, selection, world, err);
    if (!layer_filter)
        return false;
    struct namer namer = {arena, dictionary_new(arena)};
    for (size_t i = 0; i < (by_map ? world->map_count : 1); i++) {
        struct world part = by_map ? world_member(world, i) : *world;
        if (by_map) {
            subject.member = (int64_t)i;
            subject.map_name = unique_name(namer, path_stem(arena, path_name(part.path)));
        }
        if (by_layer)
            add_layer_subjects(arena, input, subject, &part, layer_filter, selection);
        else
            ARENA_APPEND(arena, input->subjects, subject);
    }
    return input->subjects.count ||
           FAIL(err, "%s: no layer is drawn, so {layer} gives no image", world->path);
}

static void list_sources(struct scanner *scanner, struct planned_input *input,
                         const struct loader *loader)
{
    struct arena *arena = &scanner->plan->arena;
    size_t count;
    const char *const *paths = loader_known_files(loader, &count);
    for (size_t i = 0; i < count; i++) {
        const char *path = paths[i];
        const char **name =
            (const char **)dictionary_slot(scanner->source_names, path, strlen(path));
        if (!*name)
            *name = arena_string(arena, path);
        ARENA_APPEND(arena, input->sources, *name);
    }
}

static void note_loaded(struct scanner *scanner, struct planned_input *input, struct scan *scan)
{
    struct plan *plan = scanner->plan;
    const struct world *world = scan->session->world;
    if (plan->request.lists_sources || plan->request.reuses_outputs)
        list_sources(scanner, input, scan->session->loader);
    if (world)
        selector_audit_add(scanner->audit, world);
    if (!world || !list_subjects(scanner, input, world, &scan->failure)) {
        input->file.failure = arena_string(&plan->arena, scan->failure.message);
    } else if (scan->is_kept) {
        input->session = scan->session;
        scan->session = NULL;
    }
}

/* A file that is not even well-formed may have been a map. Scripts are not meant to be JSON. */
static void warn_if_broken(const struct plan *plan, const char *path, const struct scan *scan)
{
    if (scan->session->world || !strcasecmp(path_extension(path), "js"))
        return;
    if (!file_is_well_formed(scan->session->files, path))
        warn(plan->request.session.scene.warnings, "%s; it is passed over, though it may be a map",
             scan->failure.message);
}

static bool note_input(void *context, struct job job)
{
    struct scanner *scanner = context;
    struct planned_input input = {.file = scanner->plan->files.list.items[job.index]};
    struct scan *scan = &scanner->slots[job.slot];
    bool is_wanted = true;
    if (scan->session) {
        session_protect_files(scan->session, scanner->plan->overwrite_rule, input.file.path);
        is_wanted = !input.file.may_be_foreign || loader_input_is_map(scan->session->loader);
        if (is_wanted)
            note_loaded(scanner, &input, scan);
        else
            warn_if_broken(scanner->plan, input.file.path, scan);
    }
    if (is_wanted)
        LIST_APPEND(scanner->plan->inputs, input);
    session_free(scan->session);
    scan->session = NULL;
    return true;
}

void plan_scan_inputs(struct plan *plan)
{
    const struct session_options *options = &plan->request.session;
    struct arena scratch = {0};
    struct scanner *scanner = ARENA_NEW(&scratch, struct scanner);
    scanner->plan = plan;
    scanner->audit = selector_audit_new(&scratch, &options->scene.selection);
    scanner->source_names = dictionary_new(&scratch);
    pipeline_run(&(struct pipeline){plan->files.list.count, options->threads, scanner, load_input,
                                    note_input});
    selector_audit_report(scanner->audit, options->scene.warnings);
    arena_free(&scratch);
}
