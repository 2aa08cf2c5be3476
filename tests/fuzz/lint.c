/* Options, then any file of Tiled's, and after a NUL a project: linted with all that it names. */
#include "lint/lint.h"

#include "files/output_file.h"
#include "harness.h"

#include <stdlib.h>
#include <string.h>

static const char *save(const char *path, const uint8_t *start, const uint8_t *end)
{
    struct error err;
    if (!output_file_save(path, start, (size_t)(end - start), &err))
        abort();
    return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trial trial;
    if (trial_parse(&trial, data, size)) {
        struct options *options = &trial.options;
        const uint8_t *end = trial.content + trial.content_size;
        const uint8_t *nul = memchr(trial.content, 0, trial.content_size);
        struct input_file file = {.path = save("files/fuzzed", trial.content, nul ? nul : end),
                                  .folder = ""};
        if (nul)
            options->scene.project_classes.project = save("files/fuzzed-project", nul + 1, end);
        struct lint_request request = {options_plan_request(options).session, &options->lint,
                                       options->doors, .is_whole_game = false};
        struct lint_result result;
        struct error err;
        lint_inputs(&options->arena, &request, &(input_file_list){&file, 1, 1}, &result, &err);
    }
    options_free(&trial.options);
    return 0;
}
