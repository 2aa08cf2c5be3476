#include "cli/command.h"

static enum outcome run(const struct options *options, struct error *err)
{
    (void)options;
    error_set(err, "diff is not built yet");
    return OUTCOME_ERROR;
}

const struct command diff_command = {"diff", "Not built yet.", "", "", {NULL}, run};
