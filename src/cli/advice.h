/* advice.h: what the core's messages say about options. */
#pragma once

#include "base/wording.h"

extern const struct wording command_line_wording;
