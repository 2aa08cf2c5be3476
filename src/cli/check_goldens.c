#include "cli/check_goldens.h"

#include "base/path.h"
#include "pages/check_report.h"

#include <string.h>
#include <sys/stat.h>

const char *goldens_target(struct arena *arena, const char *golden)
{
    return path_names_image(golden) || strchr(golden, '{') || !path_name(golden)[0]
               ? golden
               : arena_format(arena, "%s/", golden);
}

struct search {
    struct arena *arena;
    const struct plan *plan;
    const char *start, *end; /* of every golden's path */
    struct verdicts *verdicts;
};

static bool is_unclaimed(const struct search *search, const char *path)
{
    size_t length = strlen(path), end_length = strlen(search->end);
    struct error spared;
    return length >= end_length && !strcmp(path + length - end_length, search->end) &&
           !plan_claims(search->plan, path) &&
           guard_spares_inputs(search->plan->guard, path, &spared);
}

/* Hidden files, links to folders and the images of reports are passed over. */
static void search_folder(const struct search *search, const char *folder)
{
    struct arena scratch = {0};
    for (const char **name = path_list_folder(&scratch, folder[0] ? folder : "."); *name; name++) {
        const char *path = path_join(&scratch, folder, *name);
        struct stat status;
        if (**name == '.' || !strcmp(*name, CHECK_REPORT_IMAGES) ||
            strncmp(path, search->start, strlen(search->start)) != 0 || lstat(path, &status))
            continue;
        if (S_ISDIR(status.st_mode))
            search_folder(search, path);
        else if (is_unclaimed(search, path))
            ARENA_APPEND(search->arena, search->verdicts->unclaimed,
                         arena_string(search->arena, path));
    }
    arena_free(&scratch);
}

void goldens_find_unclaimed(struct arena *arena, const struct plan *plan, struct verdicts *verdicts)
{
    const char *golden = plan->options->check.golden, *last_brace = strrchr(plan->target, '}');
    const char *start = path_is_folder(golden)
                            ? path_join(arena, golden, "")
                            : arena_substring(arena, plan->target, strcspn(plan->target, "{"));
    /* A template that starts with a placeholder has no folder of its own. */
    if (!start[0] || !last_brace)
        return;
    search_folder(&(struct search){arena, plan, start, last_brace + 1, verdicts},
                  arena_substring(arena, start, (size_t)(path_name(start) - start)));
}
