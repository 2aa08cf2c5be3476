#include "review/summary/headline.h"

#include "base/character.h"
#include "base/dictionary.h"
#include "base/names.h"
#include "base/text.h"
#include "review/maps/change_output.h"

#include <inttypes.h>

enum {
    MAX_NAME_SIZE = 80,
    MAX_HEADLINE_SIZE = 240, /* No phrase starts past this. */
    MAX_NAMES = 3,
    MAX_NEAR_CELLS = 10, /* Cells that spread no further are near one place. */
};

/* A span ends only at a run of as many backticks as began it. */
const char *code_span(struct arena *arena, const char *raw, size_t max_size)
{
    struct byte_sink escaped = {0};
    print_escaped(&escaped, raw[0] ? raw : "''");
    size_t size = escaped.held.count, length = 0, longest = 0, run = 0;
    const char *text = bytes_into_string(arena, &escaped.held);
    while (length < size && length < max_size)
        length += character_at(text + length, size - length).size;
    for (size_t i = 0; i < length; i++) {
        run = text[i] == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    char *fence = memset(arena_allocate(arena, longest + 2, 1), '`', longest + 1);
    const char *padding = longest ? " " : "";
    return arena_format(arena, "%s%s%.*s%s%s%s", fence, padding, (int)length, text,
                        length < size ? "..." : "", padding, fence);
}

/* What is said of some layers, of some objects, or of nothing in particular. */
struct phrase {
    const char *text;
    struct subject first;
    const void *latest; /* It is the layer or object that was counted last. */
    size_t count;
    string_list names; /* They are distinct, and the last may stand for the rest. */
};

struct sentence {
    struct arena *arena;
    LIST(struct phrase *) phrases;
    struct dictionary *by_text;
};

static const char *quoted(const struct sentence *sentence, const char *text)
{
    return code_span(sentence->arena, text, MAX_NAME_SIZE);
}

static const char *where(struct arena *arena, struct rect cells)
{
    int64_t right = cells.right - 1, bottom = cells.bottom - 1;
    if (max64(rect_width(cells), rect_height(cells)) > MAX_NEAR_CELLS)
        return arena_format(arena, "between %" PRId64 ",%" PRId64 " and %" PRId64 ",%" PRId64,
                            cells.left, cells.top, right, bottom);
    return arena_format(arena, "%s %" PRId64 ",%" PRId64, rect_area(cells) == 1 ? "at" : "near",
                        floor_divide(cells.left + right, 2), floor_divide(cells.top + bottom, 2));
}

/* The subject is a layer or an object. */
static const char *name_of(const struct sentence *sentence, struct subject subject)
{
    const struct object *object = subject.object;
    if (object && !object->name[0] && object->id)
        return arena_format(sentence->arena, "%" PRId64, object->id);
    if (object && !object->name[0])
        return arena_format(sentence->arena, "on %s", quoted(sentence, subject.layer->name));
    return quoted(sentence, object ? object->name : subject.layer->name);
}

/* Things of which the same is said share a phrase. */
static void say_of(struct sentence *sentence, struct subject subject, const char *text)
{
    struct arena *arena = sentence->arena;
    const char *key = arena_format(arena, "%d%d%s", !subject.layer, !subject.object, text);
    struct phrase **slot = dictionary_text_slot(sentence->by_text, key);
    if (!*slot) {
        *slot = arena_copy(arena, &(struct phrase){text, .first = subject}, 1, sizeof **slot);
        ARENA_APPEND(arena, sentence->phrases, *slot);
    }
    struct phrase *phrase = *slot;
    const void *thing = subject.object ? (const void *)subject.object : subject.layer;
    if (!subject.layer || thing == phrase->latest)
        return;
    phrase->latest = thing;
    phrase->count++;
    const char *name = phrase->names.count < MAX_NAMES ? name_of(sentence, subject) : "...";
    if (phrase->names.count <= MAX_NAMES &&
        !name_is_among(name, phrase->names.items, phrase->names.count))
        ARENA_APPEND(arena, phrase->names, name);
}

#define SAY(sentence, subject, ...)                                                                \
    say_of(sentence, subject, arena_format((sentence)->arena, __VA_ARGS__))
#define NO_SUBJECT ((struct subject){0})

/* A lone object goes by its class, as in "door `east`", if that is a plain word. */
static void print_phrase(struct byte_sink *out, const struct phrase *phrase)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const struct object *object = phrase->first.object;
    const char *noun = object ? object->class_name : "layer";
    if (!noun || !noun[0] || noun[strspn(noun, letters)] || strlen(noun) > MAX_NAME_SIZE)
        noun = "object";
    if (phrase->count == 1)
        sink_format(out, "%s %s", noun, phrase->names.items[0]);
    if (phrase->count > 1) {
        sink_format(out, "%zu %s", phrase->count, object ? "objects" : "layers");
        for (size_t i = 0; i < phrase->names.count; i++)
            sink_format(out, "%s%s", i ? ", " : " (", phrase->names.items[i]);
        sink_text(out, ")");
    }
    sink_text(out, phrase->text);
}

static void tell_cells(struct sentence *sentence, const struct map_changes *changes)
{
    struct rect box = {0};
    int64_t count = 0;
    string_list layers = {0};
    for (size_t i = 0; i < changes->tile_layers.count; i++) {
        const struct tile_layer_pair *layer = &changes->tile_layers.items[i];
        struct cell_tally tally = tally_changed_cells(&layer->versions);
        if (tally.count)
            ARENA_APPEND(sentence->arena, layers, quoted(sentence, layer->place.layer));
        count += tally.count;
        box = rect_union(box, tally.box);
    }
    if (!count)
        return;
    const char *names = layers.items[0];
    if (layers.count == 2)
        names = arena_format(sentence->arena, "%s and %s", names, layers.items[1]);
    else if (layers.count > 2)
        names = arena_format(sentence->arena, "%zu layers", layers.count);
    SAY(sentence, NO_SUBJECT, "%" PRId64 " cell%s of %s %s", count, count == 1 ? "" : "s", names,
        where(sentence->arena, box));
}

static const char *describe_value(const struct sentence *sentence,
                                  const struct attribute_change *change)
{
    struct arena *arena = sentence->arena;
    const char *own = change->is_property ? "" : change->name;
    if (change->is_art)
        return " repainted";
    if (change->subject.object && (!strcmp(own, "x") || !strcmp(own, "y")))
        return " moved";
    if (!strcmp(own, "width") || !strcmp(own, "height"))
        return " resized";
    if (!strcmp(own, "position") && !change->subject.map)
        return !change->before ? " added" : change->after ? " moved" : " removed";
    if (!strcmp(own, "order"))
        return " reordered";
    if (!strcmp(own, "visible") && change->after)
        return strcmp(change->after, "0") ? " shown" : " hidden";
    if (!strcmp(own, "name") && change->subject.layer && change->before && change->before[0])
        return arena_format(arena, " renamed from %s", quoted(sentence, change->before));
    if (!change->after)
        return arena_format(arena, " lost %s", quoted(sentence, change->name));
    return arena_format(arena, ": %s is now %s", quoted(sentence, change->name),
                        quoted(sentence, change->after));
}

static void tell_value(struct sentence *sentence, const struct attribute_change *change)
{
    if (change->subject.is_unpaired || change_is_bookkeeping(change))
        return;
    const char *owner = strcmp(change->owner, "map") ? quoted(sentence, change->owner) : "map";
    SAY(sentence, change->subject, "%s%s", change->subject.layer ? "" : owner,
        describe_value(sentence, change));
}

/* Tells of the objects, or else of the layers and all the rest. */
static void tell_things(struct sentence *sentence, const struct map_changes *changes,
                        bool of_objects)
{
    const change_list *things = of_objects ? &changes->objects : &changes->layers;
    for (size_t i = 0; i < things->count; i++)
        if (things->items[i].kind != CHANGE_EDITED)
            say_of(sentence, things->items[i].subject,
                   things->items[i].kind == CHANGE_ADDED ? " added" : " removed");
    for (size_t i = 0; i < changes->attributes.count; i++)
        if (of_objects == (changes->attributes.items[i].subject.object != NULL))
            tell_value(sentence, &changes->attributes.items[i]);
}

static const char *describe_picture(struct arena *arena, const struct pixel_changes *pixels,
                                    struct rect cells)
{
    if (pixels->subject != CHANGES_IN_COLORS || pixels->plays_differ)
        return pixel_changes_describe(arena, pixels);
    if (rect_is_empty(cells))
        return "looks different";
    return arena_format(arena, "looks different %s", where(arena, cells));
}

const char *headline_of(struct arena *arena, const struct report_entry *entry,
                        const struct change_sites *sites)
{
    const struct pixel_changes *pixels = entry->pixels;
    bool is_lone = entry->kind == ENTRY_ADDED || entry->kind == ENTRY_REMOVED;
    if (is_lone && sites->map_size.x)
        return arena_format(arena, "%" PRId64 " x %" PRId64 " cells", sites->map_size.x,
                            sites->map_size.y);
    if (is_lone && pixels->count)
        return arena_format(arena, "%" PRId64 " x %" PRId64 " pixels", rect_width(pixels->box),
                            rect_height(pixels->box));
    if (is_lone)
        return "it could not be drawn";
    struct arena scratch = {0};
    struct sentence sentence = {&scratch, .by_text = dictionary_new(&scratch)};
    bool has_other_cause = entry->cause && strcmp(entry->cause, CAUSE_EDITED) != 0;
    const attribute_change_list *values = &entry->changes->attributes;
    /* The maps of a world have headlines of their own. */
    for (size_t i = 0; sites->is_world && i < values->count; i++)
        if (!values->items[i].subject.map)
            tell_value(&sentence, &values->items[i]);
    if (!has_other_cause && !sites->is_world) {
        tell_cells(&sentence, entry->changes);
        tell_things(&sentence, entry->changes, true);
        tell_things(&sentence, entry->changes, false);
    }
    if (!sentence.phrases.count && (pixels->count || pixels->differ))
        say_of(&sentence, NO_SUBJECT, describe_picture(&scratch, pixels, sites->cells));
    if (pixels->is_timed && pixels->time)
        SAY(&sentence, NO_SUBJECT, "%" PRId64 " ms into its animation", pixels->time);
    if (!sentence.phrases.count && (has_other_cause || entry->old_path))
        say_of(&sentence, NO_SUBJECT, "looks the same");
    struct byte_sink text = {0};
    size_t count = 0;
    for (; count < sentence.phrases.count && text.held.count < MAX_HEADLINE_SIZE; count++) {
        sink_text(&text, count ? "; " : "");
        print_phrase(&text, sentence.phrases.items[count]);
    }
    if (count < sentence.phrases.count)
        sink_format(&text, "; and %zu more", sentence.phrases.count - count);
    arena_free(&scratch);
    return bytes_into_string(arena, &text.held);
}
