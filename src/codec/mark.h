/* mark.h: the text that tells an image of ours from any other.
 *
 * The text is "tmrender", with no time or version, so equal pictures stay equal files. The
 * rest of a seal (output/seal.h) may follow it, after a space. Users keep marked files, so the
 * places are fixed:
 *
 *   PNG   a tEXt chunk named Software, straight after IHDR
 *   JPEG  a comment, straight after the JFIF segment
 *   GIF   a comment, after the global palette and the extension that makes an animation loop
 *   WebP  a chunk named ISFT, straight after VP8X
 *   TGA   the image id
 *   BMP   the file's last bytes, then one byte that counts them. The headers have no room that
 *         every reader passes over.
 *
 * A text that another program has moved elsewhere is no mark. */
#pragma once

#include "files/byte_source.h"

#include <stdbool.h>
#include <stddef.h>

enum { IMAGE_MARK_CAPACITY = 64 }; /* It counts the text and its NUL. */

#define MARK_WORD "tmrender"
#define PNG_MARK_KEYWORD "Software"
#define WEBP_MARK_CHUNK "ISFT"

struct image_mark {
    char text[IMAGE_MARK_CAPACITY]; /* Its NUL is not written to files. */
    size_t length;
};

/* `seal` is up to 54 characters of printable ASCII, or NULL for none. */
struct image_mark image_mark_make(const char *seal);

struct placed_mark {
    struct image_mark mark;
    int64_t offset; /* The text starts here in its file. */
    bool is_in_png;
};

/* Whether the file, of `size` bytes, is an image of ours. Any bytes are safe to pass. */
bool image_mark_find(struct byte_source *source, int64_t size, struct placed_mark *placed);

struct mark_bytes {
    unsigned char items[IMAGE_MARK_CAPACITY + sizeof(uint32_t)];
    size_t count;
};

/* The bytes that a file has from a mark's offset: the text, and in a PNG its chunk's checksum. */
struct mark_bytes image_mark_bytes(const struct placed_mark *placed);
