#include "cli/command.h"

static enum outcome run(const struct options *options, struct error *err)
{
    (void)options;
    error_set(err, "check is not built yet");
    return OUTCOME_ERROR;
}

const struct command check_command = {"check", "Not built yet.", "", "", {NULL}, run};
