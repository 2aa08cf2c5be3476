/* Warnings of options that can have had no effect on a run. */
#include "base/names.h"
#include "batch/freshness/reuse.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/options/option_spec.h"
#include "files/path.h"
#include "review/pixels/row_source.h"

#include <string.h>
#include <strings.h>

static const struct option_group *const view_groups[] = {VIEW_GROUPS, NULL};
static const struct option_group *const grid_groups[] = {&grid_options, NULL};

static void warn_if_given(const struct options *options, const char *const *names,
                          const char *reason)
{
    for (; *names; names++)
        if (name_is_among(*names, options->given_names.items, options->given_names.count))
            warn(&warning_printer, "--%s has no effect %s", *names, reason);
}

static void warn_of_groups(const struct options *options, const struct option_group *const *groups,
                           const char *const *exceptions, const char *reason)
{
    for (size_t i = 0; i < options->given_names.count; i++) {
        const char *name = options->given_names.items[i];
        if (option_find(groups, name) && name_find(exceptions, name) < 0)
            warn_if_given(options, NAMES(name), reason);
    }
}

static bool compares_two_images(const struct options *options)
{
    const string_list *operands = &options->operands;
    if (options->command != &diff_command || operands->count != 2)
        return false;
    return path_names_image(&disk_files, operands->items[0]) &&
           path_names_image(&disk_files, operands->items[1]);
}

static void check_input_kinds(const struct options *options)
{
    /* Selectors are not among these, since one that matches nothing has a warning of its own. */
    const char *const *for_tiled =
        NAMES("hide-object-layers", "hide-image-layers", "hide-shapes", "ignore-visibility",
              "project", "advance-animations", "animate", "base-dir");
    const struct input_kinds *kinds = options->load.kinds_read;
    if (options->command == &generate_command) {
        if (strcasecmp(path_extension(options->output), "tmx") == 0)
            warn_of_groups(options, view_groups, NAMES("orientation"), "when the output is a map");
        else
            warn_if_given(options, for_tiled, "on a generated map");
    } else if (kinds->has_tiled_file && !kinds->has_bare_grid) {
        warn_of_groups(options, grid_groups, NAMES(""), "on Tiled's maps; it is for bare grids");
    } else if (kinds->has_bare_grid && !kinds->has_tiled_file) {
        warn_if_given(options, for_tiled, "on bare grids");
    } else if (!kinds->has_tiled_file && compares_two_images(options)) {
        warn_of_groups(options, view_groups, NAMES("max-pixels", "keep-palette"), "on two images");
        warn_of_groups(options, grid_groups, NAMES(""), "on two images");
    }
}

/* Returns NULL if no option or operand names the images that are written. */
static const char *find_target(const struct options *options)
{
    if (options->output)
        return options->output;
    if (options->command == &render_command && options->operands.count == 2)
        return options->operands.items[1];
    return options->check.report_folder ? NULL : options->check.golden;
}

static void check_format(const struct options *options)
{
    const char *target = find_target(options);
    if (!target)
        return;
    enum image_format format = options->encoding.format;
    if (!options->format_extension)
        output_format_of_path(target, &format, IGNORE_ERROR);
    if (format != FORMAT_JPEG && format != FORMAT_WEBP)
        warn_if_given(options, NAMES("quality"), "on this format; it is for JPEG and WebP");
    if (format == FORMAT_JPEG || (format != FORMAT_PNG && !options->scene.flatten))
        warn_if_given(options, NAMES("channels"), "on this format; it is for PNG");
    if (format != FORMAT_PNG && format != FORMAT_WEBP)
        warn_if_given(options, NAMES("compression"), "on this format; it is for PNG and WebP");
}

/* Globs match paths below the searched folder, so `maps --exclude maps/wip`, which is what a shell
 * completes, excludes nothing. */
static void check_excludes_in(const struct options *options, const char *folder)
{
    struct arena scratch = {0};
    const char *start = path_join(&scratch, folder, "");
    if (!file_is_folder(&disk_files, path_join(&scratch, folder, folder))) {
        for (size_t i = 0; i < options->excludes.count; i++) {
            const char *glob = options->excludes.items[i];
            if (!strncmp(glob, start, strlen(start)))
                warn(&warning_printer,
                     "--exclude '%s' has no effect on %s, since paths start below it; try '%s'",
                     glob, folder, glob + strlen(start));
        }
    }
    arena_free(&scratch);
}

static void check_excludes(const struct options *options)
{
    if (!options->excludes.count || options->diff.revisions)
        return;
    bool may_search = options->input_list;
    for (size_t i = 0; i < options->operands.count; i++) {
        if (file_is_folder(&disk_files, options->operands.items[i])) {
            may_search = true;
            check_excludes_in(options, options->operands.items[i]);
        }
    }
    if (!may_search)
        warn(&warning_printer, "--exclude has no effect, since no folder is searched");
}

static void check_template(const struct options *options)
{
    if (!options->output || options->command == &render_command)
        return;
    struct path_template template;
    if (path_template_parse(options->output, &template, IGNORE_ERROR) && !template.is_plain)
        warn(&warning_printer, "%s was taken as it is, since '%s' has no templates",
             options->output, options->command->name);
}

void warn_of_idle_options(const struct options *options)
{
    for (size_t i = 0; i < options->unused_names.count; i++)
        warn(&warning_printer, "--%s has no effect on %s", options->unused_names.items[i],
             options->command->name);
    /* The later rounds of a watch read only some of the inputs. */
    if (!options->watch_history || !options->watch_history->round_count)
        check_input_kinds(options);
    check_format(options);
    check_excludes(options);
    check_template(options);
    if (!options->frame_count)
        warn_if_given(options, NAMES("frame-duration"), "without --frames");
    if (!options->input_list)
        warn_if_given(options, NAMES("null"), "without --files-from");
    if (!options->doors.links.count)
        warn_if_given(options, NAMES("link-pixels"), "without --link");
    if (options->command != &pyramid_command || options->scene.selection.markers.count)
        return;
    warn_if_given(options, NAMES("marker-property", "hidden-markers"), "without --markers");
    if (!options->doors.start)
        warn_if_given(options, NAMES("link"), "without --markers or --start");
}
