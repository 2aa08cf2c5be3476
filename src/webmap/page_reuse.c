#include "webmap/page_reuse.h"

#include "files/path.h"
#include "webmap/folder_fingerprint.h"

#include <stdlib.h>

struct page_reuse {
    const struct plan *plan;
    struct page_reuse_request request;
    struct reuse *reuse;
};

static const char *folder_of(struct arena *arena, const struct page_reuse *pages,
                             const struct output_job *output)
{
    const struct page_reuse_request *request = &pages->request;
    if (!request->place_indexes)
        return request->top;
    return path_join(arena, request->top, request->place_indexes[output->number].folder);
}

static struct digest sum_site_facts(void *context, const struct output_job *output)
{
    const struct page_reuse_request *request = &((const struct page_reuse *)context)->request;
    if (!request->place_indexes)
        return (struct digest){0};
    return folder_sum_site_facts(&request->place_indexes[output->number], request->site);
}

static bool read_from_page(void *context, const struct output_job *output,
                           struct fingerprint *fingerprint)
{
    struct page_reuse *pages = context;
    struct arena scratch = {0};
    int64_t file_count;
    bool holds =
        folder_read_fingerprint(folder_of(&scratch, pages, output), sum_site_facts(pages, output),
                                fingerprint->text, &file_count);
    if (holds)
        reuse_note_file_count(pages->reuse, output, file_count);
    arena_free(&scratch);
    return holds;
}

static bool write_to_page(void *context, const struct output_job *output,
                          const struct fingerprint *fingerprint, struct error *err)
{
    struct page_reuse *pages = context;
    struct arena scratch = {0};
    bool written = folder_write_fingerprint(folder_of(&scratch, pages, output),
                                            fingerprint ? fingerprint->text : NULL,
                                            sum_site_facts(pages, output), err);
    arena_free(&scratch);
    return written;
}

struct page_reuse *page_reuse_new(const struct plan *plan, struct page_reuse_request request)
{
    struct page_reuse *pages = allocate(1, sizeof *pages);
    *pages = (struct page_reuse){.plan = plan, .request = request};
    struct fingerprint_carrier in_page = {pages, read_from_page, write_to_page, sum_site_facts};
    pages->reuse = reuse_new(plan, request.options, in_page);
    return pages;
}

bool page_reuse_end(struct page_reuse *pages, struct error *err)
{
    const output_list *outputs = plan_outputs(pages->plan);
    for (size_t i = 0; i < outputs->count; i++)
        if (reuse_outcome(pages->reuse, &outputs->items[i]) == OUTPUT_KEPT)
            tally_kept(pages->request.tally, reuse_file_count(pages->reuse, &outputs->items[i]));
    bool done = reuse_end(pages->reuse, err);
    free(pages);
    return done;
}

bool page_reuse_keeps(struct page_reuse *pages, const struct output_job *output)
{
    return reuse_keeps(pages->reuse, output);
}

bool page_reuse_write(struct page_reuse *pages, const struct output_job *output,
                      map_folder_writer write, const struct map_folder *folder,
                      const struct session *session, struct error *err)
{
    struct session observed = *session;
    observed.options.font_observer =
        reuse_observe(pages->reuse, output, session->options.font_observer);
    /* The folder's files are counted apart, for the rounds of a watch that leave it alone. */
    struct tally tally = {0};
    struct output_context counted_output = *folder->output;
    counted_output.tally = &tally;
    struct map_folder counted = *folder;
    counted.output = &counted_output;

    bool written = write(&counted, &observed, err);
    tally_add(pages->request.tally, &tally);
    reuse_note_file_count(pages->reuse, output, tally.written + tally.kept);
    return written ? reuse_note_made(pages->reuse, output, err) : false;
}

bool page_reuse_finish(struct page_reuse *pages, const struct output_job *output,
                       const char *failure)
{
    if (failure)
        reuse_note_failed(pages->reuse, output);
    return reuse_outcome(pages->reuse, output) == OUTPUT_FAILED;
}
