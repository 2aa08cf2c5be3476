/* All that comes from a file or its name stands in a code span. There, no mark has a meaning, and
 * services make no links or mentions. */
#include "review/summary/summary.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_SIZE = 60000,
    MAX_SPAN_SIZE = 400,
    MAX_LINES = 2048, /* No more than this could fit. */
    MAX_DETAILS = 20,
    LINES_PER_DETAIL = 8,
};

/* How much of each list is shown. */
struct limits {
    size_t lines; /* It holds for the groups too. */
    size_t details;
};

/* The length of the text, or of as many whole characters as a span may have. */
static size_t shown_length(const char *text)
{
    size_t length = strnlen(text, MAX_SPAN_SIZE);
    while (length && ((unsigned char)text[length] & 0xc0) == 0x80)
        length--;
    return length;
}

/* A span ends only at a run of as many backticks as began it. */
static void print_span(struct byte_sink *out, const char *text)
{
    size_t length = shown_length(text), longest = 0, run = 0;
    for (size_t i = 0; i < length; i++) {
        run = text[i] == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    char fence[MAX_SPAN_SIZE + 2] = {0};
    memset(fence, '`', longest + 1);
    const char *padding = longest ? " " : "";
    sink_format(out, "%s%s%.*s%s%s%s", fence, padding, (int)length, text, text[length] ? "..." : "",
                padding, fence);
}

static void print_details(struct byte_sink *out, const char *indent, const string_list *details,
                          size_t limit)
{
    for (size_t i = 0; i < details->count && i < limit; i++) {
        sink_format(out, "%s- ", indent);
        print_span(out, details->items[i]);
        sink_text(out, "\n");
    }
    if (details->count > limit)
        sink_format(out, "%s- and %zu more\n", indent, details->count - limit);
}

static void print_line(struct byte_sink *out, const struct summary_line *line, struct limits limits)
{
    sink_text(out, "- ");
    print_span(out, line->name);
    sink_text(out, ": ");
    if (line->remark_quotes)
        print_span(out, line->remark);
    else
        sink_text(out, line->remark);
    sink_text(out, "\n");
    print_details(out, "    ", &line->details, limits.details);
}

static void print_group(struct byte_sink *out, const struct summary_group *group,
                        struct limits limits)
{
    sink_text(out, "\n### ");
    if (group->cause)
        print_span(out, group->cause);
    else
        sink_text(out, summary_group_title(group));
    sink_text(out, ": ");
    summary_group_print_count(group, out);
    sink_text(out, "\n\n");
    if (group->details.count) {
        print_details(out, "> ", &group->details, limits.details);
        sink_text(out, "\n");
    }
    for (size_t i = 0; i < group->lines.count && i < limits.lines; i++)
        print_line(out, &group->lines.items[i], limits);
    if (group->lines.count > limits.lines)
        sink_format(out, "- and %zu more\n", group->lines.count - limits.lines);
}

/* Groups of other kinds are never left out, so that nothing broken or removed goes unseen. */
static struct bytes print_within(const struct summary *summary, struct limits limits)
{
    struct byte_sink out = {0};
    sink_text(&out, MARKDOWN_SIGNATURE "\n## Maps: ");
    summary_print_totals(summary, &out);
    sink_text(&out, "\n");
    size_t cause_count = 0;
    for (size_t i = 0; i < summary->groups.count; i++) {
        const struct summary_group *group = summary->groups.items[i];
        cause_count += group->cause != NULL;
        if (!group->cause || cause_count <= limits.lines)
            print_group(&out, group, limits);
    }
    if (cause_count > limits.lines)
        sink_format(&out, "\nFurther causes, not shown: %zu\n", cause_count - limits.lines);
    return out.held;
}

struct bytes summary_markdown(const struct summary *summary)
{
    for (size_t lines = MAX_LINES;; lines = lines * 3 / 4) {
        size_t details = (size_t)clamp64((int64_t)lines / LINES_PER_DETAIL, 1, MAX_DETAILS);
        struct bytes text = print_within(summary, (struct limits){lines, details});
        if (text.count < MAX_SIZE)
            return text;
        free(text.items);
    }
}
