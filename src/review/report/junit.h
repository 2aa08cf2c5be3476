/* junit.h: the verdicts as JUnit XML, which CI services show. It holds no times. */
#pragma once

#include "files/byte_sink.h"
#include "review/report/verdict.h"

/* Every such file has this near its start. */
#define JUNIT_SIGNATURE "name=\"tmrender check\""

void junit_print(const struct verdicts *verdicts, struct byte_sink *out);
