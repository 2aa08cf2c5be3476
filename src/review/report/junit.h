/* junit.h: the verdicts as JUnit XML, which CI services show. It holds no times. */
#pragma once

#include "files/byte_sink.h"
#include "review/report/verdict.h"

/* Every such file has one of these near its start. */
#define JUNIT_SIGNATURE "name=\"tmrender check\""
#define LINT_JUNIT_SIGNATURE "name=\"tmrender lint\""

void junit_print(const struct verdicts *verdicts, const char *signature, struct byte_sink *out);
