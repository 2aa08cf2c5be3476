/* summary.h: the entries of a diff in groups: as lines for the terminal, and as Markdown that tells
 * a designer what happened. */
#pragma once

#include "review/summary/pictures.h"

/* There is a word, such as "added", for each kind of entry that a diff has. */
extern const char *const entry_kind_words[];

/* It starts zeroed. */
struct summary {
    struct arena arena;
    LIST(struct summary_group *) groups;
    struct dictionary *groups_by_cause;
    struct dictionary *bookkeeping; /* It has the details that the Markdown only counts. */
    size_t count_of[ENTRY_BROKEN + 1], unchanged_count;
};

/* Nothing of the entry is borrowed. It must have `pixels` and `changes`. `sites` may be NULL
 * only if no Markdown is to be made. */
void summary_add(struct summary *summary, const struct report_entry *entry,
                 const struct change_sites *sites);
/* Call this after the last entry. It puts the groups in the order in which to read them. */
void summary_finish(struct summary *summary);

/* Prints nothing if there are no entries. */
void summary_print(const struct summary *summary, struct byte_sink *out);
/* Chooses the maps that get a picture, and writes those. */
bool summary_write_pictures(struct summary *summary, const struct picture_request *request,
                            struct error *err);
/* Returns what a link has before a picture's name: `url`, or if that is NULL the way between the
 * two folders, which exist. */
const char *summary_link_start(struct arena *arena, const char *url, const char *markdown_folder,
                               const char *picture_folder);
/* Gives less than 60,000 bytes in memory, by shortening the longest lists. The caller frees them.
 */
struct byte_sink summary_markdown(const struct summary *summary, const char *link_start);
