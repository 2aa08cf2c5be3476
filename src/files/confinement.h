/* confinement.h: the folder outside which the process reads no input. */
#pragma once

#include "base/error.h"

/* Call it before starting threads. */
bool confine_to_folder(const char *folder, struct error *err);
/* Whether `path`, with symlinks resolved, is inside. The answer and the message are the same
 * whether or not a file outside exists. */
bool confinement_allows(const char *path, struct error *err);
