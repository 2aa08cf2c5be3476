#include "cli/commands/diff_output.h"

#include "cli/messages.h"
#include "review/maps/change_output.h"

void diff_print_text(const struct pixel_changes *pixels, const struct map_changes *maps,
                     struct byte_sink *out)
{
    struct arena scratch = {0};
    if (pixels->count || pixels->differ)
        sink_format(out, "%s%s\n", pixel_changes_describe(&scratch, pixels),
                    pixels->differ ? "" : ", which --max-diff-pixels allows");
    string_list lines = map_changes_lines(&scratch, maps);
    for (size_t i = 0; i < lines.count; i++) {
        print_escaped(out, lines.items[i]);
        sink_text(out, "\n");
    }
    arena_free(&scratch);
}

void diff_write_json_members(const struct pixel_changes *pixels, const struct map_changes *maps,
                             struct json_writer *json)
{
    pixel_changes_write_json(pixels, json);
    map_changes_write_json(maps, json);
}

void diff_print_json(const struct pixel_changes *pixels, const struct map_changes *maps,
                     struct byte_sink *out)
{
    struct json_writer *json = json_writer_new(out, false);
    json_begin_object(json, NULL);
    json_bool(json, "equal", !pixels->differ);
    diff_write_json_members(pixels, maps, json);
    json_end_object(json);
    json_writer_free(json);
}
