/* check_output.h: the lines that `check` prints. */
#pragma once

#include "files/byte_sink.h"
#include "review/golden.h"

/* What a verdict found, in words. It is not for one that passed, or for an error. */
const char *check_describe(struct arena *arena, const struct verdict *verdict, bool is_sum);
/* Prints the label and the escaped text, and flushes them. */
void check_print_line(struct byte_sink *out, const char *label, const char *text);
/* Prints the counts, and returns how many failed. */
size_t check_print_summary(struct byte_sink *out, const struct verdicts *verdicts);
