/* pass_private.h: what pass.c shares with the files that serve one kind of pass. */
#pragma once

#include "scene/pass.h"

/* This coordinate is beyond any canvas, and small enough to be zoomed and added to. */
#define FAR_COORDINATE (INT64_C(1) << 44)

/* Returns all that the pass's stamps can touch when they are placed anywhere in `anchors`. */
struct rect pass_reach_from(const struct pass *pass, struct rect anchors);

/* Returns the multiples of `step` by which the stamps can be moved and touch `area`. */
struct rect pass_steps_that_reach(const struct pass *pass, struct rect area, struct position step);

void pass_visit_cells(const struct pass *pass, struct rect area,
                      const struct stamp_visitor *visitor);
bool pass_cells_may_touch(const struct pass *pass, struct rect area);
/* Returns the bounds of a pass of cells, once the stamps are settled. */
struct rect pass_bounds_of_cells(const struct pass *pass);

void pass_visit_sorted(const struct pass *pass, struct rect area,
                       const struct stamp_visitor *visitor);
void pass_visit_lattice(const struct pass *pass, struct rect area,
                        const struct stamp_visitor *visitor);
/* Sets the reach and the bounds, once the stamps are settled. */
void pass_settle_lattice(struct pass *pass);
