#include "cli/command.h"
#include "cli/guard.h"
#include "cli/option_groups.h"

static enum outcome run(const struct options *options, struct error *err)
{
    const char *output = options->output ? options->output : options->operands.items[1];
    struct encode_options encoding;
    struct session *session = options_new_session(options, NULL);
    bool done = options_encoding_for(options, output, &encoding, err) &&
                session_load(session, options->operands.items[0], err) &&
                session_write(session, &encoding, output, false, err);
    session_free(session);
    return done ? OUTCOME_SUCCESS : OUTCOME_ERROR;
}

static const struct option_group output_options = {
    "Output",
    (const struct option_spec[]){
        {"output", 'o',
         TEXT("FILE", output, "the image, folder or template; - is standard output")},
        {0},
    },
};

const struct command render_command = {
    "render", "Render.", "", "", {&output_options, &encoding_options, &batch_options}, run};
