/* option_table.h: every option, in the order of --help. */
#pragma once

#include "cli/options.h"

struct option_spec {
    const char *name;       /* NULL ends the table */
    char letter;            /* 0 if there is no short form */
    const char *value_name; /* NULL for a flag */
    /* On failure, `err` says what the value must be. NULL if there is only `field` to set. */
    bool (*apply)(struct options *options, const char *value, struct error *err);
    size_t field;        /* in struct options: a bool for a flag, else a selector_list */
    const char *help;    /* NULL keeps it out of --help */
    const char *heading; /* of the group that it starts */
};

extern const struct option_spec option_specs[];
