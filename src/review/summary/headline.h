/* headline.h: what became of a map, in a sentence of Markdown for its designer. All text from files
 * stands in code spans, where no mark has a meaning and services make no links or mentions. */
#pragma once

#include "review/summary/pictures.h"

/* Text past `max_size` bytes is cut. */
const char *code_span(struct arena *arena, const char *raw, size_t max_size);

/* Returns "" if only bookkeeping differs. Where other files are the cause, it tells only of the
 * picture. */
const char *headline_of(struct arena *arena, const struct report_entry *entry,
                        const struct change_sites *sites);
