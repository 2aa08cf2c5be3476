#include "cli/command.h"

static enum outcome run(const struct options *options, struct error *err)
{
    (void)options;
    error_set(err, "generate is not built yet");
    return OUTCOME_ERROR;
}

const struct command generate_command = {"generate", "Not built yet.", "", "", {NULL}, run};
