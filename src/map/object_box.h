/* object_box.h: object_box() is declared in map/grid.h. */
#pragma once

#include "map/grid.h"
