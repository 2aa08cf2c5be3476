#include "review/summary/summary.h"

#include "base/dictionary.h"
#include "base/text.h"
#include "files/path.h"
#include "review/maps/change_output.h"
#include "review/summary/headline.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_MARKDOWN_SIZE = 59900, /* This leaves room for the seal. */
    MAX_SPAN_SIZE = 400,
    MAX_LINES = 2048, /* No more than this could fit. */
    MAX_DETAILS = 30,
    LINES_PER_DETAIL = 8,
    OPEN_LINES = 10, /* So many of a group stand outside its fold, as do all with a picture. */
    OPEN_LINES_OF_CAUSE = 3,
    OVERVIEW_NAMES = 4,
    OVERVIEW_CAUSES = 3,
};

struct summary_line {
    const char *path, *old_path;
    const char *remark;  /* It tells the terminal what became of the picture, or is an error. */
    string_list details; /* They tell all else that differs. */
    /* The rest serve the Markdown. */
    const char *headline; /* It is "" if only bookkeeping differs. */
    struct summary_picture *picture;
};

struct summary_group {
    enum entry_kind kind;
    const char *cause; /* It is NULL unless the maps were changed by way of other files. */
    size_t world_count;
    string_list details; /* These hold for all the group's lines, which leave them out. */
    LIST(struct summary_line) lines;
    struct summary_line *ranked; /* It has the same lines, with the most changed first. */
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

static struct summary_line line_of(struct summary *summary, const struct report_entry *entry)
{
    struct arena *arena = &summary->arena;
    struct summary_line line = {
        .path = arena_string(arena, entry->path),
        .old_path = entry->old_path ? arena_string(arena, entry->old_path) : NULL,
        .remark = arena_string(arena, describe_picture(arena, entry)),
        .details = map_changes_lines(arena, entry->changes),
    };
    /* The last lines are those of the attributes. */
    const attribute_change_list *attributes = &entry->changes->attributes;
    const char **texts = line.details.items;
    for (size_t i = 0; i < attributes->count; i++)
        if (change_is_bookkeeping(&attributes->items[i]))
            dictionary_add_key(summary->bookkeeping,
                               texts[line.details.count - attributes->count + i]);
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
    struct summary_group **group = dictionary_text_slot(summary->groups_by_cause, key);
    if (!*group) {
        *group = ARENA_NEW(arena, struct summary_group);
        **group = (struct summary_group){.kind = entry->kind, .cause = cause};
        ARENA_APPEND(arena, summary->groups, *group);
    }
    return *group;
}

static void add_markdown_parts(struct arena *arena, struct summary_line *line,
                               const struct report_entry *entry, const struct change_sites *sites)
{
    line->picture = ARENA_NEW(arena, struct summary_picture);
    *line->picture = (struct summary_picture){.pixels = *entry->pixels, .sites = *sites};
    if (entry->pixels->size_before.x)
        line->picture->paths[BEFORE] = line->old_path ? line->old_path : line->path;
    if (entry->pixels->size_after.x)
        line->picture->paths[AFTER] = line->path;
    line->headline = entry->message ? code_span(arena, line->remark, MAX_SPAN_SIZE)
                                    : headline_of(arena, entry, sites);
    if (entry->was_broken)
        line->headline = arena_format(arena, "it was broken before too: %s", line->headline);
}

void summary_add(struct summary *summary, const struct report_entry *entry,
                 const struct change_sites *sites)
{
    if (!summary->groups_by_cause) {
        summary->groups_by_cause = dictionary_new(&summary->arena);
        summary->bookkeeping = dictionary_new(&summary->arena);
    }
    struct summary_group *group = group_of(summary, entry);
    struct summary_line line = line_of(summary, entry);
    if (sites)
        add_markdown_parts(&summary->arena, &line, entry, sites);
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
    size_t a_maps = a->lines.count - a->world_count, b_maps = b->lines.count - b->world_count;
    if (a_maps != b_maps)
        return COMPARE(b_maps, a_maps);
    return strcmp(a->cause, b->cause);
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
            size_t *count = dictionary_counter(counts, details->items[j]);
            *count += *count == i;
        }
    }
    for (size_t i = 0; i < line_count; i++) {
        string_list *details = &group->lines.items[i].details;
        size_t kept = 0;
        for (size_t j = 0; j < details->count; j++) {
            const char *detail = details->items[j];
            if (*dictionary_counter(counts, detail) < line_count)
                details->items[kept++] = detail;
            else if (!i)
                ARENA_APPEND(arena, group->details, detail);
        }
        details->count = kept;
    }
}

static int compare_lines(const void *left, const void *right)
{
    const struct summary_line *a = left, *b = right;
    if (a->picture->sites.is_world != b->picture->sites.is_world)
        return COMPARE(a->picture->sites.is_world, b->picture->sites.is_world);
    if (a->picture->pixels.count != b->picture->pixels.count)
        return COMPARE(b->picture->pixels.count, a->picture->pixels.count);
    if (!a->headline[0] != !b->headline[0])
        return !a->headline[0] - !b->headline[0];
    if (a->details.count != b->details.count)
        return COMPARE(b->details.count, a->details.count);
    return strcmp(a->path, b->path);
}

void summary_finish(struct summary *summary)
{
    LIST_SORT(summary->groups, compare_groups);
    for (size_t i = 0; i < summary->groups.count; i++) {
        struct summary_group *group = summary->groups.items[i];
        lift_common_details(&summary->arena, group);
        size_t count = group->lines.count, size = sizeof *group->ranked;
        if (!group->lines.items[0].picture)
            continue;
        group->ranked = arena_copy(&summary->arena, group->lines.items, count, size);
        qsort(group->ranked, count, size, compare_lines);
    }
}

/* A world that other files have changed shows nothing that its maps do not. */
static bool deserves_picture(const struct summary_group *group, const struct summary_line *line)
{
    const struct summary_picture *picture = line->picture;
    if (group->kind == ENTRY_BROKEN || (group->cause && picture->sites.is_world))
        return false;
    return picture->sites.areas.count || !picture->paths[BEFORE] != !picture->paths[AFTER];
}

bool summary_write_pictures(struct summary *summary, const struct picture_request *request,
                            struct error *err)
{
    struct summary_picture *chosen[MAX_PICTURES];
    size_t count = 0;
    for (size_t i = 0; i < summary->groups.count; i++) {
        const struct summary_group *group = summary->groups.items[i];
        size_t end = count + (group->cause ? OPEN_LINES_OF_CAUSE : MAX_PICTURES);
        for (size_t j = 0; j < group->lines.count && count < end && count < MAX_PICTURES; j++)
            if (deserves_picture(group, &group->ranked[j]))
                chosen[count++] = group->ranked[j].picture;
    }
    return pictures_write(request, chosen, count, err);
}

/* The terminal */

static const char *kind_word(const struct summary_group *group)
{
    return group->kind == ENTRY_CHANGED ? "edited" : entry_kind_words[group->kind];
}

static void print_size(struct byte_sink *out, const struct summary_group *group)
{
    size_t worlds = group->world_count, maps = group->lines.count - worlds;
    if (maps)
        sink_format(out, ": %zu map%s", maps, maps == 1 ? "" : "s");
    if (worlds)
        sink_format(out, "%s %zu world%s", maps ? "," : ":", worlds, worlds == 1 ? "" : "s");
}

static void print_totals(struct byte_sink *out, const struct summary *summary)
{
    for (size_t i = 0; i < COUNT_OF(kind_order); i++)
        if (summary->count_of[kind_order[i]])
            sink_format(out, "%zu %s, ", summary->count_of[kind_order[i]],
                        entry_kind_words[kind_order[i]]);
    sink_format(out, "%zu unchanged\n", summary->unchanged_count);
}

/* Ends the line that is open, and prints the details below it. */
static void print_details(struct byte_sink *out, const string_list *details)
{
    for (size_t i = 0; i < details->count; i++) {
        sink_text(out, "\n      ");
        print_escaped(out, details->items[i]);
    }
    sink_text(out, "\n");
}

void summary_print(const struct summary *summary, struct byte_sink *out)
{
    for (size_t i = 0; i < summary->groups.count; i++) {
        const struct summary_group *group = summary->groups.items[i];
        print_escaped(out, group->cause ? group->cause : kind_word(group));
        print_size(out, group);
        print_details(out, &group->details);
        for (size_t j = 0; j < group->lines.count; j++) {
            const struct summary_line *line = &group->lines.items[j];
            sink_text(out, "  ");
            print_escaped(out, line->old_path ? line->old_path : "");
            sink_text(out, line->old_path ? " -> " : "");
            print_escaped(out, line->path);
            sink_text(out, ": ");
            print_escaped(out, line->remark);
            print_details(out, &line->details);
        }
    }
    if (summary->groups.count)
        print_totals(out, summary);
}

/* Markdown */

struct page {
    const struct summary *summary;
    const char *link_start;
    size_t max_lines; /* It limits each group, and the groups that have a cause. */
    size_t max_details;
    size_t folder_length; /* All the paths start with one folder, which is named only once. */
    struct arena arena;
    struct byte_sink out;
};

/* Shortens `length` to that of a folder that both paths start with. */
static size_t shared_folder_length(const char *a, const char *b, size_t length)
{
    while (length && (a[length - 1] != '/' || strncmp(a, b, length) != 0))
        length--;
    return length;
}

/* Escapes all but letters, digits and `kept`, and ends the result with a slash. */
static const char *link_to_folder(struct arena *arena, const char *folder, const char *kept)
{
    struct byte_sink link = {0};
    for (const char *byte = path_join(arena, folder, ""); *byte; byte++) {
        unsigned char code = (unsigned char)*byte;
        bool is_kept = code < 0x80 && (isalnum(code) || strchr(kept, code));
        sink_format(&link, is_kept ? "%c" : "%%%02X", code);
    }
    return bytes_into_string(arena, &link.held);
}

/* Returns the way from one existing folder to another. */
static const char *relative_path(struct arena *arena, const char *from, const char *to)
{
    char real[2][MAX_PATH_SIZE];
    if (!system_real_path(from, real[0]) || !system_real_path(to, real[1]))
        return to;
    const char *start = path_join(arena, real[0], ""), *end = path_join(arena, real[1], "");
    size_t shared = shared_folder_length(start, end, strlen(start));
    const char *way = end + shared;
    for (const char *rest = start + shared; shared && *rest; rest++)
        if (*rest == '/')
            way = path_join(arena, "..", way);
    return way;
}

const char *summary_link_start(struct arena *arena, const char *url, const char *markdown_folder,
                               const char *picture_folder)
{
    if (url)
        return link_to_folder(arena, url, "-._~/:%@+=,;!$&?");
    return link_to_folder(arena, relative_path(arena, markdown_folder, picture_folder), "-._~/");
}

static void write_path(struct page *page, const char *path)
{
    sink_text(&page->out, code_span(&page->arena, path + page->folder_length, MAX_SPAN_SIZE));
}

static void write_title(struct page *page, const struct summary_group *group)
{
    const char *word = kind_word(group);
    if (group->cause)
        sink_text(&page->out, code_span(&page->arena, group->cause, MAX_SPAN_SIZE));
    else
        sink_format(&page->out, "%c%s", word[0] - 'a' + 'A', word + 1);
    print_size(&page->out, group);
}

static void write_details(struct page *page, const string_list *details, const char *scope)
{
    string_list told = {0};
    for (size_t i = 0; i < details->count; i++)
        if (!dictionary_get(page->summary->bookkeeping, details->items[i]))
            ARENA_APPEND(&page->arena, told, details->items[i]);
    if (!told.count)
        return;
    struct byte_sink *out = &page->out;
    sink_format(out, "\n<details><summary>%zu detail%s%s</summary>\n\n", told.count,
                told.count == 1 ? "" : "s", scope);
    for (size_t i = 0; i < told.count && i < page->max_details; i++)
        sink_format(out, "- %s\n", code_span(&page->arena, told.items[i], MAX_SPAN_SIZE));
    if (told.count > page->max_details)
        sink_format(out, "- and %zu more\n", told.count - page->max_details);
    if (details->count > told.count)
        sink_format(out, "- bookkeeping, such as ids: %zu\n", details->count - told.count);
    sink_text(out, "\n</details>\n");
}

static void write_headline(struct page *page, const struct summary_line *line, bool is_open)
{
    sink_text(&page->out, is_open ? "\n**" : "- ");
    if (line->old_path) {
        write_path(page, line->old_path);
        sink_text(&page->out, " to ");
    }
    write_path(page, line->path);
    sink_format(&page->out, "%s: %s\n", is_open ? "**" : "",
                line->headline[0] ? line->headline : "only bookkeeping, such as ids");
}

static void write_group(struct page *page, const struct summary_group *group)
{
    struct byte_sink *out = &page->out;
    sink_text(out, "\n### ");
    write_title(page, group);
    sink_text(out, "\n");
    write_details(page, &group->details, " of all these");
    size_t count = group->lines.count, shown = count < page->max_lines ? count : page->max_lines;
    bool is_short = group->cause || group->kind == ENTRY_ADDED || group->kind == ENTRY_REMOVED;
    size_t open_count = is_short ? OPEN_LINES_OF_CAUSE : OPEN_LINES;
    for (size_t i = open_count; i < shown; i++)
        if (group->ranked[i].picture->name.text[0])
            open_count = i + 1;
    for (size_t i = 0; i < shown; i++) {
        const struct summary_line *line = &group->ranked[i];
        if (i == open_count)
            sink_format(out, "\n<details><summary>%zu more</summary>\n\n", count - i);
        write_headline(page, line, i < open_count);
        const struct summary_picture *picture = line->picture;
        if (picture->name.text[0])
            sink_format(out, "\n![%s](%s%s)\n",
                        picture->paths[BEFORE] && picture->paths[AFTER] ? "Before and after"
                                                                        : "The map",
                        page->link_start, picture->name.text);
        if (i < open_count)
            write_details(page, &line->details, "");
    }
    if (shown < count)
        sink_format(out, "%s- and %zu more\n", shown > open_count ? "" : "\n", count - shown);
    if (shown > open_count)
        sink_text(out, "\n</details>\n");
}

static void write_overview_line(struct page *page, const struct summary_group *group)
{
    sink_text(&page->out, "- **");
    write_title(page, group);
    for (size_t i = 0; i < group->lines.count && i < OVERVIEW_NAMES; i++) {
        sink_text(&page->out, i ? ", " : "** (");
        write_path(page, group->ranked[i].path);
    }
    sink_text(&page->out, group->lines.count > OVERVIEW_NAMES ? ", ...)\n" : ")\n");
}

/* Only groups with a cause are ever left out, so that nothing broken or removed goes unseen. */
static void write_groups(struct page *page, size_t max_causes,
                         void (*write)(struct page *page, const struct summary_group *group))
{
    size_t cause_count = 0;
    for (size_t i = 0; i < page->summary->groups.count; i++) {
        const struct summary_group *group = page->summary->groups.items[i];
        cause_count += group->cause != NULL;
        if (!group->cause || cause_count <= max_causes)
            write(page, group);
    }
    if (cause_count > max_causes)
        sink_format(&page->out, "\nFurther causes: %zu\n", cause_count - max_causes);
}

static void write_page(struct page *page)
{
    const struct summary *summary = page->summary;
    sink_text(&page->out, "<!-- tmrender diff -->\n## Maps: ");
    print_totals(&page->out, summary);
    if (!summary->groups.count)
        return;
    const char *first = summary->groups.items[0]->lines.items[0].path;
    size_t length = strlen(first), count = 0;
    for (size_t i = 0; i < summary->groups.count; i++) {
        const struct summary_group *group = summary->groups.items[i];
        for (size_t j = 0; j < group->lines.count; j++, count++) {
            const struct summary_line *line = &group->lines.items[j];
            length = shared_folder_length(first, line->path, length);
            length = shared_folder_length(first, line->old_path ? line->old_path : first, length);
        }
    }
    page->folder_length = count > 1 ? length : 0;
    if (page->folder_length)
        sink_format(
            &page->out, "\nIn %s:\n",
            code_span(&page->arena, arena_substring(&page->arena, first, length), MAX_SPAN_SIZE));
    if (summary->groups.count > 1) {
        sink_text(&page->out, "\n");
        write_groups(page, page->max_lines ? OVERVIEW_CAUSES : 0, write_overview_line);
    }
    write_groups(page, page->max_lines, write_group);
}

struct byte_sink summary_markdown(const struct summary *summary, const char *link_start)
{
    for (size_t lines = MAX_LINES;; lines = lines * 3 / 4) {
        size_t details = (size_t)clamp64((int64_t)lines / LINES_PER_DETAIL, 1, MAX_DETAILS);
        struct page page = {summary, link_start, lines, .max_details = details};
        write_page(&page);
        arena_free(&page.arena);
        if (page.out.held.count < MAX_MARKDOWN_SIZE)
            return page.out;
        free(page.out.held.items);
    }
}
