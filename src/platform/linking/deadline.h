#pragma once

#include "platform/shared_library.h"
