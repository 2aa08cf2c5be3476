#include "files/file_source.h"
#include "platform/descriptor.h"

#include <errno.h>
#include <string.h>

static bool get_status(const struct file_source *files, const char *path, enum link_rule rule,
                       struct file_status *status)
{
    (void)files;
    return system_status(path, rule, status);
}

static bool list_folder(const struct file_source *files, const char *folder, name_visitor visit,
                        void *context)
{
    (void)files;
    return system_list_folder(folder, visit, context);
}

static struct byte_source *open_file(const struct file_source *files, const char *path,
                                     struct error *err)
{
    (void)files;
    int descriptor = descriptor_open_to_read(path);
    if (descriptor >= 0)
        return byte_source_of_descriptor(descriptor);
    error_set(err, "%s", strerror(errno));
    return NULL;
}

const struct file_source disk_files = {
    .name = "disk", .status = get_status, .list = list_folder, .open = open_file};
