#pragma once

#include "platform/process.h"
