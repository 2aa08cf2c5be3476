/* sums.h: the hash that stands for a picture, and files of such sums. Users store them, so both
 * must stay as tmrender-rules(7) defines them. */
#pragma once

#include "base/digest.h"
#include "review/pixels/playback.h"

struct picture_sum {
    struct digest_text hash;
    struct position size;
};

bool picture_sums_equal(const struct picture_sum *a, const struct picture_sum *b);

/* An animation is played once through, so that it shows its first picture again. */
bool picture_sum_find(struct playback *playback, int threads, struct progress progress,
                      struct picture_sum *sum, struct error *err);

/* A file of sums, and the changes that a run makes to it. Any thread may look lines up and change
 * them. Names are stored with their accents composed, and are found in either form. */
struct sums_file;

/* It lasts as long as `arena`, and borrows `path`. A file that is not there has no lines. A merge
 * conflict is an error unless the file is `to_be_updated`. Returns NULL on failure. */
struct sums_file *sums_file_read(struct arena *arena, const char *path, bool to_be_updated,
                                 struct error *err);

struct sum_line {
    const char *name;
    struct picture_sum sum;
    bool is_disputed; /* A merge has left the name with another sum as well. */
};

/* These two give what the file held when it was read. The first returns NULL for no line. */
const struct sum_line *sums_file_find(const struct sums_file *file, const char *name);
const string_list *sums_file_names(const struct sums_file *file);

/* A NULL `sum` deletes the line. */
void sums_file_change(struct sums_file *file, const char *name, const struct picture_sum *sum);
/* Makes the changes to the file as it is now, so that runs at the same time keep each other's. Call
 * it once. */
bool sums_file_save(struct sums_file *file, struct error *err);
