/* Reads each input for what the plan must know: the files that it names, and its pictures. */
#include "batch/plan.h"
#include "batch/planned_input.h"

#include "base/dictionary.h"
#include "base/digest.h"
#include "base/pipeline.h"
#include "base/stated_limits.h"
#include "batch/freshness/scan_memory.h"
#include "files/locate.h"
#include "files/path.h"
#include "load/file_kind.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* This bounds the tilesets that are kept for the next member of a world. */
enum { IDLE_TILESET_BYTES = 16 * 1024 * 1024 };

/* Divides an input into the pictures that the template asks for: by member, then by object, then by
 * layer, and then into parts. */
struct divider {
    struct arena *arena; /* It is the plan's. */
    struct arena scratch;
    const struct plan *plan;
    const struct session *session;
    const struct layer_filter *layer_filter;
    struct planned_input *input;
    struct scene_cache *views; /* It is NULL unless the objects of a map are being listed. */
    bool has_found_object;
    struct error *err;
};

/* Makes the names of one input's maps, or of one picture's layers, differ. */
struct namer {
    struct arena *arena; /* It holds the names. */
    struct dictionary *last_suffixes;
};

static unsigned **suffix_slot(struct namer namer, const char *name)
{
    const char *key = path_comparable(namer.arena, name);
    return dictionary_text_slot(namer.last_suffixes, key);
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

/* Whether a layer would be drawn but for the options that select among layers. */
static bool is_drawable(const struct layer *layer, const struct selection *selection)
{
    return layer->kind != GROUP_LAYER && layer->opacity > 0 &&
           (layer->visible || selection->ignore_visibility);
}

static struct namer namer_new(struct divider *divider)
{
    return (struct namer){divider->arena, dictionary_new(&divider->scratch)};
}

/* A picture that cannot be measured counts as one pixel, and drawing that reports the cause. */
static struct position measure(const struct divider *divider, struct subject subject)
{
    struct scene_request request = session_request(divider->session);
    focus_request(&request, subject.focus);
    request.cache = divider->views;
    struct arena scratch = {0};
    const struct view *view = view_of_request(&scratch, &request, IGNORE_ERROR);
    struct position size = view ? view->size : (struct position){1, 1};
    arena_free(&scratch);
    return size;
}

static bool add_parts(struct divider *divider, struct subject subject, struct position size)
{
    struct planned_input *input = divider->input;
    struct position side = divider->plan->request.part_size;
    const char *path = divider->session->world->path;
    struct encode_options limits = {.format = FORMAT_PNG,
                                    .max_pixels = divider->plan->request.encoding.max_pixels};
    if (!image_format_check_size(&limits, size.x, size.y, divider->err))
        return FAIL_IN(divider->err, "%s", path);
    int64_t count = ceil_divide(size.x, side.x) * ceil_divide(size.y, side.y);
    int64_t frame_count = max64(divider->plan->request.frame_count, 1);
    if ((int64_t)input->subjects.count + count > MAX_PARTS / frame_count)
        return FAIL(divider->err,
                    "%s: %s cuts %" PRId64 " x %" PRId64
                    " pixels into more than the limit of %d images%s",
                    path, setting_name(SETTING_SPLIT), size.x, size.y, MAX_PARTS,
                    frame_count > 1 ? ", counting each frame" : "");
    for (int64_t top = 0; top < size.y; top += side.y) {
        for (int64_t left = 0; left < size.x; left += side.x) {
            subject.focus.part = rect_intersection(rect_at(left, top, side.x, side.y),
                                                   rect_at(0, 0, size.x, size.y));
            ARENA_APPEND(divider->arena, input->subjects, subject);
        }
    }
    return true;
}

/* `size` counts only if the picture is to be split. */
static bool add_picture(struct divider *divider, struct subject subject, struct position size)
{
    if (divider->plan->request.part_size.x)
        return add_parts(divider, subject, size);
    ARENA_APPEND(divider->arena, divider->input->subjects, subject);
    return true;
}

/* `subject` shows all of `world`. */
static bool add_layers(struct divider *divider, struct subject subject, const struct world *world)
{
    /* All the layers of a picture have its size. */
    struct position size = {0};
    if (divider->plan->request.part_size.x)
        size = measure(divider, subject);
    if (!divider->plan->target.uses[PLACEHOLDER_LAYER])
        return add_picture(divider, subject, size);
    /* A layer that is left out has the name that it would have if all were selected. */
    struct namer selected = namer_new(divider), all = namer_new(divider);
    for (size_t i = 0; i < world->map_count; i++) {
        for (const struct layer *layer = world->maps[i].map->layers; layer; layer = layer->next) {
            subject.focus.layer++;
            bool could_be_drawn = is_drawable(layer, &divider->session->options.selection);
            if (could_be_drawn)
                subject.layer_name = unique_name(all, layer->name);
            if (layer_filter_takes_layer(divider->layer_filter, layer)) {
                subject.layer_name = unique_name(selected, layer->name);
                if (!add_picture(divider, subject, size))
                    return false;
            } else if (could_be_drawn) {
                ARENA_APPEND(divider->arena, divider->input->unselected, subject);
            }
        }
    }
    return true;
}

/* Lists the named objects that are not in `found`, so that their goldens are not taken for stale.
 * `found` is in the order of the files. */
static void note_unselected_objects(struct divider *divider, struct subject subject,
                                    const struct world *world, const found_object_list *found)
{
    found_object_list all = objects_find(&divider->scratch, world, NULL);
    struct namer namer = namer_new(divider);
    subject.layer_name = NULL;
    size_t next = 0;
    for (size_t i = 0; i < all.count; i++) {
        const struct object *object = all.items[i].object;
        if (next < found->count && found->items[next].object == object) {
            next++;
        } else if (object->name[0]) {
            subject.object_name = unique_name(namer, object->name);
            ARENA_APPEND(divider->arena, divider->input->unselected, subject);
        }
    }
}

static bool add_objects(struct divider *divider, struct subject subject, const struct world *world)
{
    if (!divider->plan->target.uses[PLACEHOLDER_OBJECT])
        return add_layers(divider, subject, world);
    const char *selector = divider->session->options.framing.crop_object;
    found_object_list found = objects_find(&divider->scratch, world, selector);
    if (divider->plan->request.compares_first)
        note_unselected_objects(divider, subject, world, &found);
    struct namer namer = namer_new(divider);
    divider->views = scene_cache_new();
    bool added = true;
    for (size_t i = 0; added && i < found.count; i++) {
        divider->has_found_object = true;
        subject.focus.object = (int64_t)i;
        subject.object_name = unique_name(namer, found.items[i].object->name);
        added = add_layers(divider, subject, world);
    }
    scene_cache_free(divider->views);
    divider->views = NULL;
    return added;
}

static bool add_members(struct divider *divider)
{
    const struct world *world = divider->session->world;
    struct subject subject = WHOLE_INPUT;
    if (!divider->plan->target.uses[PLACEHOLDER_MAP])
        return add_objects(divider, subject, world);
    struct namer namer = namer_new(divider);
    for (size_t i = 0; i < world->map_count; i++) {
        struct world member = world_member(world, i);
        subject.focus.member = (int64_t)i;
        subject.map_name = unique_name(namer, path_stem(&divider->scratch, path_name(member.path)));
        if (!add_objects(divider, subject, &member))
            return false;
    }
    return true;
}

static bool divide(struct divider *divider)
{
    const struct world *world = divider->session->world;
    const struct scene_options *options = &divider->session->options;
    divider->layer_filter =
        layer_filter_new(&divider->scratch, &options->selection, world, divider->err);
    if (!divider->layer_filter)
        return false;
    if (!add_members(divider))
        return false;
    if (divider->input->subjects.count)
        return true;
    if (!divider->plan->target.uses[PLACEHOLDER_OBJECT] || divider->has_found_object)
        return FAIL(divider->err, "%s: no layer is drawn, so {layer} gives no image", world->path);
    /* Among many maps, some may well have no rooms. */
    if (plan_has_many_inputs(divider->plan))
        return true;
    objects_describe_miss(world, options->framing.crop_object, divider->err);
    return false;
}

/* Fills the input's subjects from its loaded session. */
static bool list_subjects(struct plan *plan, struct planned_input *input,
                          const struct session *session, struct error *err)
{
    if (!path_template_divides(&plan->target)) {
        input->subjects.items = arena_copy(&plan->arena, &WHOLE_INPUT, 1, sizeof(struct subject));
        input->subjects.count = 1;
        return true;
    }
    const struct world *world = session->world;
    input->is_world = world_has_own_file(world);
    struct divider divider = {
        .arena = &plan->arena, .plan = plan, .session = session, .input = input, .err = err};
    bool listed = divide(&divider);
    if (!listed)
        input->subjects.count = 0;
    arena_free(&divider.scratch);
    return listed;
}

struct scanner {
    struct plan *plan;
    struct scan_memory *memory; /* It may be NULL. */
    struct selector_audit *audit;
    struct dictionary *source_names; /* Maps share the names of their common files. */
    struct scan {
        const struct scan_result *recalled; /* If it is not NULL, the input is not read. */
        struct session *session;
        bool is_kept;
        struct error failure; /* It is set if the session has no world. */
    } slots[MAX_SLOTS];
};

/* Broken cells can take a map out of a world, and so change which is which. Cells also give an
 * infinite map its size. */
static bool needs_cells(const struct plan *plan)
{
    return path_template_divides(&plan->target) || plan->request.input_visitor.visit;
}

/* A search also finds other programs' files, under extensions such as .json. */
static bool is_wanted_input(struct input_file file, const struct session *session)
{
    return !file.may_be_foreign || loader_input_is_map(session->loader);
}

static void load_input(void *context, struct job job)
{
    struct scanner *scanner = context;
    struct input_file file = scanner->plan->files.list.items[job.index];
    struct scan *scan = &scanner->slots[job.slot];
    scan->recalled = NULL;
    if (file.failure)
        return;
    if (scanner->memory)
        scan->recalled = scan_memory_recall(scanner->memory, scanner->plan, file);
    if (scan->recalled)
        return;
    struct session_options options = scanner->plan->request.session;
    bool is_read_once =
        scanner->plan->files.list.count == 1 && !scanner->plan->request.reuses_outputs;
    scan->is_kept = is_read_once || file.is_stream;
    if (!scan->is_kept) {
        options.load.skips_cells = !needs_cells(scanner->plan);
        options.load.warnings = NULL;
    }
    struct input_visitor visitor = scanner->plan->request.input_visitor;
    if (visitor.visit)
        options.load.keeps_details = true;
    scan->session = session_new(&options, scanner->plan->cache);
    bool is_loaded = session_load(scan->session, file.path, &scan->failure);
    if (visitor.visit && is_loaded && is_wanted_input(file, scan->session))
        visitor.visit(visitor.context, file.path, scan->session);
}

static string_list list_sources(struct scanner *scanner, const struct loader *loader)
{
    string_list sources = {0};
    struct arena *arena = &scanner->plan->arena;
    string_list paths = loader_known_files(loader);
    for (size_t i = 0; i < paths.count; i++)
        ARENA_APPEND(arena, sources, dictionary_intern(scanner->source_names, paths.items[i]));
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
        struct session *session = session_new(&options, tilesets);
        session_load(session, world->maps[i].map->path, IGNORE_ERROR);
        struct member_sources member = {list_sources(scanner, session->loader),
                                        world->maps[i].position};
        ARENA_APPEND(&plan->arena, input->members, member);
        session_free(session);
    }
    shared_cache_free(tilesets);
}

/* The largest atlases cost most to decode again. Each of the three largest gives a part of the key,
 * from the highest: how many bits its area has, and then a hash of its name. */
static uint64_t art_order(const struct tileset_list *tilesets)
{
    uint64_t order = 0, last_part = UINT64_MAX;
    for (size_t rank = 0; rank < 3; rank++) {
        uint64_t best = 0;
        for (size_t i = 0; i < tilesets->count; i++) {
            const struct tileset *tileset = tilesets->entries[i].tileset;
            double area = (double)tileset->saved_atlas_size.x * (double)tileset->saved_atlas_size.y;
            uint64_t bits = (uint64_t)clamp64(floor64(log2(area)), 0, 31);
            uint64_t part =
                bits << 16 | (uint16_t)hash_bytes(0, tileset->name, strlen(tileset->name));
            if (part < last_part && part > best)
                best = part;
        }
        order = order << 21 | best;
        last_part = best;
    }
    return order;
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
    if (!world || !list_subjects(plan, input, scan->session, &scan->failure)) {
        input->file.failure = arena_string(&plan->arena, scan->failure.message);
        return;
    }
    input->art_order = art_order(&world->maps[0].map->tilesets);
    if (lists_sources && input->is_world && plan->target.uses[PLACEHOLDER_MAP])
        list_member_sources(scanner, input, world);
    if (scan->is_kept) {
        input->session = scan->session;
        scan->session = NULL;
    }
}

static void note_broken(struct plan *plan, struct input_file file, const struct scan *scan)
{
    file.failure = arena_string(&plan->arena, scan->failure.message);
    ARENA_APPEND(&plan->arena, plan->broken_files, file);
    warn(plan->request.session.scene.warnings, "%s; it is passed over, though it may be a map",
         file.failure);
}

static void remember(struct scanner *scanner, struct scan_result result,
                     const struct session *session)
{
    /* A world with patterns also depends on files that it does not name. */
    if (result.input.members.count || loader_pattern_folder(session->loader))
        return;
    struct arena scratch = {0};
    if (result.is_wanted) {
        struct selector_audit *audit = selector_audit_new(&scratch, &session->options.selection);
        selector_audit_add(audit, session->world);
        result.audit = audit;
    } else {
        result.input.sources = list_sources(scanner, session->loader);
    }
    for (size_t i = 0; i < result.input.sources.count; i++) {
        const char *path = result.input.sources.items[i];
        const char *found = file_locate(&scratch, session->files, path);
        if (strcmp(found, path) != 0)
            ARENA_APPEND(&scratch, result.other_paths, found);
    }
    result.property_files = loader_property_files(session->loader);
    scan_memory_keep(scanner->memory, &result);
    arena_free(&scratch);
}

static void note_read(struct scanner *scanner, struct planned_input input, struct scan *scan)
{
    struct plan *plan = scanner->plan;
    const struct session *session = scan->session;
    session_protect_files(session, plan->overwrite_rule, input.file.path);
    bool is_wanted = is_wanted_input(input.file, session);
    bool is_sound;
    if (is_wanted) {
        note_loaded(scanner, &input, scan);
        LIST_APPEND(plan->inputs, input);
        is_sound = !input.file.failure;
    } else {
        is_sound = session->world || !file_may_be_broken_map(session->files, input.file.path);
        if (!is_sound)
            note_broken(plan, input.file, scan);
    }
    if (scanner->memory && is_sound && !scan->is_kept)
        remember(scanner, (struct scan_result){.input = input, .is_wanted = is_wanted}, session);
}

/* It has the effects that reading the input again would have. */
static void note_recalled(struct scanner *scanner, struct input_file file,
                          struct scan_result result)
{
    struct plan *plan = scanner->plan;
    const struct session_options *options = &plan->request.session;
    result.input.file = file;
    overwrite_rule_add_files(plan->overwrite_rule, result.input.sources, file.path);
    overwrite_rule_add_property_files(plan->overwrite_rule, result.property_files, file.path);
    overwrite_rule_add_files(plan->overwrite_rule, options->argument_files, "the command line");
    if (result.is_wanted) {
        selector_audit_merge(scanner->audit, result.audit);
        LIST_APPEND(plan->inputs, result.input);
    }
    scan_memory_keep(scanner->memory, &result);
}

static bool note_input(void *context, struct job job)
{
    struct scanner *scanner = context;
    struct planned_input input = {.file = scanner->plan->files.list.items[job.index]};
    struct scan *scan = &scanner->slots[job.slot];
    if (scan->recalled)
        note_recalled(scanner, input.file, *scan->recalled);
    else if (scan->session)
        note_read(scanner, input, scan);
    else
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
    /* A lone input is judged more strictly, and is most likely what has been edited. */
    if (plan_has_many_inputs(plan) && !plan->request.input_visitor.visit)
        scanner->memory = plan->request.scan_memory;
    scanner->audit = selector_audit_new(&scratch, &options->scene.selection);
    scanner->source_names = dictionary_new(&plan->arena);
    struct pipeline pipeline = {plan->files.list.count, options->threads, scanner, load_input,
                                note_input};
    if (needs_cells(plan))
        pipeline_run(&pipeline);
    else
        pipeline_run_far_ahead(&pipeline);
    selector_audit_report(scanner->audit, options->scene.warnings);
    arena_free(&scratch);
}
