#include "load/tree/cell_decoder.h"

#include "base/base64.h"
#include "base/stated_limits.h"
#include "files/library.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { BUFFER_SIZE = 128 * 1024, BASE64_BATCH = 4096, ZLIB_OR_GZIP = MAX_WBITS + 32 };
/* libdeflate inflates three times as fast as zlib, but only all at once. So the data of a run is
 * held for it, unless that or its cells would take more bytes than this. */
enum { MAX_HELD_SIZE = 16 * 1024 * 1024, GZIP_FIRST_BYTE = 0x1f };
enum encoding { PLAIN_GIDS, CSV, BASE64 };
enum compression { UNCOMPRESSED, ZLIB, GZIP, ZSTD };

static const char *const encoding_names[] = {"xml", "csv", "base64", NULL};
static const char *const compression_names[] = {"none", "zlib", "gzip", "zstd", NULL};

#define ZSTD_FUNCTIONS(X)                                                                          \
    X(ZSTD_DCtx_setParameter)                                                                      \
    X(ZSTD_createDStream)                                                                          \
    X(ZSTD_decompressStream)                                                                       \
    X(ZSTD_freeDStream)                                                                            \
    X(ZSTD_getErrorCode)                                                                           \
    X(ZSTD_getErrorName)                                                                           \
    X(ZSTD_initDStream)                                                                            \
    X(ZSTD_isError)
#define SYMBOL(name) LIBRARY_SYMBOL(zstd, name)

static struct {
    ZSTD_FUNCTIONS(LIBRARY_POINTER)
} zstd = {ZSTD_FUNCTIONS(LIBRARY_POINTER_VALUE)};

struct cell_decoder {
    struct document *document;
    z_stream inflater; /* It is zeroed until it is needed. */
    ZSTD_DStream *zstd_stream;
    struct bytes held;
    uint32_t *gids; /* It has BUFFER_SIZE bytes, from the first run on. */
    struct run_state {
        struct node *layer, *node;
        enum encoding encoding;
        enum compression compression;
        int64_t max_cells;
        bool declared;      /* `max_cells` comes from the file, and is not our limit. */
        size_t filled;      /* This many bytes of `gids` are in use. */
        bool holds_data;    /* The run's compressed data waits in `held` until it ends. */
        bool has_started;   /* The decompressor has been made ready for this run. */
        bool within_stream; /* Compressed data has begun and not ended. */
        /* zlib is slow to take an Adler-32, so libdeflate takes that of a stream that has one. */
        bool has_adler;
        uint32_t adler, last_four_bytes;
        struct base64 base64;
        /* These three describe the CSV number that is being read. */
        bool has_digits, is_negative;
        uint64_t number;
    } run;
};

#define FAIL_RUN(decoder, ...)                                                                     \
    fail_in_layer((decoder)->document, (decoder)->run.layer, (decoder)->run.node->line, __VA_ARGS__)

static void release(void *data)
{
    struct cell_decoder *decoder = data;
    if (decoder->zstd_stream)
        zstd.ZSTD_freeDStream(decoder->zstd_stream);
    inflateEnd(&decoder->inflater);
    free(decoder->gids);
    free(decoder->held.items);
}

struct cell_decoder *cell_decoder_new(struct document *document)
{
    struct cell_decoder *decoder = ARENA_NEW(&document->arena, struct cell_decoder);
    decoder->document = document;
    arena_defer(&document->arena, release, decoder);
    return decoder;
}

static void fail_past_limit(struct cell_decoder *decoder)
{
    FAIL_RUN(decoder, "the map passes the limit of %" PRId64 " stored cells", MAX_CELLS);
}

void cell_decoder_begin(struct cell_decoder *decoder, struct node *layer, struct node *run,
                        const struct node *sized, const struct node *format)
{
    struct document *document = decoder->document;
    if (!decoder->gids)
        decoder->gids = allocate_unset(BUFFER_SIZE, 1);
    if (!layer->cells)
        layer->cells = cells_new(document->model);
    run->first_cell = layer->cells->codes.count;
    decoder->run = (struct run_state){
        .layer = layer, .node = run, .max_cells = MAX_CELLS - document->cell_total};
    if (format)
        decoder->run.encoding =
            (enum encoding)node_strict_choice(document, format, "encoding", encoding_names);
    if (decoder->run.encoding == BASE64)
        decoder->run.compression = (enum compression)node_strict_choice(
            document, format, "compression", compression_names);

    if (sized && node_has(sized, "width") && node_has(sized, "height")) {
        int64_t declared = node_integer_in(document, sized, "width", 0, 0, INT32_MAX) *
                           node_integer_in(document, sized, "height", 0, 0, INT32_MAX);
        decoder->run.declared = declared <= decoder->run.max_cells;
        if (decoder->run.declared)
            decoder->run.max_cells = declared;
        else if (sized != layer || !node_flag(document, document->root, "infinite", false, NULL))
            fail_past_limit(decoder);
    }
    bool is_deflated = decoder->run.compression == ZLIB || decoder->run.compression == GZIP;
    decoder->run.holds_data = is_deflated && decoder->run.declared &&
                              decoder->run.max_cells <= MAX_HELD_SIZE / (int64_t)sizeof(uint32_t);
    decoder->held.count = 0;
}

static void add_to_layer(struct cell_decoder *decoder, const uint32_t *gids, size_t count)
{
    struct run_state *run = &decoder->run;
    run->node->cell_count += count;
    decoder->document->cell_total += (int64_t)count;
    if ((int64_t)run->node->cell_count <= run->max_cells)
        cells_append(run->layer->cells, gids, count);
    else if (run->declared)
        FAIL_RUN(decoder,
                 "there are more than the %" PRId64 " cells that width and height call for",
                 run->max_cells);
    else
        fail_past_limit(decoder);
}

/* Moves the whole gids that are buffered to the layer. */
static void flush(struct cell_decoder *decoder)
{
    struct run_state *run = &decoder->run;
    size_t count = run->filled / sizeof(uint32_t);
    add_to_layer(decoder, decoder->gids, count);
    run->filled %= sizeof(uint32_t);
    memmove(decoder->gids, decoder->gids + count, run->filled);
}

static void note_filled(struct cell_decoder *decoder, size_t size)
{
    decoder->run.filled += size;
    if (decoder->run.filled == BUFFER_SIZE)
        flush(decoder);
}

static void push_gid(struct cell_decoder *decoder, uint32_t gid)
{
    decoder->gids[decoder->run.filled / sizeof gid] = gid;
    note_filled(decoder, sizeof gid);
}

static size_t next_cell_number(const struct cell_decoder *decoder)
{
    return decoder->run.node->cell_count + decoder->run.filled / sizeof(uint32_t) + 1;
}

void cell_decoder_add_gid(struct cell_decoder *decoder, const char *digits, size_t length)
{
    if (decoder->document->skips_cells)
        return;
    int64_t gid = 0;
    bool is_negative = length > 1 && digits[0] == '-';
    size_t i = is_negative;
    for (; i < length && digits[i] >= '0' && digits[i] <= '9' && gid <= UINT32_MAX; i++)
        gid = gid * 10 + (digits[i] - '0');
    if (is_negative)
        gid = -gid;
    /* Programs that keep numbers as floating point write "7.0". */
    if (i > is_negative && i < length && digits[i] == '.')
        do
            i++;
        while (i < length && digits[i] == '0');
    if (i == length && is_gid(gid))
        push_gid(decoder, (uint32_t)gid);
    else
        FAIL_RUN(decoder, "cell %zu is '%.*s', but must be a whole number from 0 to %" PRIu32,
                 next_cell_number(decoder), (int)min64((int64_t)length, 40), digits, UINT32_MAX);
}

static void end_csv_number(struct cell_decoder *decoder)
{
    struct run_state *run = &decoder->run;
    if (run->is_negative) {
        char digits[32];
        int length = snprintf(digits, sizeof digits, "-%" PRIu64, run->number);
        cell_decoder_add_gid(decoder, digits, (size_t)length);
    } else {
        push_gid(decoder, (uint32_t)run->number);
    }
    run->has_digits = run->is_negative = false;
    run->number = 0;
}

static bool is_white_space(char c)
{
    return c == '\n' || c == ' ' || c == '\r' || c == '\t';
}

/* Reads to the end of one number, or of the text, and returns where it stopped. As in Tiled, white
 * space means nothing, even inside a number. */
static const char *add_csv_number(struct cell_decoder *decoder, const char *text, const char *end)
{
    struct run_state *run = &decoder->run;
    for (; text < end; text++) {
        char c = *text;
        if (c >= '0' && c <= '9') {
            run->has_digits = true;
            run->number = run->number * 10 + (uint64_t)(c - '0');
            if (run->number > UINT32_MAX) {
                FAIL_RUN(decoder, "cell %zu is above %" PRIu32, next_cell_number(decoder),
                         UINT32_MAX);
                break;
            }
        } else if (c == ',' && run->has_digits) {
            end_csv_number(decoder);
            return text + 1;
        } else if (c == '-' && !run->has_digits && !run->is_negative) {
            run->is_negative = true;
        } else if (!is_white_space(c)) {
            FAIL_RUN(decoder, "unexpected '%c' in the CSV data, at cell %zu", c,
                     next_cell_number(decoder));
            break;
        }
    }
    return end;
}

/* The usual numbers are read a word at a time. A word holds eight characters, with the first in its
 * lowest byte. */
#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))
#define EACH_PAIR(pair) (UINT64_C(0x0001000100010001) * (pair))

enum { PAIRS_IN_WORD = 4 };

/* Each byte is a digit's value. Neighbours are joined into pairs, then fours, then all eight. */
static uint32_t join_digits(uint64_t digits)
{
    digits = (digits * (10 << 8 | 1) >> 8) & EACH_PAIR(0xff);
    digits = (digits * (100 << 16 | 1) >> 16) & UINT64_C(0x0000ffff0000ffff);
    return (uint32_t)(digits * (UINT64_C(10000) << 32 | 1) >> 32);
}

/* Reads numbers of up to seven digits, each with a comma straight after it, and moves `*text` past
 * them. It stops at anything else, and may stop a little before `end` or before `room` numbers.
 * Returns how many it has read. */
static size_t read_short_numbers(const char **text, const char *end, uint32_t *numbers, size_t room)
{
    const char *next = *text;
    size_t count = 0;
    uint64_t word;
    while (end - next >= (ptrdiff_t)sizeof word && count + PAIRS_IN_WORD <= room) {
        memcpy(&word, next, sizeof word);
        /* Most cells of most layers are empty. */
        if (word == EACH_PAIR(',' << 8 | '0')) {
            memset(numbers + count, 0, PAIRS_IN_WORD * sizeof *numbers);
            count += PAIRS_IN_WORD;
            next += sizeof word;
            continue;
        }
        uint64_t values = word ^ EACH_BYTE('0');
        uint64_t others = ((values + EACH_BYTE(0x80 - 10)) | values) & EACH_BYTE(0x80);
        /* Four numbers of one digit are common too. */
        if ((word & EACH_PAIR(0xff00)) == EACH_PAIR(',' << 8) && !(others & EACH_PAIR(0xff))) {
            for (size_t i = 0; i < PAIRS_IN_WORD; i++)
                numbers[count++] = (uint8_t)(values >> 16 * i);
            next += sizeof word;
            continue;
        }
        int length = others ? __builtin_ctzll(others) / 8 : 0;
        if (!length || next[length] != ',')
            break;
        numbers[count++] = join_digits(values << (64 - 8 * length));
        next += length + 1;
    }
    *text = next;
    return count;
}

static void add_csv(struct cell_decoder *decoder, const char *text, size_t length)
{
    const char *end = text + length;
    while (text < end) {
        text = add_csv_number(decoder, text, end);
        size_t filled = decoder->run.filled;
        size_t count = read_short_numbers(&text, end, decoder->gids + filled / sizeof(uint32_t),
                                          (BUFFER_SIZE - filled) / sizeof(uint32_t));
        note_filled(decoder, count * sizeof(uint32_t));
    }
}

/* Each _step function moves what it can from `in` to `out`. zstd's buffer types serve for all. */
static void copy_step(ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
    out->pos = (size_t)min64((int64_t)(in->size - in->pos), (int64_t)out->size);
    memcpy(out->dst, (const char *)in->src + in->pos, out->pos);
    in->pos += out->pos;
}

static void zstd_step(struct cell_decoder *decoder, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
    /* Given a whole frame at once, zstd takes a path that judges damage differently. */
    ZSTD_inBuffer offered = *in;
    if (!decoder->run.within_stream)
        offered.size = in->pos + 1;
    size_t result = zstd.ZSTD_decompressStream(decoder->zstd_stream, out, &offered);
    in->pos = offered.pos;
    decoder->run.within_stream = result;
    if (zstd.ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
        FAIL_RUN(decoder, "the zstd data's window passes the limit of %d MiB",
                 1 << (MAX_ZSTD_WINDOW_LOG - 20));
    else if (zstd.ZSTD_isError(result))
        FAIL_RUN(decoder, "the zstd data is damaged: %s", zstd.ZSTD_getErrorName(result));
}

/* Returns NULL if nothing is wrong. */
static const char *describe_inflate_fault(const struct cell_decoder *decoder, int result)
{
    const z_stream *stream = &decoder->inflater;
    const struct run_state *run = &decoder->run;
    if (result == Z_STREAM_END && run->has_adler && run->adler != run->last_four_bytes)
        return "incorrect data check";
    if (result == Z_STREAM_END)
        return stream->avail_in ? "there is more after its end" : NULL;
    if (result == Z_NEED_DICT)
        return "it needs a dictionary";
    return result == Z_DATA_ERROR ? stream->msg : NULL;
}

/* A stream's checksum is the last four bytes that zlib takes of it. */
static void sum_inflated(struct run_state *run, const unsigned char *taken, size_t count,
                         const ZSTD_outBuffer *out)
{
    run->adler = libdeflate_adler32(run->adler, out->dst, out->pos);
    for (size_t i = count > 4 ? count - 4 : 0; i < count; i++)
        run->last_four_bytes = run->last_four_bytes << 8 | taken[i];
}

static void inflate_step(struct cell_decoder *decoder, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
    z_stream *stream = &decoder->inflater;
    uint32_t offered = (uint32_t)min64((int64_t)(in->size - in->pos), INT32_MAX);
    uint8_t *start = (uint8_t *)in->src + in->pos;
    stream->next_in = start;
    stream->avail_in = offered;
    stream->next_out = out->dst;
    stream->avail_out = (uint32_t)out->size;
    int result = inflate(stream, Z_NO_FLUSH);
    if (result == Z_MEM_ERROR)
        memory_exhausted();
    in->pos += offered - stream->avail_in;
    out->pos = out->size - stream->avail_out;
    if (decoder->run.has_adler)
        sum_inflated(&decoder->run, start, offered - stream->avail_in, out);
    decoder->run.within_stream = result != Z_STREAM_END;
    const char *fault = describe_inflate_fault(decoder, result);
    if (fault)
        FAIL_RUN(decoder, "the %s data is damaged: %s", compression_names[decoder->run.compression],
                 fault);
}

static void start_zstd(struct cell_decoder *decoder)
{
    static const struct library_symbol symbols[] = {ZSTD_FUNCTIONS(SYMBOL){NULL, NULL}};
    struct error failure;
    if (!decoder->zstd_stream) {
        if (LOADS_LIBRARIES && !library_load("libzstd.so.1", "libzstd1", symbols, &failure)) {
            FAIL_RUN(decoder, "to read zstd data, %s", failure.message);
            return;
        }
        decoder->zstd_stream = zstd.ZSTD_createDStream();
    }
    if (!decoder->zstd_stream)
        memory_exhausted();
    zstd.ZSTD_initDStream(decoder->zstd_stream);
    zstd.ZSTD_DCtx_setParameter(decoder->zstd_stream, ZSTD_d_windowLogMax, MAX_ZSTD_WINDOW_LOG);
}

/* As in Tiled, either name of the compression takes either header. */
static void start_inflating(struct cell_decoder *decoder, unsigned char first_byte)
{
    z_stream *stream = &decoder->inflater;
    if (stream->state)
        inflateReset(stream);
    else if (inflateInit2(stream, ZLIB_OR_GZIP) != Z_OK)
        memory_exhausted();
    decoder->run.has_adler = first_byte != GZIP_FIRST_BYTE;
    decoder->run.adler = 1;
    inflateValidate(stream, !decoder->run.has_adler);
}

static void stream_bytes(struct cell_decoder *decoder, const unsigned char *bytes, size_t size)
{
    if (!size)
        return;
    if (!decoder->run.has_started && decoder->run.compression == ZSTD)
        start_zstd(decoder);
    else if (!decoder->run.has_started && decoder->run.compression != UNCOMPRESSED)
        start_inflating(decoder, bytes[0]);
    decoder->run.has_started = true;
    ZSTD_inBuffer in = {bytes, size, 0};
    for (bool more = true; more && !decoder->document->failed;) {
        size_t filled = decoder->run.filled;
        ZSTD_outBuffer out = {(char *)decoder->gids + filled, BUFFER_SIZE - filled, 0};
        if (decoder->run.compression == UNCOMPRESSED)
            copy_step(&in, &out);
        else if (decoder->run.compression == ZSTD)
            zstd_step(decoder, &in, &out);
        else
            inflate_step(decoder, &in, &out);
        note_filled(decoder, out.pos);
        more = in.pos < in.size || (out.pos == out.size && decoder->run.within_stream);
    }
}

/* Returns false if the data is damaged, or does not fit in `*size` bytes. */
static bool inflate_at_once(const struct bytes *in, void *out, size_t *size)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        memory_exhausted();
    size_t used = 0;
    __typeof__(libdeflate_zlib_decompress_ex) *decompress = in->items[0] == GZIP_FIRST_BYTE
                                                                ? libdeflate_gzip_decompress_ex
                                                                : libdeflate_zlib_decompress_ex;
    enum libdeflate_result result =
        decompress(inflater, in->items, in->count, out, *size, &used, size);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS && used == in->count;
}

/* What libdeflate refuses goes to zlib, which can say what is wrong with it. */
static void decode_held_data(struct cell_decoder *decoder)
{
    const struct bytes *data = &decoder->held;
    size_t size = (size_t)decoder->run.max_cells * sizeof(uint32_t);
    uint32_t *gids = allocate_unset(size, 1);
    bool is_inflated = inflate_at_once(data, gids, &size);
    if (is_inflated && size % sizeof *gids == 0)
        add_to_layer(decoder, gids, size / sizeof *gids);
    else
        stream_bytes(decoder, data->items, data->count);
    free(gids);
}

void cell_decoder_add_bytes(struct cell_decoder *decoder, const unsigned char *bytes, size_t size)
{
    if (decoder->run.holds_data && decoder->held.count + size > MAX_HELD_SIZE) {
        decoder->run.holds_data = false;
        stream_bytes(decoder, decoder->held.items, decoder->held.count);
    }
    if (!decoder->run.holds_data)
        stream_bytes(decoder, bytes, size);
    else
        bytes_append(&decoder->held, bytes, size);
}

static void add_base64(struct cell_decoder *decoder, const char *text, size_t length)
{
    for (size_t done = 0; done < length && !decoder->document->failed; done += BASE64_BATCH) {
        unsigned char bytes[BASE64_BATCH];
        size_t size, part = length - done < BASE64_BATCH ? length - done : BASE64_BATCH;
        struct error fault;
        if (base64_decode(&decoder->run.base64, text + done, part, bytes, &size, &fault))
            cell_decoder_add_bytes(decoder, bytes, size);
        else
            FAIL_RUN(decoder, "%s", fault.message);
    }
}

void cell_decoder_add_text(struct cell_decoder *decoder, const char *text, size_t length)
{
    if (decoder->document->skips_cells)
        return;
    if (decoder->run.encoding == CSV) {
        add_csv(decoder, text, length);
    } else if (decoder->run.encoding == BASE64) {
        add_base64(decoder, text, length);
    } else {
        for (size_t i = 0; i < length; i++)
            if (!is_white_space(text[i]))
                FAIL_RUN(decoder, "the data is text but has no encoding; expected csv or base64");
    }
}

void cell_decoder_end(struct cell_decoder *decoder)
{
    if (decoder->run.holds_data && decoder->held.count)
        decode_held_data(decoder);
    if (decoder->run.has_digits)
        end_csv_number(decoder);
    else if (decoder->run.is_negative)
        FAIL_RUN(decoder, "the CSV data ends with '-'");
    flush(decoder);
    if (decoder->run.within_stream)
        FAIL_RUN(decoder, "the %s data is truncated", compression_names[decoder->run.compression]);
    else if (decoder->run.filled)
        FAIL_RUN(decoder, "the base64 data ends in the middle of a cell");
}
