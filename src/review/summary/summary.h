/* summary.h: the entries of a diff as groups of lines, for the terminal and for Markdown. */
#pragma once

#include "review/report/report.h"

/* All its text is escaped as messages are, so each string is one line. */
struct summary_line {
    const char *name;    /* It is the path, or "OLD -> NEW". */
    const char *remark;  /* It tells what became of the picture, or is an error. */
    bool remark_quotes;  /* The remark may hold text from a file. */
    string_list details; /* They tell all else that differs. */
};

struct summary_group {
    enum entry_kind kind;
    const char *cause; /* It is NULL unless the maps were changed by way of other files. */
    size_t world_count;
    string_list details; /* These hold for all the group's lines, which leave them out. */
    LIST(struct summary_line) lines;
};

/* It starts zeroed. */
struct summary {
    struct arena arena;
    LIST(struct summary_group *) groups;
    struct dictionary *groups_by_cause;
    size_t entry_count, unchanged_count;
};

/* Nothing of the entry is borrowed. It must have `pixels` and `changes`. */
void summary_add(struct summary *summary, const struct report_entry *entry);
/* Call this after the last entry. It puts the groups in the order in which to read them. */
void summary_finish(struct summary *summary);

/* Returns the group's cause, or else a word such as "added". */
const char *summary_group_title(const struct summary_group *group);
/* Prints such words as "90 maps, 1 world". */
void summary_group_print_count(const struct summary_group *group, struct byte_sink *out);
/* Prints a line such as "110 changed, 100 added, 1090 unchanged", without its end. */
void summary_print_totals(const struct summary *summary, struct byte_sink *out);
/* Prints nothing if there are no entries. */
void summary_print(const struct summary *summary, struct byte_sink *out);
/* Gives less than 60,000 bytes, by shortening the longest lists. The caller frees the items. */
struct bytes summary_markdown(const struct summary *summary);
#define MARKDOWN_SIGNATURE "<!-- tmrender diff -->"
