#include "cli/command.h"

static enum outcome run(const struct options *options, struct error *err)
{
    (void)options;
    error_set(err, "pyramid is not built yet");
    return OUTCOME_ERROR;
}

const struct command pyramid_command = {"pyramid", "Not built yet.", "", "", {NULL}, run};
