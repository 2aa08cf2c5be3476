/* path_template.h: output names such as out/{dir}/{name}-{layer}.png. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

enum placeholder {
    PLACEHOLDER_NAME,
    PLACEHOLDER_DIR,
    PLACEHOLDER_PATH,
    PLACEHOLDER_LAYER,
    PLACEHOLDER_FRAME,
    PLACEHOLDER_MAP,
    PLACEHOLDER_OBJECT,
    PLACEHOLDER_X,
    PLACEHOLDER_Y,
    PLACEHOLDER_COUNT,
};

struct path_template {
    const char *text;
    bool uses[PLACEHOLDER_COUNT];
    bool is_plain; /* It uses no placeholder. */
};

/* "{{" stands for a brace, as does one that starts no word. An unknown word is an error. */
bool path_template_parse(const char *text, struct path_template *template, struct error *err);
/* Whether it asks for several pictures of one input at one time. */
bool path_template_divides(const struct path_template *template);
/* Text that a template gives back as it is. */
const char *path_template_quote(struct arena *arena, const char *text);
const char *path_template_fill(struct arena *arena, const struct path_template *template,
                               const char *const values[PLACEHOLDER_COUNT]);
/* The folder that all the template's paths lie in: "", or a name that ends in a slash. */
const char *path_template_folder(struct arena *arena, const struct path_template *template);

/* The paths that a template gives for some of its values. */
struct path_pattern {
    const struct path_template *template;
    const char *values[PLACEHOLDER_COUNT]; /* NULL stands for any possible value. */
    const char *path_start;                /* Unless it is NULL, any {path} must start with it. */
};

bool path_pattern_matches(const struct path_pattern *pattern, const char *path);
/* Whether a path that matches can lie below `folder`, which ends in a slash. */
bool path_pattern_enters(const struct path_pattern *pattern, const char *folder);

/* Puts `suffix` before the extension, where tmxrasterizer puts the number of a frame. */
const char *path_with_suffix(struct arena *arena, const char *path, const char *suffix);
/* A name from a map as part of a file's name: short, and with no way out of its folder. */
const char *name_for_path(struct arena *arena, const char *name);
