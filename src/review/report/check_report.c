#include "review/report/check_report.h"

#include "base/glob.h"
#include "files/markup.h"
#include "files/path.h"
#include "platform/embed.h"

#include <ctype.h>
#include <stdio.h>

EMBED(check_page, "src/review/report/check_report.html");
EMBED(check_style, "src/review/report/check_report.css");
EMBED(check_script, "src/review/report/check_report.js");

static const char *const image_names[] = {
    [IMAGE_ACTUAL] = "actual", [IMAGE_GOLDEN] = "golden", [IMAGE_DIFF] = "diff"};
static const char *const verdict_names[] = {
    [VERDICT_PASSED] = "passed",     [VERDICT_UPDATED] = "updated",
    [VERDICT_PRUNED] = "pruned",     [VERDICT_UNCLAIMED] = "unclaimed",
    [VERDICT_DIFFERENT] = "changed", [VERDICT_MISSING] = "missing",
    [VERDICT_ERROR] = "error"};

bool check_report_shows(const struct verdict *verdict, enum report_image image)
{
    bool was_compared = verdict->pixels.differ;
    bool was_drawn = verdict->kind == VERDICT_UPDATED || verdict->kind == VERDICT_DIFFERENT ||
                     verdict->kind == VERDICT_MISSING;
    return was_drawn && (was_compared || image == IMAGE_ACTUAL);
}

/* The number makes it unique, and what is left of the golden's name needs no escaping in a URL. */
char *check_report_image_name(struct arena *arena, const struct verdicts *verdicts, size_t index,
                              enum report_image image)
{
    char *stem =
        arena_format(arena, "%.80s", path_stem(arena, path_name(verdicts->items[index].golden)));
    for (char *c = stem; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '-')
            *c = '_';
    return arena_format(arena, "%zu-%s.%s.png", index + 1, stem, image_names[image]);
}

bool check_report_names_image(const char *name)
{
    bool matches = false;
    for (size_t i = 0; i < COUNT_OF(image_names); i++) {
        char pattern[32];
        snprintf(pattern, sizeof pattern, "[0-9]*-*.%s.png", image_names[i]);
        matches |= glob_matches(pattern, name, GLOB_ANY_TEXT);
    }
    return matches;
}

static void write_verdict(struct json_writer *json, const struct verdicts *verdicts, size_t index)
{
    const struct verdict *verdict = &verdicts->items[index];
    struct arena scratch = {0};
    json_begin_object(json, NULL);
    json_string(json, "verdict", verdict_names[verdict->kind]);
    json_string(json, "input", verdict->input);
    json_string(json, "message", verdict->message ? verdict->message : verdict->golden);
    if (check_report_shows(verdict, IMAGE_ACTUAL))
        pixel_changes_write_json(&verdict->pixels, json);
    for (enum report_image image = IMAGE_ACTUAL; image < REPORT_IMAGE_COUNT; image++)
        if (check_report_shows(verdict, image))
            json_string(json, image_names[image],
                        path_join(&scratch, CHECK_REPORT_IMAGES,
                                  check_report_image_name(&scratch, verdicts, index, image)));
    json_end_object(json);
    arena_free(&scratch);
}

static void print_data(const struct verdicts *verdicts, struct byte_sink *out)
{
    struct json_writer *json = json_writer_new(out, false);
    json_begin_object(json, NULL);
    json_begin_array(json, "results");
    for (size_t i = 0; i < verdicts->count; i++)
        write_verdict(json, verdicts, i);
    json_end_array(json);
    json_end_object(json);
    json_writer_free(json);
}

void check_report_print(const struct verdicts *verdicts, struct byte_sink *out)
{
    const char *rest = markup_print_up_to(out, (const char *)check_page_start, "{style}");
    sink_text(out, (const char *)check_style_start);
    rest = markup_print_up_to(out, rest, "{data}");
    print_data(verdicts, out);
    rest = markup_print_up_to(out, rest, "{script}");
    sink_text(out, (const char *)check_script_start);
    sink_text(out, rest);
}
