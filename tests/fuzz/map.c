/* Options, then a map in XML, JSON or JavaScript: read, and drawn. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char path[] = "files/fuzzed";
    struct trial trial;
    if (trial_parse(&trial, data, size)) {
        struct session *session = trial_load_content(&trial, path);
        trial_draw(&trial, session);
        session_free(session);
        /* As a batch does when it plans. */
        trial.options.load.skips_cells = true;
        session_free(trial_load(&trial, path));
    }
    options_free(&trial.options);
    return 0;
}
