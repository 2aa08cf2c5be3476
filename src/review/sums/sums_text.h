/* sums_text.h: the text of a file of sums, which tmrender-rules(7) defines. Users store it, so
 * every later release must read it. */
#pragma once

#include "files/byte_sink.h"
#include "review/sums/picture_sum.h"

struct sum_line {
    struct picture_sum sum;
    const char *name;
};

struct sums_text {
    LIST(struct sum_line) lines; /* A merge may have left several for one name. */
    bool has_conflict;           /* The lines of both its sides are listed. */
    bool ends_lines_in_crlf;
};

/* `text` starts zeroed, and its lines belong to `arena`. An empty file has no lines. The
 * bytes of `file` are used as working space. */
bool sums_text_parse(struct arena *arena, const char *path, struct bytes *file,
                     struct sums_text *text, struct error *err);
/* Sorts the lines, and prints each once. */
void sums_text_print(struct sums_text *text, struct byte_sink *out);
