/* freshness.h: --incremental, --watch and the closing line, for the commands that write images. */
#pragma once

#include "base/tally.h"
#include "batch/freshness/reuse.h"
#include "cli/command.h"

extern const struct option_group freshness_options;

/* Fails if those options cannot work with these inputs, or with `target` as the output. */
bool freshness_check(const struct options *options, const char *target, struct error *err);
struct reuse_options freshness_reuse_options(const struct options *options);
/* Prints the closing line. A later round of a watch has none if it wrote nothing. */
void freshness_report(const struct options *options, const struct tally *tally);

/* Runs the command, and runs it again after each change. `options` are those of `argv`. It returns
 * only with an error. */
enum outcome watch_command(const struct options *options, int argc, char **argv, struct error *err);
