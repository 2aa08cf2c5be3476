/* junit.h: the verdicts as JUnit XML, which CI services show. It holds no times. */
#pragma once

#include "files/byte_sink.h"
#include "review/report/verdict.h"

/* Every such file has one of these near its start. */
#define JUNIT_SIGNATURE "name=\"tmrender check\""
#define LINT_JUNIT_SIGNATURE "name=\"tmrender lint\""

/* `command` is "check" or "lint". The file is sealed. The caller has asked the overwrite rule. */
bool junit_save(const struct verdicts *verdicts, const char *command, const char *path,
                struct error *err);
void junit_print(const struct verdicts *verdicts, const char *signature, struct byte_sink *out);
