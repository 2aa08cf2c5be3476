/* junit.h: the verdicts as JUnit XML, which CI services show. It holds no times. */
#pragma once

#include "review/report/verdict.h"

/* `command` is "check" or "lint". The file is sealed. The caller has asked the overwrite rule. */
bool junit_save(const struct verdicts *verdicts, const char *command, const char *path,
                struct error *err);
