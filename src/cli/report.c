#include "cli/report.h"

#include "base/dictionary.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

enum { BAR_WIDTH = 30 };
#define PATIENCE_SECONDS 1.0

static struct {
    struct arena arena;
    struct dictionary *warnings_shown; /* NULL when quiet */
    bool on_terminal;
    double start_time;
    int64_t picture, picture_count;
    int bar_length, percent_shown; /* both 0 while there is no bar */
} state;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void clear_bar(void)
{
    if (state.bar_length)
        fprintf(stderr, "\r%*s\r", state.bar_length, "");
    state.bar_length = state.percent_shown = 0;
}

void report_start(void)
{
    state.warnings_shown = dictionary_new(&state.arena);
    state.on_terminal = isatty(STDERR_FILENO);
    state.start_time = seconds_now();
}

void report_end(void)
{
    clear_bar();
    fflush(stderr);
    arena_free(&state.arena);
    state.warnings_shown = NULL;
}

/* Direction overrides count, since they can make a line read as another. */
static bool is_control(wchar_t character)
{
    return iswcntrl((wint_t)character) || (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

static void print_line(const char *label, const char *message)
{
    clear_bar();
    fprintf(stderr, "tmrender: %s", label);
    for (size_t left = strlen(message); left;) {
        wchar_t character;
        size_t size = mbrtowc(&character, message, left, &(mbstate_t){0});
        if (size > left || is_control(character)) {
            size = 1;
            fprintf(stderr, "\\x%02x", (unsigned char)*message);
        } else {
            fwrite(message, 1, size, stderr);
        }
        message += size;
        left -= size;
    }
    fputc('\n', stderr);
}

void report_error(const char *message)
{
    print_line("", message);
}

void report_warning(const char *message)
{
    if (!state.warnings_shown)
        return;
    void **shown = dictionary_slot(state.warnings_shown, message, strlen(message));
    if (!*shown)
        print_line("warning: ", message);
    *shown = &state;
}

void report_picture(int64_t index, int64_t count)
{
    state.picture = index;
    state.picture_count = count;
}

void report_progress(double fraction)
{
    static const char filled[BAR_WIDTH + 1] = "##############################";
    int percent = (int)(100 * ((double)state.picture + fraction) / (double)state.picture_count);
    if (!state.on_terminal || (state.bar_length && percent == state.percent_shown) ||
        seconds_now() - state.start_time < PATIENCE_SECONDS)
        return;
    state.percent_shown = percent;
    state.bar_length = fprintf(stderr, "\rtmrender: [%-*.*s] %3d%%", BAR_WIDTH,
                               percent * BAR_WIDTH / 100, filled, percent);
    fflush(stderr);
}
