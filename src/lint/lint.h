/* lint.h: finds what is broken in maps, worlds, tilesets and templates. It reads them with the
 * loader that rendering uses, and checks each file once, however many others name it. */
#pragma once

#include "lint/checker.h"
#include "review/trees/tree.h"

/* The result belongs to `arena`. */
bool lint_inputs(struct arena *arena, const struct lint_request *request,
                 const input_file_list *inputs, struct lint_result *result, struct error *err);
/* Checks the files that `search` finds in both trees, each with its own version of the project. The
 * result is the later tree's, with only the problems that the earlier one lacks. */
bool lint_trees(struct arena *arena, const struct lint_request *request,
                const struct tree trees[VERSION_COUNT], struct input_request search,
                struct lint_result *result, struct error *err);
