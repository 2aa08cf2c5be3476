#include "review/summary/summary.h"

#include "base/dictionary.h"
#include "base/text.h"
#include "files/path.h"
#include "review/maps/change_output.h"
#include "review/trees/causes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Groups are printed in this order. */
static const struct {
    enum entry_kind kind;
    const char *word;
} kinds[] = {
    {ENTRY_BROKEN, "broken"},   {ENTRY_CHANGED, "changed"}, {ENTRY_ADDED, "added"},
    {ENTRY_REMOVED, "removed"}, {ENTRY_RENAMED, "renamed"}, {ENTRY_MENDED, "mended"},
};

static size_t rank_of(enum entry_kind kind)
{
    size_t rank = 0;
    while (kinds[rank].kind != kind)
        rank++;
    return rank;
}

static const char *escape(struct arena *arena, const char *text)
{
    struct byte_sink sink = {0};
    print_escaped(&sink, text);
    return bytes_into_string(arena, &sink.held);
}

static string_list list_details(struct arena *arena, const struct map_changes *changes)
{
    struct arena scratch = {0};
    string_list lines = map_changes_lines(&scratch, changes), details = {0};
    for (size_t i = 0; i < lines.count; i++)
        ARENA_APPEND(arena, details, escape(arena, lines.items[i]));
    arena_free(&scratch);
    return details;
}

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
        .name = escape(arena, name),
        .remark = escape(arena, describe_picture(arena, entry)),
        .remark_quotes = entry->message != NULL,
        .details = list_details(arena, entry->changes),
    };
    for (size_t i = 0; is_edited(entry) && i < entry->causes.count; i++)
        if (strcmp(entry->causes.items[i], entry->path) != 0)
            ARENA_APPEND(
                arena, line.details,
                arena_format(arena, "%s differs too", escape(arena, entry->causes.items[i])));
    return line;
}

static struct summary_group *group_of(struct summary *summary, const struct report_entry *entry)
{
    struct arena *arena = &summary->arena;
    const char *cause = entry->cause && !is_edited(entry) ? escape(arena, entry->cause) : NULL;
    const char *key = cause ? cause : kinds[rank_of(entry->kind)].word;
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
    summary->entry_count++;
}

/* Of changed maps, those that were edited come first, and then the causes that reach furthest. */
static int compare_groups(const void *left, const void *right)
{
    const struct summary_group *a = *(struct summary_group *const *)left;
    const struct summary_group *b = *(struct summary_group *const *)right;
    if (a->kind != b->kind)
        return rank_of(a->kind) < rank_of(b->kind) ? -1 : 1;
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

const char *summary_group_title(const struct summary_group *group)
{
    if (group->cause)
        return group->cause;
    return group->kind == ENTRY_CHANGED ? "edited" : kinds[rank_of(group->kind)].word;
}

void summary_group_print_count(const struct summary_group *group, struct byte_sink *out)
{
    size_t worlds = group->world_count, maps = group->lines.count - worlds;
    if (maps)
        sink_format(out, "%zu map%s", maps, maps == 1 ? "" : "s");
    if (worlds)
        sink_format(out, "%s%zu world%s", maps ? ", " : "", worlds, worlds == 1 ? "" : "s");
}

void summary_print_totals(const struct summary *summary, struct byte_sink *out)
{
    for (size_t rank = 0; rank < COUNT_OF(kinds); rank++) {
        size_t count = 0;
        for (size_t i = 0; i < summary->groups.count; i++)
            if (summary->groups.items[i]->kind == kinds[rank].kind)
                count += summary->groups.items[i]->lines.count;
        if (count)
            sink_format(out, "%zu %s, ", count, kinds[rank].word);
    }
    sink_format(out, "%zu unchanged", summary->unchanged_count);
}

static void print_details(struct byte_sink *out, const string_list *details)
{
    for (size_t i = 0; i < details->count; i++)
        sink_format(out, "      %s\n", details->items[i]);
}

void summary_print(const struct summary *summary, struct byte_sink *out)
{
    if (!summary->entry_count)
        return;
    for (size_t i = 0; i < summary->groups.count; i++) {
        const struct summary_group *group = summary->groups.items[i];
        sink_format(out, "%s: ", summary_group_title(group));
        summary_group_print_count(group, out);
        sink_text(out, "\n");
        print_details(out, &group->details);
        for (size_t j = 0; j < group->lines.count; j++) {
            const struct summary_line *line = &group->lines.items[j];
            sink_format(out, "  %s: %s\n", line->name, line->remark);
            print_details(out, &line->details);
        }
    }
    summary_print_totals(summary, out);
    sink_text(out, "\n");
}
