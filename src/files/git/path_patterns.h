/* path_patterns.h: the paths of a command line, matched as git matches them. The matching serves
 * only for the files in submodules, where git does not look. */
#pragma once

#include "files/git/repository.h"

struct path_patterns;

/* Returns NULL on failure. */
const struct path_patterns *path_patterns_read(struct arena *arena,
                                               const struct repository *repository,
                                               string_list paths, struct error *err);
/* Whether they select `path`, which starts from the top of the repository. */
bool path_patterns_select(const struct path_patterns *patterns, const char *path);
/* Whether one of them asks for something that lies inside `folder`. */
bool path_patterns_lead_into(const struct path_patterns *patterns, const char *folder);
/* The paths that they ask for, each from the top of the repository, which is itself "". */
string_list path_patterns_named(struct arena *arena, const struct path_patterns *patterns);
