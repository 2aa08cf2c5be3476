/* unreadable.h: reports the values that the loader could not read. The model holds a default for
 * each, and the message in an `unreadable` member. */
#pragma once

#include "scene/build/builder.h"

/* Fails only if this picture depends on such a value. */
bool check_unreadable_values(struct builder *builder);
