#include "cli/messages.h"

#include "base/character.h"
#include "base/dictionary.h"

#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };
#define PATIENCE_SECONDS 1.0

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP; /* of `state` */
static struct {
    struct arena arena;
    struct dictionary *warnings_shown; /* NULL when quiet */
    bool on_terminal;
    double start_time;
    int bar_length, percent_shown; /* both 0 while there is no bar */
} state;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void report_clear_bar(void)
{
    pthread_mutex_lock(&lock);
    if (state.bar_length) {
        fprintf(stderr, "\r%*s\r", state.bar_length, "");
        fflush(stderr);
    }
    state.bar_length = state.percent_shown = 0;
    pthread_mutex_unlock(&lock);
}

void report_start(void)
{
    state.warnings_shown = dictionary_new(&state.arena);
    state.on_terminal = isatty(STDERR_FILENO);
    state.start_time = seconds_now();
}

void report_end(void)
{
    report_clear_bar();
    arena_free(&state.arena);
    state.warnings_shown = NULL;
}

void print_escaped(FILE *out, const char *text)
{
    for (size_t left = strlen(text), size; left; text += size, left -= size) {
        struct character character = character_at(text, left);
        size = character.is_valid && !character.is_control ? character.size : 1;
        if (character.is_valid && !character.is_control)
            fwrite(text, 1, size, out);
        else
            fprintf(out, "\\x%02x", (unsigned char)*text);
    }
}

void print_name(FILE *out, const char *prefix, const char *text)
{
    fprintf(out, "%s'", prefix);
    print_escaped(out, text);
    fputc('\'', out);
}

static void print_line(const char *label, const char *message)
{
    pthread_mutex_lock(&lock);
    report_clear_bar();
    fprintf(stderr, "tmrender: %s", label);
    print_escaped(stderr, message);
    fputc('\n', stderr);
    pthread_mutex_unlock(&lock);
}

void report_error(const char *message)
{
    print_line("", message);
}

void report_lack_of_memory(void)
{
    static const char text[] = "\ntmrender: out of memory\n";
    const char *start = state.bar_length ? text : text + 1;
    (void)!write(STDERR_FILENO, start, strlen(start));
}

void report_warning(const char *message)
{
    if (!state.warnings_shown)
        return;
    pthread_mutex_lock(&lock);
    void **shown = dictionary_slot(state.warnings_shown, message, strlen(message));
    if (!*shown)
        print_line("warning: ", message);
    *shown = &state;
    pthread_mutex_unlock(&lock);
}

static void show_bar(void *context, double fraction)
{
    static const char filled[BAR_WIDTH + 1] = "##############################";
    (void)context;
    if (!state.on_terminal || seconds_now() - state.start_time < PATIENCE_SECONDS)
        return;
    int percent = (int)(100 * fraction);
    pthread_mutex_lock(&lock);
    if (!state.bar_length || percent != state.percent_shown) {
        state.percent_shown = percent;
        state.bar_length = fprintf(stderr, "\rtmrender: [%-*.*s] %3d%%", BAR_WIDTH,
                                   percent * BAR_WIDTH / 100, filled, percent);
        fflush(stderr);
    }
    pthread_mutex_unlock(&lock);
}

const struct progress progress_bar = {show_bar, NULL};
