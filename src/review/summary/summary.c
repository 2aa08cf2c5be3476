#include "review/summary/summary.h"

#include "base/character.h"
#include "base/dictionary.h"
#include "files/path.h"
#include "review/maps/change_output.h"
#include "review/trees/causes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct summary_line {
    const char *name;    /* It is the path, or "OLD -> NEW". */
    const char *remark;  /* It tells what became of the picture, or is an error. */
    bool remark_quotes;  /* The remark may hold text from a file. */
    string_list details; /* They tell all else that differs. */
};

struct summary_group {
    enum entry_kind kind;
    const char *cause; /* It is NULL unless the maps were changed by way of other files. */
    size_t world_count;
    string_list details; /* These hold for all the group's lines, which leave them out. */
    LIST(struct summary_line) lines;
};

const char *const entry_kind_words[] = {
    [ENTRY_BROKEN] = "broken",   [ENTRY_CHANGED] = "changed", [ENTRY_ADDED] = "added",
    [ENTRY_REMOVED] = "removed", [ENTRY_RENAMED] = "renamed", [ENTRY_MENDED] = "mended",
};
static const enum entry_kind kind_order[] = {ENTRY_BROKEN,  ENTRY_CHANGED, ENTRY_ADDED,
                                             ENTRY_REMOVED, ENTRY_RENAMED, ENTRY_MENDED};

/* The line starts with the path already. */
static const char *message_without_path(const struct report_entry *entry)
{
    size_t length = strlen(entry->path);
    if (strncmp(entry->message, entry->path, length) != 0)
        return entry->message;
    return strncmp(entry->message + length, ": ", 2) ? entry->message : entry->message + length + 2;
}

static const char *describe_picture(struct arena *arena, const struct report_entry *entry)
{
    const struct pixel_changes *pixels = entry->pixels;
    if (entry->kind == ENTRY_BROKEN)
        return message_without_path(entry);
    if (entry->kind == ENTRY_MENDED)
        return arena_format(arena, "the error was: %s", entry->message);
    if (entry->kind == ENTRY_ADDED || entry->kind == ENTRY_REMOVED) {
        if (!pixels->count)
            return "it could not be drawn";
        return arena_format(arena, "%" PRId64 "x%" PRId64, rect_width(pixels->box),
                            rect_height(pixels->box));
    }
    if (pixels->count || pixels->differ)
        return pixel_changes_describe(arena, pixels);
    return "the picture is the same";
}

static bool is_edited(const struct report_entry *entry)
{
    return entry->cause && !strcmp(entry->cause, CAUSE_EDITED);
}

static struct summary_line line_of(struct arena *arena, const struct report_entry *entry)
{
    const char *name = entry->path;
    if (entry->old_path)
        name = arena_format(arena, "%s -> %s", entry->old_path, entry->path);
    struct summary_line line = {
        .name = arena_string(arena, name),
        .remark = arena_string(arena, describe_picture(arena, entry)),
        .remark_quotes = entry->message != NULL,
        .details = map_changes_lines(arena, entry->changes),
    };
    for (size_t i = 0; is_edited(entry) && i < entry->causes.count; i++)
        if (strcmp(entry->causes.items[i], entry->path) != 0)
            ARENA_APPEND(arena, line.details,
                         arena_format(arena, "%s differs too", entry->causes.items[i]));
    return line;
}

static struct summary_group *group_of(struct summary *summary, const struct report_entry *entry)
{
    struct arena *arena = &summary->arena;
    const char *cause =
        entry->cause && !is_edited(entry) ? arena_string(arena, entry->cause) : NULL;
    const char *key = cause ? cause : entry_kind_words[entry->kind];
    if (!summary->groups_by_cause)
        summary->groups_by_cause = dictionary_new(arena);
    struct summary_group **group =
        (struct summary_group **)dictionary_slot(summary->groups_by_cause, key, strlen(key));
    if (!*group) {
        *group = ARENA_NEW(arena, struct summary_group);
        **group = (struct summary_group){.kind = entry->kind, .cause = cause};
        ARENA_APPEND(arena, summary->groups, *group);
    }
    return *group;
}

void summary_add(struct summary *summary, const struct report_entry *entry)
{
    struct summary_group *group = group_of(summary, entry);
    struct summary_line line = line_of(&summary->arena, entry);
    ARENA_APPEND(&summary->arena, group->lines, line);
    group->world_count += !strcasecmp(path_extension(entry->path), "world");
    summary->count_of[entry->kind]++;
}

/* Of changed maps, those that were edited come first, and then the causes that reach furthest. */
static int compare_groups(const void *left, const void *right)
{
    const struct summary_group *a = *(struct summary_group *const *)left;
    const struct summary_group *b = *(struct summary_group *const *)right;
    if (a->kind == ENTRY_BROKEN || b->kind == ENTRY_BROKEN)
        return COMPARE(b->kind, a->kind);
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    if (!a->cause || !b->cause)
        return (a->cause != NULL) - (b->cause != NULL);
    if (a->lines.count != b->lines.count)
        return a->lines.count > b->lines.count ? -1 : 1;
    return strcmp(a->cause, b->cause);
}

/* Returns how many lines in a row, from the group's first, have that detail. It starts at 0. */
static size_t *count_of(struct arena *arena, struct dictionary *counts, const char *detail)
{
    void **count = dictionary_slot(counts, detail, strlen(detail));
    if (!*count)
        *count = ARENA_NEW(arena, size_t);
    return *count;
}

/* An edit to a tileset is told once, and not for each of its maps. */
static void lift_common_details(struct arena *arena, struct summary_group *group)
{
    size_t line_count = group->lines.count;
    if (!group->cause || line_count < 2)
        return;
    struct dictionary *counts = dictionary_new(arena);
    for (size_t i = 0; i < line_count; i++) {
        const string_list *details = &group->lines.items[i].details;
        for (size_t j = 0; j < details->count; j++) {
            size_t *count = count_of(arena, counts, details->items[j]);
            *count += *count == i;
        }
    }
    for (size_t i = 0; i < line_count; i++) {
        string_list *details = &group->lines.items[i].details;
        size_t kept = 0;
        for (size_t j = 0; j < details->count; j++) {
            const char *detail = details->items[j];
            if (*count_of(arena, counts, detail) < line_count)
                details->items[kept++] = detail;
            else if (!i)
                ARENA_APPEND(arena, group->details, detail);
        }
        details->count = kept;
    }
}

void summary_finish(struct summary *summary)
{
    if (summary->groups.count)
        qsort(summary->groups.items, summary->groups.count, sizeof(struct summary_group *),
              compare_groups);
    for (size_t i = 0; i < summary->groups.count; i++)
        lift_common_details(&summary->arena, summary->groups.items[i]);
}

/* Printing */

enum {
    MAX_MARKDOWN_SIZE = 59900, /* This leaves room for the seal. */
    MAX_SPAN_SIZE = 400,
    MAX_LINES = 2048, /* No more than this could fit. */
    MAX_DETAILS = 20,
    LINES_PER_DETAIL = 8,
};

/* How the text or the Markdown looks. */
struct style {
    const char *title_start, *title_end, *line_start, *detail_start, *common_detail_start;
    void (*quote)(struct byte_sink *out, const char *text); /* It prints what came from a file. */
    size_t max_lines, max_details; /* The first also limits the groups that have a cause. */
};

/* In a code span no mark has a meaning, and services make no links or mentions. It ends only at a
 * run of as many backticks as began it. */
static void print_span(struct byte_sink *out, const char *raw)
{
    struct byte_sink escaped = {0};
    print_escaped(&escaped, raw);
    sink_append(&escaped, "", 1);
    const char *text = (const char *)escaped.held.items;
    size_t length = 0, longest = 0, run = 0;
    while (text[length] && length < MAX_SPAN_SIZE)
        length += character_at(text + length, escaped.held.count - length).size;
    for (size_t i = 0; i < length; i++) {
        run = text[i] == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    char fence[MAX_SPAN_SIZE + 2] = {0};
    memset(fence, '`', longest + 1);
    const char *padding = longest ? " " : "";
    sink_format(out, "%s%s%.*s%s%s%s", fence, padding, (int)length, text, text[length] ? "..." : "",
                padding, fence);
    free(escaped.held.items);
}

static void print_details(struct byte_sink *out, const struct style *style, const char *start,
                          const string_list *details)
{
    for (size_t i = 0; i < details->count && i < style->max_details; i++) {
        sink_text(out, start);
        style->quote(out, details->items[i]);
        sink_text(out, "\n");
    }
    if (details->count > style->max_details)
        sink_format(out, "%sand %zu more\n", start, details->count - style->max_details);
}

static void print_group(struct byte_sink *out, const struct style *style,
                        const struct summary_group *group)
{
    sink_text(out, style->title_start);
    if (group->cause)
        style->quote(out, group->cause);
    else
        sink_text(out, group->kind == ENTRY_CHANGED ? "edited" : entry_kind_words[group->kind]);
    size_t worlds = group->world_count, maps = group->lines.count - worlds;
    if (maps)
        sink_format(out, ": %zu map%s", maps, maps == 1 ? "" : "s");
    if (worlds)
        sink_format(out, "%s %zu world%s", maps ? "," : ":", worlds, worlds == 1 ? "" : "s");
    sink_text(out, style->title_end);
    print_details(out, style, style->common_detail_start, &group->details);
    for (size_t i = 0; i < group->lines.count && i < style->max_lines; i++) {
        const struct summary_line *line = &group->lines.items[i];
        sink_text(out, style->line_start);
        style->quote(out, line->name);
        sink_text(out, ": ");
        (line->remark_quotes ? style->quote : sink_text)(out, line->remark);
        sink_text(out, "\n");
        print_details(out, style, style->detail_start, &line->details);
    }
    if (group->lines.count > style->max_lines)
        sink_format(out, "- and %zu more\n", group->lines.count - style->max_lines);
}

/* Only groups with a cause are ever left out, so that nothing broken or removed goes unseen. */
static void print_groups(struct byte_sink *out, const struct style *style,
                         const struct summary *summary)
{
    size_t cause_count = 0;
    for (size_t i = 0; i < summary->groups.count; i++) {
        const struct summary_group *group = summary->groups.items[i];
        cause_count += group->cause != NULL;
        if (!group->cause || cause_count <= style->max_lines)
            print_group(out, style, group);
    }
    if (cause_count > style->max_lines)
        sink_format(out, "\nFurther causes, not shown: %zu\n", cause_count - style->max_lines);
}

static void print_totals(struct byte_sink *out, const struct summary *summary)
{
    for (size_t i = 0; i < COUNT_OF(kind_order); i++)
        if (summary->count_of[kind_order[i]])
            sink_format(out, "%zu %s, ", summary->count_of[kind_order[i]],
                        entry_kind_words[kind_order[i]]);
    sink_format(out, "%zu unchanged\n", summary->unchanged_count);
}

void summary_print(const struct summary *summary, struct byte_sink *out)
{
    static const struct style plain = {"",       "\n",          "  ",     "      ",
                                       "      ", print_escaped, SIZE_MAX, SIZE_MAX};
    print_groups(out, &plain, summary);
    if (summary->groups.count)
        print_totals(out, summary);
}

struct byte_sink summary_markdown(const struct summary *summary)
{
    for (size_t lines = MAX_LINES;; lines = lines * 3 / 4) {
        size_t details = (size_t)clamp64((int64_t)lines / LINES_PER_DETAIL, 1, MAX_DETAILS);
        struct style style = {"\n### ", "\n\n", "- ", "    - ", "> - ", print_span, lines, details};
        struct byte_sink out = {0};
        sink_text(&out, "<!-- tmrender diff -->\n## Maps: ");
        print_totals(&out, summary);
        print_groups(&out, &style, summary);
        if (out.held.count < MAX_MARKDOWN_SIZE)
            return out;
        free(out.held.items);
    }
}
