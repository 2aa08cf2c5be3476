/* unreadable.h: values that could not be read. */
#pragma once

#include "scene/build/builder.h"

/* Fails only if this picture depends on such a value. */
bool check_values(struct builder *builder);
