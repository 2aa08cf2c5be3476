/* walk.h: goes through an input and the files that it names, and applies the rules to each of their
 * elements. A file that another checker has claimed is passed over. */
#pragma once

#include "batch/inputs.h"
#include "lint/checker.h"

/* The checker's loader must be a new one that keeps details. */
void walk_input(struct checker *checker, struct input_file input);
