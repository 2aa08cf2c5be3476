/* junit.h: the verdicts as JUnit XML, which CI services show. It holds no times. */
#pragma once

#include "review/report/verdict.h"

#include <stdio.h>

/* Every such file has this near its start. */
#define JUNIT_SIGNATURE "name=\"tmrender check\""

void junit_print(const struct verdicts *verdicts, FILE *out);
