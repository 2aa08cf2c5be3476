#include "cli/messages.h"

#include "base/dictionary.h"
#include "platform/descriptor.h"
#include "platform/process.h"
#include "platform/threads.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { BAR_WIDTH = 30 };
#define PATIENCE_SECONDS 1.0

/* A reader that has seen enough, such as head, changes neither the work nor its status. */
static bool write_text(void *descriptor, const void *text, size_t size)
{
    return descriptor_write(*(int *)descriptor, text, size) || errno == EPIPE;
}

static int descriptors[] = {STANDARD_OUTPUT, STANDARD_ERROR};

struct byte_sink standard_output = {
    .drain = write_text, .context = &descriptors[0], .name = "standard output"};
struct byte_sink standard_error = {
    .drain = write_text, .context = &descriptors[1], .name = "standard error"};

static struct {
    struct mutex lock; /* It guards all that follows. */
    struct byte_sink out;
    struct arena arena;
    struct dictionary *warnings_shown; /* It is NULL in a quiet run. */
    bool on_terminal;
    double start_time;
    int bar_length, percent_shown; /* Both are 0 while there is no bar. */
} state = {.lock = MUTEX_INITIALIZER,
           .out = {.drain = write_text, .context = &descriptors[1], .name = "standard error"}};

/* Whole lines are written at once, so that the messages of parallel runs do not mix. */
static void send_text(void)
{
    sink_flush(&state.out, IGNORE_ERROR);
}

static void erase_bar(void)
{
    if (state.bar_length)
        sink_format(&state.out, "\r%*s\r", state.bar_length, "");
    state.bar_length = 0;
    state.percent_shown = 0;
}

void report_clear_bar(void)
{
    mutex_lock(&state.lock);
    erase_bar();
    send_text();
    mutex_unlock(&state.lock);
}

void report_start(void)
{
    state.warnings_shown = dictionary_new(&state.arena);
    state.on_terminal = descriptor_is_terminal(STANDARD_ERROR);
    state.start_time = process_clock();
}

void report_end(void)
{
    report_clear_bar();
    arena_free(&state.arena);
    state.warnings_shown = NULL;
}

void print_name(struct byte_sink *out, const char *prefix, const char *text)
{
    sink_format(out, "%s'", prefix);
    print_escaped(out, text);
    sink_text(out, "'");
}

static void print_line(const char *label, const char *message)
{
    erase_bar();
    sink_format(&state.out, "tmrender: %s", label);
    print_escaped(&state.out, message);
    sink_text(&state.out, "\n");
    send_text();
}

void report_error(const char *message)
{
    mutex_lock(&state.lock);
    print_line("", message);
    mutex_unlock(&state.lock);
}

void report_lack_of_memory(void)
{
    static const char text[] = "\ntmrender: out of memory\n";
    const char *start = state.bar_length ? text : text + 1;
    descriptor_write(STANDARD_ERROR, start, strlen(start));
}

static void print_warning(void *context, const char *message)
{
    (void)context;
    if (!state.warnings_shown)
        return;
    mutex_lock(&state.lock);
    if (dictionary_add_key(state.warnings_shown, message))
        print_line("warning: ", message);
    mutex_unlock(&state.lock);
}

const struct warning_sink warning_printer = {print_warning, NULL};

static void show_bar(void *context, double fraction)
{
    static const char filled[BAR_WIDTH + 1] = "##############################";
    (void)context;
    if (!state.on_terminal || process_clock() - state.start_time < PATIENCE_SECONDS)
        return;
    int percent = (int)(100 * fraction);
    mutex_lock(&state.lock);
    if (!state.bar_length || percent != state.percent_shown) {
        sink_format(&state.out, "\rtmrender: [%-*.*s] %3d%%", BAR_WIDTH, percent * BAR_WIDTH / 100,
                    filled, percent);
        state.percent_shown = percent;
        state.bar_length = (int)state.out.held.count;
        send_text();
    }
    mutex_unlock(&state.lock);
}

const struct progress progress_bar = {show_bar, NULL};

static void print_size(int64_t bytes)
{
    static const char *const units[] = {"kB", "MB", "GB", "TB"};
    if (bytes < 1000) {
        sink_format(&state.out, "%" PRId64 " bytes", bytes);
        return;
    }
    double amount = (double)bytes / 1000;
    size_t unit = 0;
    for (; amount >= 999.95 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1000;
    sink_format(&state.out, "%.1f %s", amount, units[unit]);
}

void report_tally(const struct tally *tally)
{
    if (!state.on_terminal)
        return;
    int64_t written = tally->written, kept = tally->kept;
    mutex_lock(&state.lock);
    erase_bar();
    sink_format(&state.out, "tmrender: %" PRId64 " file%s written, %" PRId64 " left alone, ",
                written, written == 1 ? "" : "s", kept);
    print_size(tally->bytes);
    sink_format(&state.out, " in %.2f s\n", process_clock() - state.start_time);
    send_text();
    mutex_unlock(&state.lock);
}
