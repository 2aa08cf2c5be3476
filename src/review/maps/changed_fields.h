/* changed_fields.h: the `fields` of a change. They come from the model, so they take in what a
 * layer gets from its groups. */
#pragma once

#include "review/maps/map_changes.h"

void note_object_fields(struct arena *arena, struct change *change, const struct object *a,
                        const struct object *b, bool layer_differs, bool tile_differs);
/* The pair's things are layers, and its labels their paths. */
void note_layer_fields(struct arena *arena, struct change *change, const struct pair *pair);
