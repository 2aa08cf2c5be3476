#include "files/git_marks.h"

#include "platform/strings.h"

#include <string.h>

static bool starts_with(const unsigned char *bytes, size_t size, const char *start)
{
    return size >= strlen(start) && !memcmp(bytes, start, strlen(start));
}

static bool has_conflict(const unsigned char *bytes, size_t size)
{
    static const char line[] = "\n<<<<<<<";
    return starts_with(bytes, size, line + 1) || find_bytes(bytes, size, line, strlen(line));
}

bool is_lfs_pointer(const unsigned char *bytes, size_t size)
{
    return starts_with(bytes, size, "version https://git-lfs.github.com/spec/");
}

bool is_encrypted_by_git_crypt(const unsigned char *bytes, size_t size)
{
    return size && !bytes[0] && starts_with(bytes + 1, size - 1, "GITCRYPT");
}

bool find_git_marks(const unsigned char *bytes, size_t size, struct error *cause)
{
    if (is_lfs_pointer(bytes, size))
        error_set(cause, "this is a Git LFS pointer, not the file itself; run 'git lfs pull'");
    else if (is_encrypted_by_git_crypt(bytes, size))
        error_set(cause, "the file is encrypted; run 'git-crypt unlock'");
    else if (has_conflict(bytes, size))
        error_set(cause, "the file has an unresolved merge conflict (<<<<<<<)");
    else
        return false;
    return true;
}
