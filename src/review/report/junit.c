#include "review/report/junit.h"

#include "files/markup.h"

static void print_attribute(FILE *out, const char *name, const char *value)
{
    fprintf(out, " %s=\"", name);
    markup_print_text(out, value);
    fputc('"', out);
}

/* Services tell cases apart by name, and one input may have several goldens. */
static void print_name(FILE *out, const struct verdicts *verdicts, size_t index)
{
    const struct verdict *verdict = &verdicts->items[index];
    bool has_siblings = (index && verdict[-1].input == verdict->input) ||
                        (index + 1 < verdicts->count && verdict[1].input == verdict->input);
    fputs(" name=\"", out);
    markup_print_text(out, verdict->input);
    if (has_siblings && verdict->golden) {
        fputs(": ", out);
        markup_print_text(out, verdict->golden);
    }
    fputc('"', out);
}

static void print_fault(FILE *out, const struct verdict *verdict)
{
    const char *element = verdict->kind == VERDICT_ERROR ? "error" : "failure";
    fprintf(out, "      <%s", element);
    print_attribute(out, "message", verdict->message);
    fputc('>', out);
    markup_print_text(out, verdict->message);
    fprintf(out, "</%s>\n", element);
}

static void open_suite(FILE *out, const char *start, const struct verdicts *verdicts)
{
    const size_t *count_of = verdicts->count_of;
    fprintf(out, "%s " JUNIT_SIGNATURE " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n", start,
            verdicts->count,
            count_of[VERDICT_DIFFERENT] + count_of[VERDICT_MISSING] + count_of[VERDICT_UNCLAIMED],
            count_of[VERDICT_ERROR]);
}

void junit_print(const struct verdicts *verdicts, FILE *out)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
    open_suite(out, "<testsuites", verdicts);
    open_suite(out, "  <testsuite", verdicts);
    for (size_t i = 0; i < verdicts->count; i++) {
        const struct verdict *verdict = &verdicts->items[i];
        fputs("    <testcase classname=\"tmrender\"", out);
        print_name(out, verdicts, i);
        print_attribute(out, "file", verdict->input);
        if (verdict_is_failure(verdict)) {
            fputs(">\n", out);
            print_fault(out, verdict);
            fputs("    </testcase>\n", out);
        } else {
            fputs("/>\n", out);
        }
    }
    fputs("  </testsuite>\n</testsuites>\n", out);
}
