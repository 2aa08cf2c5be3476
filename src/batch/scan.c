#include "batch/plan_private.h"

#include "base/dictionary.h"
#include "base/pipeline.h"
#include "files/git_marks.h"
#include "files/output_file.h"
#include "files/path.h"
#include "load/tree/syntax.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* This bounds the tilesets that are kept for the next member of a world. */
enum { IDLE_TILESET_BYTES = 16 * 1024 * 1024 };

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
        /* Broken cells can take a map out of a world, and so change which is which. Cells also
         * give an infinite map its size. */
        options.load.skips_cells = !path_template_divides(&scanner->plan->target);
        options.load.warnings = NULL;
    }
    scan->session = session_new(&options, scanner->plan->cache);
    session_load(scan->session, file.path, &scan->failure);
}

static string_list list_sources(struct scanner *scanner, const struct loader *loader)
{
    string_list sources = {0};
    struct arena *arena = &scanner->plan->arena;
    size_t count;
    const char *const *paths = loader_known_files(loader, &count);
    for (size_t i = 0; i < count; i++) {
        const char *path = paths[i];
        const char **name =
            (const char **)dictionary_slot(scanner->source_names, path, strlen(path));
        if (!*name)
            *name = arena_string(arena, path);
        ARENA_APPEND(arena, sources, *name);
    }
    return sources;
}

/* The world's loader does not know which member named what, so each is read again by itself. */
static void list_member_sources(struct scanner *scanner, struct planned_input *input,
                                const struct world *world)
{
    struct plan *plan = scanner->plan;
    struct session_options options = plan->request.session;
    options.load = (struct load_options){.skips_cells = true};
    struct shared_cache *tilesets = shared_cache_new(IDLE_TILESET_BYTES);
    for (size_t i = 0; i < world->map_count; i++) {
        struct error ignored;
        struct session *session = session_new(&options, tilesets);
        session_load(session, world->maps[i].map->path, &ignored);
        struct member_sources member = {list_sources(scanner, session->loader),
                                        world->maps[i].position};
        ARENA_APPEND(&plan->arena, input->members, member);
        session_free(session);
    }
    shared_cache_free(tilesets);
}

static void note_loaded(struct scanner *scanner, struct planned_input *input, struct scan *scan)
{
    struct plan *plan = scanner->plan;
    const struct world *world = scan->session->world;
    bool lists_sources = plan->request.lists_sources || plan->request.reuses_outputs;
    if (lists_sources)
        input->sources = list_sources(scanner, scan->session->loader);
    if (world)
        selector_audit_add(scanner->audit, world);
    if (!world || !plan_list_subjects(plan, input, scan->session, &scan->failure)) {
        input->file.failure = arena_string(&plan->arena, scan->failure.message);
        return;
    }
    if (lists_sources && input->is_world && plan->target.uses[PLACEHOLDER_MAP])
        list_member_sources(scanner, input, world);
    if (scan->is_kept) {
        input->session = scan->session;
        scan->session = NULL;
    }
}

static bool has_git_marks(const struct file_source *files, const char *path)
{
    struct bytes text = {0};
    struct error ignored;
    bool is_read = file_read_whole(files, path, &text, &ignored);
    bool has_marks = is_read && text.count && find_git_marks(text.items, text.count, &ignored);
    free(text.items);
    return has_marks;
}

/* A file that is not even well-formed may have been a map. Scripts are not meant to be JSON. */
static bool may_be_broken_map(const struct session *session, const char *path)
{
    if (session->world)
        return false;
    if (!strcasecmp(path_extension(path), "js"))
        return has_git_marks(session->files, path);
    return !file_is_well_formed(session->files, path);
}

static void note_if_broken(struct plan *plan, struct input_file file, const struct scan *scan)
{
    if (!may_be_broken_map(scan->session, file.path))
        return;
    file.failure = arena_string(&plan->arena, scan->failure.message);
    ARENA_APPEND(&plan->arena, plan->broken_files, file);
    warn(plan->request.session.scene.warnings, "%s; it is passed over, though it may be a map",
         file.failure);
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
            note_if_broken(scanner->plan, input.file, scan);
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
