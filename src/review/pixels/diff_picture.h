#pragma once
#include "review/pixels/pixel_changes.h"
