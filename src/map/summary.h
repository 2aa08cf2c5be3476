#include "map/details.h"
