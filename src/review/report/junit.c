#include "review/report/junit.h"

#include "output/seal.h"

static void print_attribute(struct byte_sink *out, const char *name, const char *value)
{
    sink_format(out, " %s=\"", name);
    markup_print_text(out, value);
    sink_text(out, "\"");
}

/* Services tell cases apart by name, and one input may have several goldens. */
static void print_name(struct byte_sink *out, const struct verdicts *verdicts, size_t index)
{
    const struct verdict *verdict = &verdicts->items[index];
    bool has_siblings = (index && verdict[-1].input == verdict->input) ||
                        (index + 1 < verdicts->count && verdict[1].input == verdict->input);
    sink_text(out, " name=\"");
    markup_print_text(out, verdict->input);
    if (has_siblings && verdict->golden) {
        sink_text(out, ": ");
        markup_print_text(out, verdict->golden);
    }
    sink_text(out, "\"");
}

static void print_fault(struct byte_sink *out, const struct verdict *verdict)
{
    const char *element = verdict->kind == VERDICT_ERROR ? "error" : "failure";
    sink_format(out, "      <%s", element);
    print_attribute(out, "message", verdict->message);
    sink_text(out, ">");
    markup_print_text(out, verdict->message);
    sink_format(out, "</%s>\n", element);
}

static void open_suite(struct byte_sink *out, const char *start, const char *command,
                       const struct verdicts *verdicts)
{
    const size_t *count_of = verdicts->count_of;
    sink_format(out, "%s name=\"tmrender %s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
                start, command, verdicts->count,
                count_of[VERDICT_DIFFERENT] + count_of[VERDICT_MISSING] +
                    count_of[VERDICT_UNCLAIMED],
                count_of[VERDICT_ERROR]);
}

bool junit_save(const struct verdicts *verdicts, const char *command, const char *path,
                struct error *err)
{
    struct byte_sink text = {0}, *out = &text;
    sink_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    open_suite(out, "<testsuites", command, verdicts);
    open_suite(out, "  <testsuite", command, verdicts);
    for (size_t i = 0; i < verdicts->count; i++) {
        const struct verdict *verdict = &verdicts->items[i];
        sink_text(out, "    <testcase classname=\"tmrender\"");
        print_name(out, verdicts, i);
        print_attribute(out, "file", verdict->input);
        if (verdict_is_failure(verdict)) {
            sink_text(out, ">\n");
            print_fault(out, verdict);
            sink_text(out, "    </testcase>\n");
        } else {
            sink_text(out, "/>\n");
        }
    }
    sink_text(out, "  </testsuite>\n</testsuites>\n");
    return sealed_text_save(path, out, SEAL_IN_MARKUP, err);
}
