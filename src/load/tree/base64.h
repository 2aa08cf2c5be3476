/* base64.h: the functions are declared in base/base64.h. */
#pragma once

#include "base/base64.h"
