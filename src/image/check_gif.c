/* stb_image stops at the end of a GIF's first frame, and leaves blank whatever pixels that lacks.
 */
#include "image/decode.h"

enum {
    HEADER_SIZE = 13,
    AT_FLAGS = 10,
    FRAME = ',',
    FRAME_HEAD_SIZE = 10,
    AT_FRAME_WIDTH = 5,
    AT_FRAME_HEIGHT = 7,
    EXTENSION = '!',
    TRAILER = ';',
    WIDEST_CODE = 12,
    CODE_COUNT = 1 << WIDEST_CODE,
};

/* Follows LZW only as far as the number of pixels that each code stands for. */
struct pixel_counter {
    int root_bits, code_bits, bit_count;
    uint32_t bits, next_code, last_length;
    bool ended;
    int64_t pixels;
    uint16_t lengths[CODE_COUNT];
};

static void count_code(struct pixel_counter *counter, uint32_t code)
{
    uint32_t clear = 1U << counter->root_bits;
    if (code == clear) {
        counter->code_bits = counter->root_bits + 1;
        counter->next_code = clear + 2;
        counter->last_length = 0;
        return;
    }
    if (counter->last_length && counter->next_code < CODE_COUNT)
        counter->lengths[counter->next_code++] = (uint16_t)(counter->last_length + 1);
    counter->ended = code == clear + 1 || code >= counter->next_code;
    counter->last_length = counter->ended ? 0 : code < clear ? 1 : counter->lengths[code];
    counter->pixels += counter->last_length;
    if (counter->next_code >> counter->code_bits && counter->code_bits < WIDEST_CODE)
        counter->code_bits++;
}

static void count_byte(struct pixel_counter *counter, uint32_t byte)
{
    counter->bits |= byte << counter->bit_count;
    for (counter->bit_count += 8; !counter->ended && counter->bit_count >= counter->code_bits;) {
        uint32_t code = counter->bits & ((1U << counter->code_bits) - 1);
        counter->bits >>= counter->code_bits;
        counter->bit_count -= counter->code_bits;
        count_code(counter, code);
    }
}

static int64_t word_at(const unsigned char *bytes)
{
    return bytes[0] | bytes[1] << 8;
}

/* `data` is the width of the codes' roots, and then whole pieces up to an empty one. */
static bool has_all_pixels(const unsigned char *frame, const unsigned char *data)
{
    struct pixel_counter counter = {.root_bits = *data++};
    if (counter.root_bits >= WIDEST_CODE)
        return false;
    count_code(&counter, 1U << counter.root_bits);
    for (; *data; data += 1 + *data)
        for (int i = 1; i <= *data && !counter.ended; i++)
            count_byte(&counter, data[i]);
    return counter.pixels >= word_at(frame + AT_FRAME_WIDTH) * word_at(frame + AT_FRAME_HEIGHT);
}

static size_t color_table_size(unsigned char flags)
{
    return flags & 0x80 ? (size_t)3 << ((flags & 7) + 1) : 0;
}

bool check_gif(struct encoded_image image, struct error *err)
{
    size_t first_frame = 0, first_data = 0;
    size_t i = HEADER_SIZE + (image.size > AT_FLAGS ? color_table_size(image.data[AT_FLAGS]) : 0);
    while (i < image.size && image.data[i] != TRAILER) {
        size_t start = i;
        if (image.data[i] == EXTENSION)
            i += 2;
        else if (image.data[i] != FRAME)
            return FAIL(err, "the GIF is damaged at byte %zu", i);
        else if ((i += FRAME_HEAD_SIZE) < image.size)
            i += color_table_size(image.data[i - 1]) + 1;
        if (image.data[start] == FRAME && !first_frame) {
            first_frame = start;
            first_data = i - 1;
        }
        /* Either goes on as pieces that each start with their size, up to an empty one. */
        while (i < image.size && image.data[i])
            i += 1 + (size_t)image.data[i];
        i++;
    }
    if (i >= image.size)
        return FAIL(err, "the GIF is truncated");
    return (first_frame && has_all_pixels(image.data + first_frame, image.data + first_data)) ||
           FAIL(err, "the GIF is damaged: it lacks some of its pixels");
}
