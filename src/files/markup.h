#pragma once

#include "files/byte_sink.h"
