#include "scene/build/overlays/overlays.h"

#include "scene/build/overlays/cell_marks.h"
#include "scene/build/overlays/names.h"

bool add_overlays(struct builder *builder)
{
    const struct overlays *overlays = &builder->options->overlays;
    for (size_t i = 0; i < builder->cell_overlays.count; i++)
        LIST_APPEND(builder->passes, builder->cell_overlays.items[i]);
    bool marks_cells = overlays->grid || overlays->coordinates;
    for (size_t i = 0; marks_cells && i < builder->world->map_count; i++) {
        struct layer_site site = builder_map_site(builder, i);
        if (!add_cell_marks(builder, &site))
            return false;
    }
    for (size_t i = 0; i < overlays->highlights.count; i++)
        if (!add_highlight(builder, overlays->highlights.items[i]))
            return false;
    if (overlays->names && !add_names(builder))
        return false;
    builder_add_view_pass(builder, builder_item_pass(builder, builder->item_overlays));
    builder->item_overlays = (stamp_list){0};
    return true;
}
