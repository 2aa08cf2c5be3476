/* checks.h: the functions that find problems. A new rule is a row in rules.c, a function here, and
 * a row in walk.c that says which elements it is given. */
#pragma once

#include "batch/inputs.h"
#include "lint/checker.h"

/* Calls add_problem() for each fault of the element. */
typedef void element_check(struct checker *checker, const struct element *element);

/* file_checks.c */
element_check check_failure, check_size, check_map_values, check_layer_values, check_object_values,
    check_tileset_values, check_warnings, check_malformed, check_missing_file,
    check_unportable_path;

/* tile_checks.c */
element_check check_cells, check_tile_object, check_frames, check_atlas_resized,
    check_overlapping_gids, check_unused_tileset;

/* map_checks.c */
element_check check_object_ids, check_outside_map, check_duplicate_layers, check_required_layers,
    check_empty_world;

/* class_checks.c */
element_check check_classes;

/* Some faults show only across the whole game. For those, each checker takes notes on its elements,
 * and once the notes of all are gathered in one checker, a second function judges them. */

/* name_checks.c */
element_check note_names;
void check_spelling(struct checker *checker);

/* door_checks.c */
element_check note_doors;
/* Sets the result's count of doors and its start. Fails if the options do not fit the game. */
bool check_doors(struct checker *checker, struct lint_result *result, struct error *err);

/* walk.c goes through an input and the files that it names, and gives their elements to the checks.
 * A file that another checker has claimed is passed over. The checker's session must be a new one
 * that keeps details. */
void walk_input(struct checker *checker, struct input_file input);
