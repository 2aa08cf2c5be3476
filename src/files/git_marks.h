/* git_marks.h: recognises what Git leaves in place of a file's content, so that a file that cannot
 * be read is refused for that cause and not as damaged. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* Whether `bytes` start a Git LFS pointer. */
bool is_lfs_pointer(const unsigned char *bytes, size_t size);
bool is_encrypted_by_git_crypt(const unsigned char *bytes, size_t size);

/* If `bytes` start a Git LFS pointer or an encrypted file, or hold the line that opens a merge
 * conflict, describes that in `cause` and returns true. A sound file may quote such a line, so ask
 * only about one that has failed to be read. */
bool find_git_marks(const unsigned char *bytes, size_t size, struct error *cause);
