#include "review/trees/suspects.h"

#include "base/pipeline.h"
#include "platform/threads.h"

#include <stdlib.h>
#include <string.h>

/* Git is asked for a map so many pairs early, or it and the threads would take turns to wait. */
enum { PREFETCH_DISTANCE = 12 };

enum finding { SUSPECT, UNCHANGED, NOT_A_MAP };

struct scan {
    const struct suspect_search *search;
    const map_pair_list *pairs;
    enum finding *findings;
    struct mutex audit_lock;
};

static struct session *load_outline(const struct suspect_search *search, enum version version,
                                    const char *path)
{
    struct session_options options = search->options[version];
    options.load.skips_cells = true;
    options.load.keeps_details = false;
    options.load.warnings = NULL;
    struct session *session = session_new(&options, search->cache);
    struct error ignored;
    session_load(session, path, &ignored);
    return session;
}

static bool names_changed_file(const struct suspect_search *search, const struct session *session)
{
    size_t count;
    const char *const *paths = loader_known_files(session->loader, &count);
    for (size_t i = 0; i < count; i++)
        if (file_differs(search->changes, paths[i]))
            return true;
    return false;
}

/* A pattern may find other maps, and a missing file may have had a substitute. */
static bool could_name_others(const struct session *session)
{
    size_t count;
    const char *const *paths = loader_known_files(session->loader, &count);
    for (size_t i = 0; i < count; i++)
        if (!file_exists(session->files, paths[i]))
            return true;
    return loader_pattern_folder(session->loader);
}

/* If all that the later version names is the same, the earlier one seldom has to be read. */
static enum finding examine_loaded(const struct suspect_search *search, const struct map_pair *pair,
                                   const struct session *later)
{
    if (pair->may_be_foreign && !loader_input_is_map(later->loader))
        return NOT_A_MAP;
    if (names_changed_file(search, later))
        return SUSPECT;
    if (!could_name_others(later))
        return UNCHANGED;
    struct session *earlier = load_outline(search, BEFORE, pair->paths[BEFORE]);
    bool has_lost_file = names_changed_file(search, earlier);
    session_free(earlier);
    return has_lost_file ? SUSPECT : UNCHANGED;
}

static bool has_same_file(const struct suspect_search *search, const struct map_pair *pair)
{
    const char *before = pair->paths[BEFORE], *after = pair->paths[AFTER];
    return before && after && !strcmp(before, after) && !file_differs(search->changes, after);
}

static enum finding examine(struct scan *scan, const struct map_pair *pair)
{
    if (!has_same_file(scan->search, pair))
        return SUSPECT;
    struct session *session = load_outline(scan->search, AFTER, pair->paths[AFTER]);
    enum finding finding = examine_loaded(scan->search, pair, session);
    if (finding == UNCHANGED && session->world) {
        mutex_lock(&scan->audit_lock);
        selector_audit_add(scan->search->audit, session->world);
        mutex_unlock(&scan->audit_lock);
    }
    session_free(session);
    return finding;
}

static void prefetch_pair(const struct scan *scan, size_t index)
{
    const struct tree *later = &scan->search->trees[AFTER];
    if (!later->is_revision || index >= scan->pairs->count)
        return;
    const struct map_pair *pair = &scan->pairs->items[index];
    if (has_same_file(scan->search, pair))
        revision_files_prefetch(later->files, pair->paths[AFTER]);
}

static void take_pair(void *context, struct job job)
{
    struct scan *scan = context;
    prefetch_pair(scan, job.index + PREFETCH_DISTANCE);
    scan->findings[job.index] = examine(scan, &scan->pairs->items[job.index]);
}

size_t keep_suspects(const struct suspect_search *search, map_pair_list *pairs)
{
    struct scan scan = {search, pairs, allocate(pairs->count, sizeof *scan.findings),
                        MUTEX_INITIALIZER};
    pipeline_run(
        &(struct pipeline){pairs->count, search->options[AFTER].threads, &scan, take_pair, NULL});
    size_t kept = 0, unchanged = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        if (scan.findings[i] == SUSPECT)
            pairs->items[kept++] = pairs->items[i];
        unchanged += scan.findings[i] == UNCHANGED;
    }
    pairs->count = kept;
    free(scan.findings);
    return unchanged;
}
