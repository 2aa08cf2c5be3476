/* Options, then two maps with a NUL between them: compared in all but their pixels. */
#include "harness.h"
#include "review/maps/change_output.h"

#include <stdlib.h>
#include <string.h>

static void compare(const struct session *before, const struct session *after)
{
    struct arena arena = {0};
    const struct session *sessions[] = {before->world ? before : NULL, after->world ? after : NULL};
    struct map_changes changes = map_changes_find(&arena, NULL, sessions);
    map_changes_lines(&arena, &changes);
    if (before == after && changes.attributes.count)
        abort();
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trial trial;
    bool parsed = trial_parse(&trial, data, size);
    const uint8_t *divide = parsed ? memchr(trial.content, 0, trial.content_size) : NULL;
    if (divide) {
        trial.options.load.keeps_details = true;
        trial.content_size = (size_t)(divide - trial.content);
        struct session *before = trial_load_content(&trial, "files/fuzzed");
        trial.content = divide + 1;
        trial.content_size = size - (size_t)(trial.content - data);
        struct session *after = trial_load_content(&trial, "files/fuzzed-after");
        compare(before, after);
        /* Nothing differs from itself. */
        compare(after, after);
        session_free(before);
        session_free(after);
    }
    options_free(&trial.options);
    return 0;
}
