/* junit.h: the verdicts as JUnit XML, which CI services show. It holds no times. */
#pragma once

#include "compare/verdict.h"

#include <stdio.h>

void junit_print(const struct verdicts *verdicts, FILE *out);
