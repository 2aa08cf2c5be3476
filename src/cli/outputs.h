/* outputs.h: what the images of a run are called, and whether they may be written there. */
#pragma once

#include "cli/options.h"
#include "load/loader.h"

/* The name of one frame's image; without --frames, the output itself. */
const char *output_name(struct arena *arena, const struct options *options, int64_t frame);
/* Fails if any image of the run would destroy something, or has nowhere sensible to go. */
bool outputs_check(const struct options *options, const struct loader *loader, struct error *err);
