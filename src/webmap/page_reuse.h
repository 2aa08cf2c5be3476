/* page_reuse.h: reuse.h for a plan whose outputs are pages of a web map. A page stands for the
 * whole of its map's folder. */
#pragma once

#include "batch/freshness/reuse.h"
#include "webmap/map_folder.h"

struct page_reuse_request {
    const struct reuse_options *options;
    const char *top; /* It is the folder of the lone map, or of the site. */
    /* These two are NULL for a lone map. There is a place index for each output, which may be
     * filled in later. */
    const struct place_index *place_indexes;
    const struct site_facts *site;
    struct tally *tally; /* It may be NULL. */
};

struct page_reuse;

/* These three are as in reuse.h. The files that were left alone are tallied at the end. */
struct page_reuse *page_reuse_new(const struct plan *plan, struct page_reuse_request request);
bool page_reuse_end(struct page_reuse *pages, struct error *err);
bool page_reuse_keeps(struct page_reuse *pages, const struct output_job *output);

typedef bool (*map_folder_writer)(const struct map_folder *folder, const struct session *session,
                                  struct error *err);

/* Has `write` make the output's folder, and gives that its fingerprint. */
bool page_reuse_write(struct page_reuse *pages, const struct output_job *output,
                      map_folder_writer write, const struct map_folder *folder,
                      const struct session *session, struct error *err);
/* Takes the result of a batch. Returns whether the output has failed, now or in an earlier round.
 */
bool page_reuse_finish(struct page_reuse *pages, const struct output_job *output,
                       const char *failure);
