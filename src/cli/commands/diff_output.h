/* diff_output.h: what `tmrender diff` prints. */
#pragma once

#include "files/byte_sink.h"
#include "review/maps/map_changes.h"
#include "review/pixels/pixel_changes.h"

/* Prints nothing if nothing changed, and only the first few cells of each layer. */
void diff_print_text(const struct pixel_changes *pixels, const struct map_changes *maps,
                     struct byte_sink *out);
void diff_print_json(const struct pixel_changes *pixels, const struct map_changes *maps,
                     struct byte_sink *out);
/* Adds all of that but "equal" to the open object. */
void diff_write_json_members(const struct pixel_changes *pixels, const struct map_changes *maps,
                             struct json_writer *json);
