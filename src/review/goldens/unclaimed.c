/* Each input and each searched folder gives a pattern for the paths of its goldens. A file is
 * unclaimed if it fits such a pattern and no output has its path. Patterns and paths are compared
 * with their accents composed, since a map and its golden may spell them differently. */
#include "review/goldens/goldens.h"

#include "base/dictionary.h"
#include "base/names.h"
#include "base/text.h"
#include "batch/planned_input.h"
#include "files/locate.h"
#include "files/path.h"
#include "load/file_kind.h"
#include "output/seal.h"
#include "review/report/report_folder.h"

#include <string.h>

struct claim {
    struct path_pattern pattern;
    const struct input_file *file; /* It is NULL for a searched folder. */
};

typedef LIST(struct claim) claim_list;

struct search {
    struct arena *arena;
    const struct plan *plan;
    struct path_template template;
    size_t folder_length;        /* All the goldens' paths share so many bytes. */
    struct dictionary *inputs;   /* Its keys are the inputs' paths. */
    struct dictionary *listings; /* It gives the names in each folder of inputs. */
    claim_list scopes; /* The run answers for these, as it searches a folder or names an input. */
    claim_list spared; /* These fit the goldens of what is there, but is not checked. */
    claim_list broken; /* These are of the plan's broken files. */
    verdict_list unclaimed;
};

/* The plan's target, with a placeholder for the number that is added to the name of a frame. */
static struct path_template whole_template(struct arena *arena, const struct plan *plan)
{
    const char *text = name_compose(arena, plan->target.text);
    if (plan->request.frame_count && !plan->target.uses[PLACEHOLDER_FRAME])
        text = path_with_suffix(arena, text, "{frame}");
    struct path_template template;
    path_template_parse(text, &template, IGNORE_ERROR);
    return template;
}

static bool splits_inputs(const struct path_template *template)
{
    return path_template_divides(template) || template->uses[PLACEHOLDER_FRAME];
}

static bool names_inputs(const struct path_template *template)
{
    return template->uses[PLACEHOLDER_NAME] || template->uses[PLACEHOLDER_PATH];
}

bool goldens_can_be_unclaimed(const struct plan *plan)
{
    return plan->files.searched_folders.count || plan->request.frame_count ||
           splits_inputs(&plan->target);
}

/* `stem` is the file's {path}. */
static struct path_pattern pattern_of(const struct search *search, struct arena *arena,
                                      const char *folder, const char *stem)
{
    stem = name_compose(arena, stem);
    return (struct path_pattern){.template = &search->template,
                                 .values = {[PLACEHOLDER_NAME] = path_name(stem),
                                            [PLACEHOLDER_DIR] = name_compose(arena, folder),
                                            [PLACEHOLDER_PATH] = stem}};
}

static bool is_input(const struct search *search, const char *path)
{
    path = file_tidy_path(search->arena, &disk_files, path);
    return dictionary_get(search->inputs, path);
}

/* Adds the patterns of each file that is no input. Its goldens have its extension in their names if
 * another input has the same stem, so it has two. */
static void add_left_out(const struct search *search, claim_list *claims, input_file_list files)
{
    struct arena *arena = search->arena;
    for (size_t number = 0; number < files.count; number++) {
        const struct input_file *file = &files.items[number];
        if (is_input(search, file->path))
            continue;
        const char *path = path_kept_inside(arena, file->path);
        const char *const stems[] = {path, path_stem(arena, path)};
        for (size_t i = 0; i < COUNT_OF(stems); i++)
            ARENA_APPEND(arena, *claims,
                         (struct claim){pattern_of(search, arena, file->folder, stems[i]), file});
    }
}

/* Returns the first claim that `path` fits, or NULL. */
static const struct claim *find_claim(const claim_list *claims, const char *path)
{
    for (size_t i = 0; i < claims->count; i++)
        if (path_pattern_matches(&claims->items[i].pattern, path))
            return &claims->items[i];
    return NULL;
}

/* Accepts NULL, which a pattern takes for any name. */
static const char *composed(const struct search *search, const char *name)
{
    return name ? name_compose(search->arena, name) : NULL;
}

static void add_input(struct search *search, const struct planned_input *input)
{
    const char *path = file_tidy_path(search->arena, &disk_files, input->file.path);
    dictionary_add_key(search->inputs, path);
    struct path_pattern pattern =
        pattern_of(search, search->arena, input->file.folder, input->stem);
    if (input->file.failure) {
        /* A folder that cannot be read may hold any map. */
        if (file_is_folder(&disk_files, input->file.path))
            pattern = (struct path_pattern){.template = &search->template};
        ARENA_APPEND(search->arena, search->spared, (struct claim){pattern, &input->file});
        return;
    }
    for (size_t i = 0; i < input->unselected.count; i++) {
        const struct subject *subject = &input->unselected.items[i];
        struct path_pattern spared = pattern;
        spared.values[PLACEHOLDER_MAP] = composed(search, subject->map_name);
        spared.values[PLACEHOLDER_OBJECT] = composed(search, subject->object_name);
        spared.values[PLACEHOLDER_LAYER] = composed(search, subject->layer_name);
        ARENA_APPEND(search->arena, search->spared, (struct claim){spared, &input->file});
    }
    if (!input->is_world && input->subjects.count)
        pattern.values[PLACEHOLDER_MAP] = composed(search, input->subjects.items[0].map_name);
    if (splits_inputs(&search->template))
        ARENA_APPEND(search->arena, search->scopes, (struct claim){pattern, &input->file});
}

/* The search is made again in full, since the template may not show which folder a map is in. */
static void spare_excluded(struct search *search)
{
    const struct plan *plan = search->plan;
    struct input_request request = {.names = plan->files.searched_folders,
                                    .takes_grids = plan->request.inputs.takes_grids};
    struct input_files all = {0};
    inputs_gather(search->arena, plan->request.session.files, &request, &all, IGNORE_ERROR);
    if (names_inputs(&search->template))
        add_left_out(search, &search->spared, all.worlds);
    struct dictionary *found = dictionary_new(search->arena);
    for (size_t i = 0; i < plan->files.list.count; i++)
        dictionary_add_key(found, plan->files.list.items[i].path);
    input_file_list excluded = {0};
    for (size_t i = 0; i < all.list.count; i++)
        if (dictionary_add_key(found, all.list.items[i].path))
            ARENA_APPEND(search->arena, excluded, all.list.items[i]);
    add_left_out(search, &search->spared, excluded);
}

static void list_patterns(struct search *search)
{
    struct arena *arena = search->arena;
    const struct input_files *files = &search->plan->files;
    for (size_t i = 0; i < files->searched_folders.count; i++) {
        const char *inside = path_kept_inside(arena, files->searched_folders.items[i]);
        struct path_pattern pattern = {.template = &search->template,
                                       .path_start =
                                           composed(search, path_join(arena, inside, ""))};
        ARENA_APPEND(arena, search->scopes, (struct claim){pattern, NULL});
    }
    for (size_t i = 0; i < search->plan->inputs.count; i++)
        add_input(search, &search->plan->inputs.items[i]);
    if (names_inputs(&search->template))
        add_left_out(search, &search->spared, files->worlds);
    if (search->plan->request.inputs.excludes.count)
        spare_excluded(search);
    add_left_out(search, &search->broken, search->plan->broken_files);
}

static bool is_alternative_input(const char *path, const char *input)
{
    const char *kind = tiled_file_kind(&disk_files, path);
    if (kind)
        return !strcmp(kind, "map") || !strcmp(kind, "world");
    return !strcmp(path_extension(path), path_extension(input));
}

/* With {name}-{layer}, cave-2-Ground could be a layer of cave, but is rather one of cave-2 if such
 * a map lies beside it. */
static bool is_of_neighbour(const struct search *search, const struct claim *scope,
                            const char *golden)
{
    if (!scope->file || !names_inputs(&search->template))
        return false;
    struct arena scratch = {0};
    const char *folder = path_folder(&scratch, scope->file->path);
    const char ***listing = dictionary_text_slot(search->listings, folder);
    if (!*listing)
        *listing = file_list_folder(search->arena, &disk_files, folder);
    size_t own_length = strlen(scope->pattern.values[PLACEHOLDER_NAME]);
    bool found = false;
    for (const char **name = *listing; *name && !found; name++) {
        const char *path = path_join(&scratch, folder, *name);
        const char *stem = path_kept_inside(&scratch, path);
        if (!search->plan->request.has_names_only)
            stem = path_stem(&scratch, stem);
        struct path_pattern pattern =
            pattern_of(search, &scratch, scope->pattern.values[PLACEHOLDER_DIR], stem);
        found = strlen(path_name(stem)) > own_length && path_pattern_matches(&pattern, golden) &&
                !is_input(search, path) && is_alternative_input(path, scope->file->path);
    }
    arena_free(&scratch);
    return found;
}

static bool is_unclaimed(const struct search *search, const char *path)
{
    if (!shard_takes(search->plan->request.shard, shard_key_add(0, path + search->folder_length)) ||
        plan_claims(search->plan, path))
        return false;
    path = composed(search, path);
    if (find_claim(&search->spared, path))
        return false;
    for (size_t i = 0; i < search->scopes.count; i++) {
        const struct claim *scope = &search->scopes.items[i];
        if (path_pattern_matches(&scope->pattern, path) && !is_of_neighbour(search, scope, path))
            return true;
    }
    return false;
}

static bool may_hold_goldens(const struct search *search, const char *folder)
{
    for (size_t i = 0; i < search->scopes.count; i++)
        if (path_pattern_enters(&search->scopes.items[i].pattern, composed(search, folder)))
            return true;
    return false;
}

/* Among a project's other files, only its mark makes an image a golden. */
static bool is_golden(const struct search *search, const char *path, bool is_among_others)
{
    if (!file_looks_like_image(&disk_files, path))
        return false;
    if (is_among_others && file_authorship(path) != AUTHOR_TMRENDER)
        return false;
    return overwrite_judge_removal(search->plan->overwrite_rule, path) != REMOVAL_NEVER;
}

static void add_unclaimed(struct search *search, const char *path)
{
    path = arena_string(search->arena, path);
    struct verdict verdict = {VERDICT_UNCLAIMED, path, .golden = path};
    const struct claim *broken = find_claim(&search->broken, composed(search, path));
    if (broken) {
        verdict = (struct verdict){VERDICT_ERROR, broken->file->path, .golden = path};
        verdict.message = arena_format(search->arena, "%s; it has the golden %s, so it was a map",
                                       broken->file->failure, path);
    }
    ARENA_APPEND(search->arena, search->unclaimed, verdict);
}

/* `folder` is "" or ends in a slash. Hidden files, links to folders and the images of reports are
 * passed over. */
static void search_folder(struct search *search, const char *folder, bool is_among_others)
{
    struct arena scratch = {0};
    const char **names = file_list_folder(&scratch, &disk_files, folder[0] ? folder : ".");
    for (const char **name = names; *name && !is_among_others; name++)
        is_among_others = !has_image_extension(*name) &&
                          tiled_file_kind(&disk_files, path_join(&scratch, folder, *name));
    for (const char **name = names; *name; name++) {
        const char *path = arena_format(&scratch, "%s%s", folder, *name);
        if (**name == '.' || !strcmp(*name, REPORT_PARTS))
            continue;
        if (file_has_type(&disk_files, path, KEEP_LINK, FILE_FOLDER)) {
            const char *below = path_join(&scratch, path, "");
            if (may_hold_goldens(search, below))
                search_folder(search, below, is_among_others);
        } else if (is_unclaimed(search, path) && is_golden(search, path, is_among_others)) {
            add_unclaimed(search, path);
        }
    }
    arena_free(&scratch);
}

static bool holds_inputs(const struct search *search, const char *folder)
{
    const char *start = real_path_with_slash(search->arena, folder[0] ? folder : ".");
    for (size_t i = 0; start && i < search->plan->inputs.count; i++) {
        const char *input =
            real_path_with_slash(search->arena, search->plan->inputs.items[i].file.path);
        if (input && text_starts_with(input, start))
            return true;
    }
    return false;
}

verdict_list goldens_find_unclaimed(struct arena *arena, const struct plan *plan,
                                    const string_list *names)
{
    if (!goldens_can_be_unclaimed(plan))
        return (verdict_list){0};
    struct search search = {.arena = arena,
                            .plan = plan,
                            .template = whole_template(arena, plan),
                            .inputs = dictionary_new(arena),
                            .listings = dictionary_new(arena)};
    list_patterns(&search);
    if (!names) {
        const char *folder = path_template_folder(arena, &plan->target);
        search.folder_length = strlen(folder);
        search_folder(&search, folder, holds_inputs(&search, folder));
    }
    for (size_t i = 0; names && i < names->count; i++)
        if (is_unclaimed(&search, names->items[i]))
            add_unclaimed(&search, names->items[i]);
    return search.unclaimed;
}
