#include "review/report/script_part.h"

#include "load/tree/base64.h"

#include <libdeflate.h>
#include <stdlib.h>

enum { COMPRESSION_LEVEL = 3 };

static bool write_script(void *context, struct byte_sink *sink, struct error *err)
{
    const struct bytes *text = context;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    if (!compressor)
        memory_exhausted();
    size_t room = libdeflate_zlib_compress_bound(compressor, text->count);
    unsigned char *packed = allocate_unset(room, 1);
    size_t size = libdeflate_zlib_compress(compressor, text->items, text->count, packed, room);
    libdeflate_free_compressor(compressor);
    char *digits = base64_encode(packed, size);
    sink_format(sink, "tmrenderDetails(\"%s\");", digits);
    free(digits);
    free(packed);
    return sink_flush(sink, err);
}

bool script_part_add(struct report_folder *folder, struct bytes json, struct part_name *name,
                     struct error *err)
{
    return report_folder_add_part(folder, (struct part_source){"js", write_script, &json}, name,
                                  err);
}
