#pragma once

#include "files/path.h"
