/* seal.h: how tmrender knows its own files, and what they were made from.
 *
 * All of that is in the file itself, so shards, killed runs and copied folders need no care. An
 * image is ours if it has the mark of codec/mark.h. A text file is ours if it ends in a seal that
 * still holds. A seal is the comment
 *
 *     tmrender CHECKSUM [FINGERPRINT]
 *
 * where the checksum, of 16 hexadecimal digits, covers the rest of the file. An image has a seal in
 * the place of its mark only if it needs a fingerprint. Any thread may call these functions. */
#pragma once

#include "files/byte_sink.h"

enum author {
    AUTHOR_TMRENDER,
    AUTHOR_EDITED,      /* It is a text file whose seal no longer holds. */
    AUTHOR_OTHER_IMAGE, /* It is an image without our mark. */
    AUTHOR_OTHER,       /* It is any other file, or cannot be read. */
};

enum author file_authorship(const char *path);

/* The kind of comment that holds a text file's seal. */
enum seal_syntax {
    SEAL_IN_MARKUP, /* HTML, XML and Markdown */
    SEAL_IN_SCRIPT, /* JavaScript and CSS */
    SEAL_IN_JSON,   /* The text must be an object that ends in "}\n", which gains a last member. */
};

/* Seals a text that is all in memory. Line endings do not count, since git may change them. */
void seal_text(struct byte_sink *text, enum seal_syntax syntax);
/* Seals the text, writes it to `path`, and frees it. */
bool sealed_text_save(const char *path, struct byte_sink *text, enum seal_syntax syntax,
                      struct error *err);

enum { FINGERPRINT_LENGTH = 33 };

/* Stands for all that an output was made from, so that a later run can tell whether it is up to
 * date. The text is printable ASCII with no space. */
struct fingerprint {
    char text[FINGERPRINT_LENGTH + 1];
};

/* An image that is encoded with this after the word in its mark has room for a seal. */
#define BLANK_SEAL "---------------- ---------------------------------"

/* Fills in the blank seal of an image that is all in memory. */
void seal_image(struct bytes *bytes, const struct fingerprint *fingerprint);
/* Puts a fingerprint in the seal of a file, or takes it out if it is NULL. An image that has no
 * room for a seal, or a text whose seal does not hold, is left as it is. */
bool seal_write_fingerprint(const char *path, const struct fingerprint *fingerprint,
                            struct error *err);
/* Returns false if the file has no fingerprint, or has changed since it was given one. */
bool seal_read_fingerprint(const char *path, struct fingerprint *fingerprint);
