/* harness.h: what the fuzz targets share. They run in a scratch folder that scripts/fuzz fills with
 * the test data, and are confined to it as --root would do.
 *
 * An input is a line of words, usually options, and then the content of a file. So a finding shows
 * its own command line. */
#pragma once

#include "cli/options/options.h"
#include "files/file_source.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

struct trial {
    struct options options; /* whose arena holds the words */
    LIST(char *) words;     /* as argv */
    const uint8_t *content;
    size_t content_size;
};

/* The caller ends with options_free(). */
void trial_split(struct trial *trial, const uint8_t *data, size_t size);
/* The same, and parses the words as options. False if they are refused. */
bool trial_parse(struct trial *trial, const uint8_t *data, size_t size);
/* A session that has loaded `path`. Its world is NULL if that failed. */
struct session *trial_load(const struct trial *trial, const char *path);
/* The same for the content, saved as `path`. */
struct session *trial_load_content(const struct trial *trial, const char *path);
/* Writes the session's picture if it is small, and otherwise draws some parts of it. */
void trial_draw(const struct trial *trial, const struct session *session);
/* The same for a part of the session's world. */
void trial_draw_world(const struct trial *trial, const struct session *session, struct world world);

/* The scratch folder, outside which a target reads nothing. */
extern const struct file_source *scratch_files;
