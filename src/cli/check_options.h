/* check_options.h: what only `tmrender check` asks for. All zero is the default. */
#pragma once

struct check_options {
    char unused;
};
