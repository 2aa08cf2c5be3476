/* Divides an input into the pictures that the template asks for: by member, then by object, then by
 * layer, and then into parts. */
#include "batch/plan.h"
#include "batch/planned_input.h"

#include "base/dictionary.h"
#include "base/stated_limits.h"
#include "files/path.h"

#include <inttypes.h>
#include <string.h>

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
    return (unsigned **)dictionary_slot(namer.last_suffixes, key, strlen(key));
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
    struct error ignored;
    const struct view *view = view_of_request(&scratch, &request, &ignored);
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

bool plan_list_subjects(struct plan *plan, struct planned_input *input,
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
