/* names.h: labels objects with their names, so that no label touches another. */
#pragma once

#include "scene/build/builder.h"

/* Adds the labels to the builder's item overlays. They are placed over the whole view, whatever
 * part of it is shown, so a crop has the same ones in the same places. */
bool add_names(struct builder *builder);
