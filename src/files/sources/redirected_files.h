#pragma once

#include "files/file_source.h"
