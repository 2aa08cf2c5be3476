/* options.h: the command line. One table serves parsing and --help, and a test holds the man page
 * to it. */
#pragma once

#include "image/encode.h"
#include "scene/scene.h"

#include <stdio.h>

/* It starts zeroed. Strings are borrowed from argv. */
struct options {
    const char *input, *output;
    bool output_is_operand; /* tmxrasterizer's form */
    struct scene_options scene;
    struct encode_options encoding;
    bool format_is_given;
    int64_t frame_count, frame_duration;
    bool quiet, wants_help, wants_version;
};

bool options_parse(struct options *options, int argc, char **argv, struct error *err);
void options_free(struct options *options);
void options_print_help(FILE *out);
