/* Options, then any file of Tiled's: linted with all that it names. */
#include "lint/lint.h"

#include "files/output_file.h"
#include "harness.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trial trial;
    if (trial_parse(&trial, data, size)) {
        struct error err;
        struct input_file file = {.path = "files/fuzzed", .folder = ""};
        if (!output_file_save(file.path, trial.content, trial.content_size, &err))
            abort();
        struct input_files inputs = {.list = {&file, 1, 1}};
        struct plan_request request = options_plan_request(&trial.options);
        lint_inputs(&trial.options.arena, &inputs, &request.session, 0);
    }
    options_free(&trial.options);
    return 0;
}
