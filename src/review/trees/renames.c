#include "review/trees/renames.h"

#include "files/path.h"
#include "review/trees/file_changes.h"
#include "review/trees/similarity.h"

/* Each removed map is compared with each added one, so the search is given up past this many. */
enum { MAX_COMPARISONS = 4 * 1000 * 1000 };

/* A map that only one tree has. */
struct lone_map {
    struct map_pair *pair;
    struct sketch sketch;
    int best_similarity;
    struct lone_map *best; /* It is NULL if none is like it, or two are equally so. */
};

typedef LIST(struct lone_map) lone_map_list;

/* Returns false if there is nothing to join. */
static bool list_lone_maps(struct arena *arena, map_pair_list pairs,
                           lone_map_list lists[VERSION_COUNT])
{
    lists[BEFORE].count = 0;
    lists[AFTER].count = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        struct map_pair *pair = &pairs.items[i];
        if (!pair->paths[BEFORE] != !pair->paths[AFTER])
            ARENA_APPEND(arena, lists[pair->paths[AFTER] ? AFTER : BEFORE],
                         (struct lone_map){.pair = pair});
    }
    return lists[BEFORE].count && lists[AFTER].count;
}

/* It leaves the removed map's pair with no path. */
static void join(const struct lone_map *removed, const struct lone_map *added, bool is_edited)
{
    added->pair->paths[BEFORE] = removed->pair->paths[BEFORE];
    added->pair->may_be_foreign &= removed->pair->may_be_foreign;
    added->pair->is_edited_rename = is_edited;
    removed->pair->paths[BEFORE] = NULL;
}

/* Of maps with the same content, those that keep their name or their folder are paired first. */
static candidate_list list_by_content(struct arena *arena, const struct tree *tree,
                                      lone_map_list maps)
{
    candidate_list list = {0};
    for (size_t i = 0; i < maps.count; i++) {
        const char *path = map_pair_path(maps.items[i].pair);
        struct digest digest;
        if (!file_digest(tree->files, path, &digest))
            continue;
        const char *content = arena_string(arena, digest_to_text(digest).digits);
        struct candidate candidate = {.thing = &maps.items[i],
                                      .keys = {path_join(arena, content, path_name(path)),
                                               path_join(arena, content, path_folder(arena, path)),
                                               content}};
        ARENA_APPEND(arena, list, candidate);
    }
    return list;
}

static void join_equal_maps(struct arena *arena, const struct tree *trees,
                            const lone_map_list lists[VERSION_COUNT])
{
    candidate_list candidates[] = {list_by_content(arena, &trees[BEFORE], lists[BEFORE]),
                                   list_by_content(arena, &trees[AFTER], lists[AFTER])};
    pair_list matches = pair_up(arena, candidates);
    for (size_t i = 0; i < matches.count; i++) {
        const struct pair *match = &matches.items[i];
        if (match->of[BEFORE] && match->of[AFTER])
            join(pair_thing(match, BEFORE), pair_thing(match, AFTER), false);
    }
}

static void offer(struct lone_map *map, struct lone_map *other, int similarity)
{
    if (similarity == map->best_similarity)
        map->best = NULL;
    if (similarity > map->best_similarity) {
        map->best_similarity = similarity;
        map->best = other;
    }
}

static void join_similar_maps(const struct tree *trees, const lone_map_list lists[VERSION_COUNT])
{
    if (lists[BEFORE].count > MAX_COMPARISONS / lists[AFTER].count)
        return;
    for (enum version version = BEFORE; version <= AFTER; version++) {
        for (size_t i = 0; i < lists[version].count; i++) {
            struct lone_map *map = &lists[version].items[i];
            map->sketch = sketch_of_file(trees[version].files, map_pair_path(map->pair));
        }
    }
    for (size_t i = 0; i < lists[BEFORE].count; i++) {
        for (size_t j = 0; j < lists[AFTER].count; j++) {
            struct lone_map *removed = &lists[BEFORE].items[i], *added = &lists[AFTER].items[j];
            int similarity = sketches_similarity(&removed->sketch, &added->sketch);
            offer(removed, added, similarity);
            offer(added, removed, similarity);
        }
    }
    for (size_t i = 0; i < lists[BEFORE].count; i++) {
        const struct lone_map *removed = &lists[BEFORE].items[i];
        if (removed->best && removed->best->best == removed)
            join(removed, removed->best, true);
    }
}

void join_renames(const struct tree trees[VERSION_COUNT], map_pair_list *pairs)
{
    struct arena scratch = {0};
    lone_map_list lists[VERSION_COUNT] = {{0}};
    if (list_lone_maps(&scratch, *pairs, lists))
        join_equal_maps(&scratch, trees, lists);
    if (list_lone_maps(&scratch, *pairs, lists))
        join_similar_maps(trees, lists);
    arena_free(&scratch);
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++)
        if (map_pair_path(&pairs->items[i]))
            pairs->items[kept++] = pairs->items[i];
    pairs->count = kept;
}
