/* report.h: the page on which a person reviews a diff or a check. It needs no network and no
 * server. An entry's pictures leave memory as it is added, so only its few lines of text are kept.
 * The same entries give the same files, in whatever order they come. */
#pragma once

#include "review/pixels/pixel_changes.h"
#include "review/report/places.h"

struct delta;
struct report;

enum report_command { REPORT_OF_DIFF, REPORT_OF_CHECK };

struct report_options {
    const char *folder;
    enum report_command command;
    const char *subject;            /* It names what was compared, as in "main...HEAD". */
    struct encode_options encoding; /* The pictures are PNG whatever its format is. */
    const struct tolerance *tolerance;
    /* Threads that add entries ask it, so no file may be added to it meanwhile. */
    const struct overwrite_rule *overwrite_rule;
};

enum entry_kind {
    ENTRY_CHANGED,
    ENTRY_ADDED,
    ENTRY_REMOVED,
    ENTRY_RENAMED,
    ENTRY_MENDED,
    ENTRY_BROKEN,
    /* The rest are about goldens. */
    ENTRY_MISSING,
    ENTRY_UNCLAIMED,
    ENTRY_PRUNED,
    ENTRY_UPDATED,
};

/* Only `path` and `kind` are needed. */
struct report_entry {
    const char *path;
    enum entry_kind kind;
    const char *old_path; /* Only a renamed map has one. */
    const char *golden;
    const char *cause;  /* It heads the entry's group, as in "atlas trees.png changed". */
    string_list causes; /* These are the files that differ. */
    /* It is a broken map's error, a mended one's old error, or why a golden does not pass. */
    const char *message;
    bool was_broken; /* A broken map could not be drawn in the earlier version either. */
    /* The entry shows the later picture if there is one, and otherwise the earlier. */
    struct entry_side sides[VERSION_COUNT];
    /* It is NULL unless the sides were compared. Animations must still show its `time`. */
    const struct pixel_changes *pixels;
    const struct map_changes *changes;
    /* A delta that has observed the comparison saves reading the sides again. It may be NULL. */
    struct delta *delta;
};

/* Call this before the work. It returns NULL if the overwrite rule refuses the page. It lasts as
 * long as `arena`, and borrows what the options point to. */
struct report *report_open(struct arena *arena, const struct report_options *options,
                           struct error *err);
/* An empty delta for an entry with these sides. The caller frees it. */
struct delta *report_new_delta(struct report *report, const struct entry_side sides[VERSION_COUNT]);
/* Any number of threads may add entries, in any order. Nothing of `entry` is kept. It takes the
 * place of any earlier one with its path and golden. */
bool report_add(struct report *report, const struct report_entry *entry, struct error *err);
/* Writes the page, and then removes the files that only earlier reports used. `unchanged` counts
 * the pictures that have no entry. */
bool report_finish(struct report *report, size_t unchanged, struct error *err);
