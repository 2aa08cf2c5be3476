/* fingerprint.h: sums up all that decides the bytes of each output of a plan: the version of the
 * program, the options, and each file that the input names, or that file's absence. Folders have no
 * part in it, so a project may be moved. Any thread may ask for a fingerprint. */
#pragma once

#include "base/digest.h"
#include "batch/plan.h"
#include "output/seal.h"

/* What stands for a source file in a fingerprint. */
enum fingerprint_basis {
    BY_CONTENT,         /* Its bytes, which are the same on any machine. */
    BY_VERSION,         /* Its time and identity, which change with each save. */
    BY_WATCHED_VERSION, /* The same, but the file is also opened, so that a watch follows it. */
};

struct fingerprint_request {
    enum fingerprint_basis basis;
    struct digest options;
    const struct file_source *font_files; /* Fonts may lie where inputs may not. */
};

struct fingerprints;

/* Borrows the plan, which must list its sources. Each file is read once, when first needed. */
struct fingerprints *fingerprints_new(const struct plan *plan, struct fingerprint_request request);
void fingerprints_free(struct fingerprints *fingerprints); /* accepts NULL */

/* Reads the fonts now, which is otherwise put off until a fingerprint needs them. */
void fingerprints_read_fonts(struct fingerprints *fingerprints);

/* Few pictures look for a font, and only drawing tells which. So each output has two fingerprints,
 * and the text shows whether the fonts are in it. The text is empty for a map from a pipe. */
struct fingerprint fingerprint_of(struct fingerprints *fingerprints,
                                  const struct output_job *output, bool with_fonts);
struct fingerprint fingerprint_from_digest(struct digest digest, bool with_fonts);
bool fingerprint_has_fonts(const struct fingerprint *fingerprint);
/* Whether an output that was given `old` would be given it again. */
bool fingerprint_is_current(struct fingerprints *fingerprints, const struct output_job *output,
                            const struct fingerprint *old);
