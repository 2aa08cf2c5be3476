/* checks.h: the function of each rule, which is named after it. man/tmrender-lint.1 says what each
 * one finds. */
#pragma once

#include "lint/checker.h"

/* Calls add_problem() for each fault of the element. */
typedef void element_check(struct checker *checker, const struct element *element);

/* file_checks.c */
element_check check_unreadable, check_malformed, check_missing_file, check_missing_property_file,
    check_unportable_path;

/* tile_checks.c */
element_check check_missing_tile, check_atlas_resized, check_unused_tileset;

/* map_checks.c */
element_check check_dangling_object, check_outside_map;
