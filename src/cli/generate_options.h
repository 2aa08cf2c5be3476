/* generate_options.h: what only `tmrender generate` asks for. All zero is the default. */
#pragma once

struct generate_options {
    char unused;
};
