/* pass_private.h: what pass.c shares with the files that serve one kind of pass. */
#pragma once

#include "scene/pass.h"

/* All that the pass's stamps can touch when they are placed anywhere in `anchors`. */
struct rect pass_reach_from(const struct pass *pass, struct rect anchors);

void pass_visit_sorted(const struct pass *pass, struct rect area,
                       const struct stamp_visitor *visitor);
void pass_visit_lattice(const struct pass *pass, struct rect area,
                        const struct stamp_visitor *visitor);
/* Sets the reach and the bounds, once the stamps are settled. */
void pass_settle_lattice(struct pass *pass);
