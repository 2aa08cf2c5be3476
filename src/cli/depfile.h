/* depfile.h: make rules that name the files from which each image of a plan comes. */
#pragma once

#include "cli/plan.h"

/* Fails if the depfile would replace an input or an image of the plan. */
bool depfile_check(const struct plan *plan, const char *path, struct error *err);
bool depfile_write(const struct plan *plan, const char *path, struct error *err);
