#pragma once
#include "review/pixels/playback.h"
