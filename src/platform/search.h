#pragma once

#include "platform/strings.h"
