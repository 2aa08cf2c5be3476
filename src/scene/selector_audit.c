/* Finds the selectors that match in no input of a run. */
#include "scene/selection.h"

enum target { LAYERS, OBJECTS, CLASSES, MARKERS };

static const char *const nouns[] = {
    [LAYERS] = "layer", [OBJECTS] = "object", [CLASSES] = "class", [MARKERS] = "object"};

struct audited {
    enum setting setting;
    const char *typed;
    enum target target;
    bool matched;
    const char *nearest; /* This is a name to suggest, or NULL. */
};

struct selector_audit {
    struct arena *arena;
    const struct selection *selection;
    LIST(struct audited) selectors;
    const char *first_input;
    size_t input_count;
};

static void audit_all(struct selector_audit *audit, enum setting setting,
                      const selector_list *typed, enum target target)
{
    for (size_t i = 0; i < typed->count; i++)
        ARENA_APPEND(audit->arena, audit->selectors,
                     (struct audited){setting, typed->items[i], target, false, NULL});
}

struct selector_audit *selector_audit_new(struct arena *arena, const struct selection *selection)
{
    struct selector_audit *audit = ARENA_NEW(arena, struct selector_audit);
    *audit = (struct selector_audit){.arena = arena, .selection = selection};
    audit_all(audit, SETTING_SHOW_LAYER, &selection->show_layers, LAYERS);
    audit_all(audit, SETTING_HIDE_LAYER, &selection->hide_layers, LAYERS);
    audit_all(audit, SETTING_SHOW_OBJECT, &selection->show_objects, OBJECTS);
    audit_all(audit, SETTING_HIDE_OBJECT, &selection->hide_objects, OBJECTS);
    audit_all(audit, SETTING_SHOW_CLASS, &selection->show_classes, CLASSES);
    audit_all(audit, SETTING_HIDE_CLASS, &selection->hide_classes, CLASSES);
    audit_all(audit, SETTING_TOGGLE_LAYER, &selection->toggled_layers, LAYERS);
    audit_all(audit, SETTING_MARKERS, &selection->markers, MARKERS);
    for (size_t i = 0; i < selection->opacities.count; i++)
        ARENA_APPEND(arena, audit->selectors,
                     (struct audited){.setting = SETTING_OPACITY,
                                      .typed = selection->opacities.items[i].selector,
                                      .target = LAYERS});
    return audit;
}

static void look_for_match(struct selector_audit *audit, struct audited *selector,
                           const named_list *things, struct arena *scratch)
{
    if (selector->matched)
        return;
    struct selector fitted = selector_fit(scratch, selector->typed, things);
    selector->matched = selector_matches_some(fitted, things);
    if (selector->matched || selector->nearest)
        return;
    const char *nearest = selector_nearest_name(selector->typed, things);
    if (nearest)
        selector->nearest = arena_string(audit->arena, nearest);
}

void selector_audit_add(struct selector_audit *audit, const struct world *world)
{
    struct arena scratch = {0};
    struct world_names names = world_list_names(&scratch, selection_wants(audit->selection), world);
    const named_list *things_of[] = {[LAYERS] = &names.layers,
                                     [OBJECTS] = &names.objects,
                                     [CLASSES] = &names.classes,
                                     [MARKERS] = &names.markers};
    /* An input that shows nothing does not count. It fails, and its own message says why. */
    struct selectors show = selectors_fit(&scratch, &audit->selection->show_layers, &names.layers);
    if (selectors_show_something(show, &names.layers)) {
        if (!audit->input_count)
            audit->first_input = arena_string(audit->arena, world->path);
        audit->input_count++;
        for (size_t i = 0; i < audit->selectors.count; i++) {
            struct audited *selector = &audit->selectors.items[i];
            look_for_match(audit, selector, things_of[selector->target], &scratch);
        }
    }
    arena_free(&scratch);
}

struct selector_audit *selector_audit_copy(struct arena *arena, const struct selector_audit *audit)
{
    struct selector_audit *copy = ARENA_NEW(arena, struct selector_audit);
    copy->arena = arena;
    for (size_t i = 0; i < audit->selectors.count; i++)
        ARENA_APPEND(arena, copy->selectors, (struct audited){0});
    selector_audit_merge(copy, audit);
    return copy;
}

void selector_audit_merge(struct selector_audit *audit, const struct selector_audit *other)
{
    if (other->input_count && !audit->input_count)
        audit->first_input = arena_string(audit->arena, other->first_input);
    audit->input_count += other->input_count;
    for (size_t i = 0; i < audit->selectors.count; i++) {
        struct audited *selector = &audit->selectors.items[i];
        const struct audited *found = &other->selectors.items[i];
        selector->matched |= found->matched;
        if (found->nearest && !selector->nearest)
            selector->nearest = arena_string(audit->arena, found->nearest);
    }
}

void selector_audit_report(const struct selector_audit *audit, const struct warning_sink *warnings)
{
    for (size_t i = 0; audit->input_count && i < audit->selectors.count; i++) {
        struct audited selector = audit->selectors.items[i];
        if (selector.matched)
            continue;
        struct error miss;
        selector_describe_miss(setting_name(selector.setting), selector.typed,
                               nouns[selector.target], selector.nearest, &miss);
        if (audit->input_count == 1)
            warn(warnings, "%s: %s", audit->first_input, miss.message);
        else
            warn(warnings, "%s in any input", miss.message);
    }
}
