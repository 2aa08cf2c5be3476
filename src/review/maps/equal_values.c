#include "review/maps/equal_values.h"

#include "base/text.h"
#include "files/locate.h"
#include "review/maps/tile_identity.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool have_different_formats(const struct details *a, const struct details *b)
{
    return a && b && a->is_json != b->is_json;
}

static double as_in_tmx(double value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.6g", value);
    return strtod(digits, NULL);
}

bool numbers_differ(double a, double b)
{
    return a != b && a != as_in_tmx(b) && as_in_tmx(a) != b;
}

bool are_rounded_alike(const char *a, const char *b)
{
    for (;;) {
        char *end_a, *end_b;
        double value_a = strtod(a, &end_a), value_b = strtod(b, &end_b);
        if (end_a == a || end_b == b || *end_a != *end_b || numbers_differ(value_a, value_b))
            return false;
        if (!*end_a)
            return true;
        a = end_a + 1;
        b = end_b + 1;
    }
}

bool lead_to_same_file(struct change_log log, const char *before, const char *after)
{
    if (!before || !after || !log.maps)
        return false;
    const char *paths[] = {before, after}, *written[VERSION_COUNT], *identities[VERSION_COUNT];
    for (enum version version = BEFORE; version < VERSION_COUNT; version++) {
        const struct file_source *files = log.sessions[version]->files;
        const char *path = file_tidy_path(log.arena, files, paths[version]);
        written[version] = path_as_written(log.maps[version]->path, path);
        identities[version] = file_identity_key(log.arena, files, path);
    }
    if (identities[BEFORE] && !texts_differ(identities[BEFORE], identities[AFTER]))
        return true;
    return !strcmp(written[BEFORE], written[AFTER]);
}
