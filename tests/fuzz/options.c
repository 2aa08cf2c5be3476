/* A command line: parsed, and used to draw the file of the test data that it names.
 * No command is run, so no output that it names is written. */
#include "harness.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trial trial;
    const string_list *operands = &trial.options.operands;
    if (trial_parse(&trial, data, size) && operands->count &&
        strcmp(operands->items[0], "-") != 0) {
        struct session *session = trial_load(&trial, operands->items[0]);
        if (session->world)
            options_audit_selectors(&trial.options, &session->world, 1);
        trial_draw(&trial, session);
        session_free(session);
    }
    options_free(&trial.options);
    return 0;
}
