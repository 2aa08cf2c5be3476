#include "cli/depfile.h"

#include "base/dictionary.h"
#include "base/output_file.h"
#include "base/path.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_SIZE = 64 * 1024 };

/* A depfile can carry no signature, since Ninja reads no comments. Ours have no recipes and no
 * variables, and end with an empty rule. */
static bool holds_only_rules(const char *path)
{
    struct error ignored;
    struct bytes text = {0};
    bool ended = false;
    int descriptor = file_open_unconfined(path, &ignored);
    bool only_rules = descriptor >= 0;
    while (only_rules && !ended) {
        size_t start = text.count;
        only_rules = file_read_more(descriptor, READ_SIZE, &text, &ended, &ignored) &&
                     !memchr(text.items + start, '\t', text.count - start) &&
                     !memchr(text.items + start, '=', text.count - start);
    }
    only_rules = only_rules && text.count >= 2 && !memcmp(text.items + text.count - 2, ":\n", 2);
    free(text.items);
    if (descriptor >= 0)
        close(descriptor);
    return only_rules;
}

static enum authorship judge_depfile(const void *context, const char *path)
{
    (void)context;
    return holds_only_rules(path) ? AUTHORSHIP_OURS : AUTHORSHIP_FOREIGN;
}

bool depfile_check(const struct plan *plan, const char *path, struct error *err)
{
    if (output_file_is_stream(plan->target))
        return FAIL(err, "--depfile needs -o to name a file, which its rules can be for");
    if (plan_claims(plan, path))
        return FAIL(err, "%s: the depfile and an image would be the same file", path);
    return guard_allows_kind(plan->guard, path, (struct output_kind){judge_depfile, NULL}, err);
}

/* Make has no quoting for these, so they become its wildcard, which finds the same file. */
static bool needs_wildcard(const char *path, const char *c)
{
    return (unsigned char)*c < ' ' || strchr("\x7f;=|\\*?[", *c) || (*c == '~' && c == path) ||
           (!c[1] && strchr("& ", *c));
}

static void append_name(struct bytes *out, const char *path, bool is_target)
{
    for (const char *c = path; *c; c++) {
        if (needs_wildcard(path, c)) {
            bytes_append(out, "?", 1);
            continue;
        }
        if (strchr(" #:$", *c) || (*c == '%' && is_target))
            bytes_append(out, *c == '$' ? "$" : "\\", 1);
        bytes_append(out, c, 1);
    }
}

static void append_text(struct bytes *out, const char *text)
{
    bytes_append(out, text, strlen(text));
}

/* A rule for .IGNORE, .SILENT or the like would change how make works. */
static bool is_special_target(const char *path)
{
    while (!strncmp(path, "./", 2))
        path += 2;
    return path[0] == '.' && isupper((unsigned char)path[1]);
}

/* Make takes "a(b)" for a member of an archive, however it is written. */
static bool make_can_name(const char *path)
{
    return path[strlen(path) - 1] != ')';
}

static void append_rule(struct bytes *out, const char *target, string_list sources)
{
    if (is_special_target(target) || !make_can_name(target))
        return;
    append_name(out, target, true);
    append_text(out, ":");
    for (size_t i = 0; i < sources.count; i++) {
        if (!make_can_name(sources.items[i]))
            continue;
        /* A bare word could be taken for a directive, such as "export". */
        bool is_bare_word = !sources.items[i][strcspn(sources.items[i], "./")];
        append_text(out, i ? " \\\n  " : " ");
        append_text(out, is_bare_word ? "./" : "");
        append_name(out, sources.items[i], false);
    }
    append_text(out, "\n");
}

bool depfile_write(const struct plan *plan, const char *path, struct error *err)
{
    struct bytes out = {0};
    for (size_t i = 0; i < plan->input_count; i++) {
        string_list *sources = &plan->inputs[i].sources;
        size_t count = 0;
        for (size_t j = 0; j < sources->count; j++) {
            const char *found =
                file_locate_readable((struct arena *)&plan->arena, sources->items[j]);
            if (found)
                sources->items[count++] = found;
        }
        sources->count = count;
    }
    for (const struct planned_input *input = plan->inputs; input < plan->inputs + plan->input_count;
         input++)
        for (size_t i = input->first_shot; i < input->first_shot + input->shot_count; i++)
            if (plan->shots.items[i].path)
                append_rule(&out, plan->shots.items[i].path, input->sources);

    /* An empty rule for each source lets make go on when that file is gone. */
    struct arena scratch = {0};
    struct dictionary *listed = dictionary_new(&scratch);
    for (const struct planned_input *input = plan->inputs; input < plan->inputs + plan->input_count;
         input++) {
        for (size_t i = 0; input->shot_count && i < input->sources.count; i++) {
            const char *source = input->sources.items[i];
            void **known = dictionary_slot(listed, source, strlen(source));
            if (!*known)
                append_rule(&out, source, (string_list){0});
            *known = listed;
        }
    }
    arena_free(&scratch);
    bool written = output_file_save(path, out.items, out.count, err);
    free(out.items);
    return written;
}
