#include "cli/command.h"

static enum outcome run(const struct options *options, struct error *err)
{
    (void)options;
    error_set(err, "info is not built yet");
    return OUTCOME_ERROR;
}

const struct command info_command = {"info", "Not built yet.", "", "", {NULL}, run};
