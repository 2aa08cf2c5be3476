/* diff_markdown.h: a diff as a comment for a pull request. */
#pragma once

#include "cli/commands/diff_summary.h"

/* Every such file starts with this. */
#define MARKDOWN_SIGNATURE "<!-- tmrender diff -->"

/* Gives less than 60,000 bytes, by shortening the longest lists. The caller frees the items. */
struct bytes diff_markdown(const struct diff_summary *summary);
