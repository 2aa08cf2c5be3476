#include "animation/animation.h"
