#include "review/maps/change_log.h"

#include "base/text.h"

struct change_log log_within(struct change_log log, const char *title)
{
    log.owner = log.owner ? arena_format(log.arena, "%s: %s", log.owner, title) : title;
    return log;
}

struct attribute_change *log_change(struct change_log log, const char *name, const char *before,
                                    const char *after)
{
    struct attribute_change change = {
        .owner = log.owner, .name = name, .before = before, .after = after, .subject = log.subject};
    ARENA_APPEND(log.arena, log.changes->attributes, change);
    return &log.changes->attributes.items[log.changes->attributes.count - 1];
}

void log_if_different(struct change_log log, const char *name, const char *before,
                      const char *after)
{
    if (texts_differ(before, after))
        log_change(log, name, before, after);
}
