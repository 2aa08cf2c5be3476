/* survey.h: finds which blocks of a scene look the same, without drawing any.
 * The canvas is cut into blocks that follow the grid. A block's stack is the stamps that show in
 * it, in order, and where each lies. On a typical map thousands of blocks share each stack. */
#pragma once

#include "base/packed_array.h"
#include "scene/scene.h"

struct stack {
    struct position block; /* one that has it */
    int64_t uses;
    bool surely_opaque;
};

struct survey {
    struct rect area;           /* of the canvas: the window, from the corner of its first block */
    struct position block_size; /* canvas pixels */
    struct position block_count;
    /* Stack 0 stands for all those that came after the list was full, and has no block. */
    LIST(struct stack) stacks;
    struct packed_array stack_of_block; /* row by row */
};

/* False if the scene is not of a kind that blocks can describe, or would not repay the work.
 * The survey starts zeroed, and is to be freed either way. */
bool survey_scene(struct survey *survey, const struct scene *scene, int threads);
void survey_free(struct survey *survey);

/* Calls `visit` for every stack but the first, on several threads. */
void survey_visit_stacks(const struct survey *survey, int threads,
                         void (*visit)(void *context, int worker, size_t stack), void *context);
