#include "cli/outputs.h"

#include "base/path.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

const char *output_name(struct arena *arena, const struct options *options, int64_t frame)
{
    const char *path = options->output, *dot = strrchr(path_name(path), '.');
    if (!options->frame_count)
        return path;
    int stem_length = (int)(dot ? (size_t)(dot - path) : strlen(path));
    return arena_format(arena, "%.*s%" PRId64 "%s", stem_length, path, frame, path + stem_length);
}

/* Whether `path` is written to rather than replaced. */
static bool is_stream(const char *path)
{
    struct stat status;
    return !strcmp(path, "-") ||
           (!stat(path, &status) && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static bool check_file(const struct options *options, const struct loader *loader, const char *path,
                       struct error *err)
{
    struct stat status;
    bool exists = !stat(path, &status);
    if (!path_name(options->output)[0] || (exists && S_ISDIR(status.st_mode)))
        return FAIL(err, "%s: this is a folder; name the image to write", path);

    if (loader_knows_file(loader, path))
        return FAIL(err,
                    "%s: refusing to overwrite an input: %s uses this file; choose another output",
                    path, options->input);
    if (tiled_file_kind(path))
        return FAIL(err, "%s: refusing to %s a map, tileset, template or world", path,
                    exists ? "overwrite" : "give an image the name of");
    if (options->output_is_operand && exists && status.st_size && !file_looks_like_image(path))
        return FAIL(err,
                    "%s: refusing to overwrite a file that is not an image; use -o if you mean to",
                    path);
    return true;
}

bool outputs_check(const struct options *options, const struct loader *loader, struct error *err)
{
    if (is_stream(options->output))
        return !options->frame_count ||
               FAIL(err, "--frames writes one file for each frame, so -o must name a file");
    bool allowed = true;
    for (int64_t frame = 0; allowed && frame < max64(options->frame_count, 1); frame++) {
        struct arena scratch = {0};
        const char *name = output_name(&scratch, options, frame);
        allowed = check_file(options, loader, output_file_destination(&scratch, name), err);
        arena_free(&scratch);
    }
    return allowed;
}
