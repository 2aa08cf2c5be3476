/* summary.h: the entries of a diff as groups of lines, for the terminal and for Markdown. */
#pragma once

#include "review/report/report.h"

/* There is a word, such as "added", for each kind of entry that a diff has. */
extern const char *const entry_kind_words[];

/* It starts zeroed. */
struct summary {
    struct arena arena;
    LIST(struct summary_group *) groups;
    struct dictionary *groups_by_cause;
    size_t count_of[ENTRY_BROKEN + 1], unchanged_count;
};

/* Nothing of the entry is borrowed. It must have `pixels` and `changes`. */
void summary_add(struct summary *summary, const struct report_entry *entry);
/* Call this after the last entry. It puts the groups in the order in which to read them. */
void summary_finish(struct summary *summary);

/* Prints nothing if there are no entries. */
void summary_print(const struct summary *summary, struct byte_sink *out);
/* Gives less than 60,000 bytes in memory, by shortening the longest lists. The caller frees them.
 */
struct byte_sink summary_markdown(const struct summary *summary);
