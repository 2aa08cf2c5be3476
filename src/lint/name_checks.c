/* The rule about names that are rare, and much like a common one. */
#include "base/text.h"
#include "lint/checker.h"
#include "lint/spelling.h"
#include "scene/selectors.h"

#include <stdlib.h>

enum { COMMON_TO_RARE = 10 };

/* A name is compared only with the others of its family. */
enum family_kind { OBJECT_CLASSES, MAP_PROPERTIES, OBJECT_PROPERTIES };

/* The uses of one name in one file. */
struct name_use {
    enum family_kind kind;
    const char *class_name; /* It is that of the objects whose properties these are, or "". */
    const char *name;
    bool is_declared;      /* The project has the name, so it is right. */
    struct location place; /* It is that of the first use. */
    size_t count;
    size_t total; /* It counts the uses in all files. */
};

static void note_use(struct checker *checker, const struct element *element, struct name_use use)
{
    use.class_name = keep_text(checker, use.class_name);
    use.name = keep_text(checker, use.name);
    uintptr_t key[] = {(uintptr_t)element->file, use.kind, (uintptr_t)use.class_name,
                       (uintptr_t)use.name};
    struct name_use **known = dictionary_slot(checker->name_uses_by_file, key, sizeof key);
    if (!*known) {
        use.place = location_of(checker, element);
        *known = arena_copy(checker->arena, &use, 1, sizeof use);
        ARENA_APPEND(checker->arena, checker->name_uses, *known);
    }
    (*known)->count++;
}

/* A name counts where it is written, and not where it is inherited. */
void note_names(struct checker *checker, const struct element *element)
{
    const char *own_class = details_string(element->details, "class", NULL);
    const char *class_name = element->object ? object_class(element->object) : own_class;
    const struct custom_type *class =
        checker->schema && class_name ? schema_find(checker->schema, class_name, NULL) : NULL;
    if (element->object && own_class)
        note_use(checker, element,
                 (struct name_use){OBJECT_CLASSES, "", own_class, .is_declared = class != NULL});
    struct name_use use = {.kind = element->object ? OBJECT_PROPERTIES : MAP_PROPERTIES,
                           .class_name = element->object && class_name ? class_name : ""};
    struct element of_property = *element;
    for (size_t i = 0; i < element->details->properties.count; i++) {
        const struct property *property = &element->details->properties.items[i];
        use.name = property->name;
        use.is_declared = class_find_member(class, property->name) != NULL;
        of_property.line = property->line;
        note_use(checker, &of_property, use);
    }
}

static int compare_families(const struct name_use *a, const struct name_use *b)
{
    return a->kind != b->kind ? COMPARE(a->kind, b->kind) : strcmp(a->class_name, b->class_name);
}

/* Within a family, the commonest names come first. */
static int compare_uses(const void *left, const void *right)
{
    const struct name_use *a = *(struct name_use *const *)left;
    const struct name_use *b = *(struct name_use *const *)right;
    int order = compare_families(a, b);
    if (!order)
        order = COMPARE(b->total, a->total);
    return order ? order : strcmp(a->name, b->name);
}

/* The uses must be sorted, so that those of one name are together. */
static void count_totals(struct name_use **uses, size_t count)
{
    for (size_t start = 0, end = 0; start < count;) {
        size_t total = 0;
        for (; end < count && !compare_uses(&uses[start], &uses[end]); end++)
            total += uses[end]->count;
        for (; start < end; start++)
            uses[start]->total = total;
    }
}

static const char *describe(struct arena *arena, const struct name_use *use)
{
    if (use->kind == OBJECT_CLASSES)
        return arena_format(arena, "class '%s'", use->name);
    if (use->kind == MAP_PROPERTIES)
        return arena_format(arena, "map property '%s'", use->name);
    if (!use->class_name[0])
        return arena_format(arena, "property '%s'", use->name);
    return arena_format(arena, "property '%s' of class '%s'", use->name, use->class_name);
}

/* Each file that has a rare name gets a problem, and all of those have one key. */
static void check_family(struct checker *checker, struct name_use *const *uses, size_t count)
{
    struct arena scratch = {0};
    string_list common = {0};
    struct dictionary *by_name = dictionary_new(&scratch);
    for (size_t i = 0; i < count && uses[i]->total >= COMMON_TO_RARE; i++) {
        void **first = dictionary_text_slot(by_name, uses[i]->name);
        if (!*first)
            ARENA_APPEND(&scratch, common, uses[i]->name);
        *first = uses[i];
    }
    const struct dictionary *spelling = spelling_of(&scratch, common);
    for (size_t i = 0; i < count; i++) {
        const struct name_use *use = uses[i];
        if (use->is_declared || use->total * COMMON_TO_RARE > uses[0]->total)
            continue;
        const char *like = spelling_find(spelling, use->name);
        const struct name_use *usual = like ? dictionary_get(by_name, like) : NULL;
        if (!usual || use->total * COMMON_TO_RARE > usual->total)
            continue;
        struct problem problem = {RULE_MISSPELT_NAME, use->place, .key = describe(&scratch, use),
                                  .count = use->count};
        add_problem_as(checker, problem, "%s has %zu %s; did you mean '%s', which has %zu?",
                       problem.key, use->total, use->total == 1 ? "use" : "uses", like,
                       usual->total);
    }
    arena_free(&scratch);
}

void check_spelling(struct checker *checker)
{
    struct name_use **uses = checker->name_uses.items;
    size_t count = checker->name_uses.count;
    if (!count)
        return;
    qsort(uses, count, sizeof(struct name_use *), compare_uses);
    count_totals(uses, count);
    qsort(uses, count, sizeof(struct name_use *), compare_uses);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && !compare_families(uses[start], uses[end]))
            end++;
        check_family(checker, uses + start, end - start);
    }
}
