/* pyramid_options.h: what only `tmrender pyramid` asks for. All zero is the default. */
#pragma once

struct pyramid_options {
    char unused;
};
