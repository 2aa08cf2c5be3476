/* info_output.h: what `tmrender info` prints, for people and as JSON. */
#pragma once

#include "cli/options/options.h"
#include "files/byte_sink.h"
#include "raster/pick.h"

struct info {
    const struct world *world;
    const struct scene_options *options;
    struct position size;
    struct point origin;      /* It is the output pixel at which the world's 0,0 lies. */
    int64_t animation_length; /* It is in ms. */
    string_list files, missing_files;
};

/* These are Tiled's names in JSON, in the order of enum layer_kind. */
extern const char *const layer_type_names[];
/* Returns "tile", or the name of its shape. */
const char *object_type_name(const struct object *object);

void info_print_text(const struct info *info, struct byte_sink *out);
void pick_print_text(struct pick pick, struct byte_sink *out);
void info_print_json(const struct info *info, struct byte_sink *out);
void pick_print_json(struct pick pick, struct byte_sink *out);
