/* A general compressor follows the chain of the first bytes, which in pixel art leads through
 * thousands of places that have the same colour and nothing else. But a match that is to beat the
 * best so far must also hold the pixel where that one failed. So we follow the chain of the bytes
 * that end with that pixel, which are far rarer. Only whole pixels are linked. */
#include "codec/png/deflate/match_chains.h"

#include "platform/simd.h"

enum {
    MAX_CHAIN_STEPS = 96, /* One search takes at most so many. */
    MAX_KEY_SIZE = 16,
    FLAT_RUN_PIXELS = 16,
    /* A link to nothing leads out of the window. Heads are positions plus this, so that 0 does. */
    NO_LINK = UINT16_MAX,
};
_Static_assert((int)MAX_KEY_SIZE <= BAND_PADDING, "The last pixel's key is read.");

/* A kind of chain hashes so many bytes, which are whole pixels. */
ALWAYS_INLINE size_t key_size(size_t kind, size_t pixel_size)
{
    static const uint8_t sizes[][CHAIN_KINDS] = {
        [1] = {3, 6, MAX_KEY_SIZE}, [3] = {3, 6, 15}, [4] = {4, 8, MAX_KEY_SIZE}};
    return sizes[pixel_size][kind];
}

ALWAYS_INLINE uint64_t load(const unsigned char *bytes)
{
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

ALWAYS_INLINE size_t hash_key(const unsigned char *key, size_t size)
{
    uint64_t value = load(key);
    if (size < sizeof value)
        value &= ((uint64_t)1 << 8 * size) - 1;
    else if (size > sizeof value)
        value = value * 0xff51afd7ed558ccd + load(key + size - sizeof value);
    return value * 0x9e3779b97f4a7c15 >> (64 - CHAIN_HASH_BITS);
}

ALWAYS_INLINE uint32_t *head_for(struct match_chains *chains, size_t kind, const unsigned char *key,
                                 size_t pixel_size)
{
    return &chains->heads[kind][hash_key(key, key_size(kind, pixel_size))];
}

ALWAYS_INLINE void link_pixel(struct match_chains *chains, const unsigned char *bytes,
                              size_t position, size_t pixel_size)
{
    for (size_t kind = 0; kind < CHAIN_KINDS; kind++) {
        uint32_t *head = head_for(chains, kind, bytes + position, pixel_size);
        uint32_t distance = (uint32_t)position + NO_LINK - *head;
        *head = (uint32_t)position + NO_LINK;
        chains->links[kind][position % CHAIN_RING_SIZE] = (uint16_t)min_size(distance, NO_LINK);
    }
}

/* Links pixels whose keys all equal those of the pixel before, as on blank ground. */
ALWAYS_INLINE void link_flat_run(struct match_chains *chains, const unsigned char *bytes,
                                 size_t start, size_t pixel_size)
{
    size_t last = start + (FLAT_RUN_PIXELS - 1) * pixel_size;
    for (size_t kind = 0; kind < CHAIN_KINDS; kind++) {
        for (size_t i = 0; i < FLAT_RUN_PIXELS; i++)
            chains->links[kind][(start + i * pixel_size) % CHAIN_RING_SIZE] = (uint16_t)pixel_size;
        *head_for(chains, kind, bytes + start, pixel_size) = (uint32_t)last + NO_LINK;
    }
}

/* Links the pixels of one row from `start` to `end`, and returns the position after the last. */
ALWAYS_INLINE size_t link_pixels(struct match_chains *chains, size_t start, size_t end,
                                 size_t pixel_size)
{
    const unsigned char *bytes = band_start(&chains->band);
    size_t run_size = FLAT_RUN_PIXELS * pixel_size, position = start;
    while (position < end) {
        const unsigned char *here = bytes + position;
        size_t run_end = position + run_size;
        bool may_be_flat = position > start && run_end <= end;
        if (may_be_flat && !memcmp(here, here - pixel_size, run_size + MAX_KEY_SIZE)) {
            link_flat_run(chains, bytes, position, pixel_size);
            position = run_end;
            continue;
        }
        for (; position < run_end && position < end; position += pixel_size)
            link_pixel(chains, bytes, position, pixel_size);
    }
    return position;
}

void match_chains_start(struct match_chains *chains, const struct band *band)
{
    chains->band = *band;
    chains->linked = 0;
    memset(chains->heads, 0, sizeof chains->heads);
}

void match_chains_link(struct match_chains *chains, size_t position)
{
    const struct band *band = &chains->band;
    size_t limit = min_size(position + MAX_MATCH_LENGTH, band_size(band));
    while (chains->linked < limit) {
        size_t start = chains->linked + !band_column(band, chains->linked);
        size_t end = min_size(band_row_end(band, start), limit);
        if (band->pixel_size == 1)
            chains->linked = link_pixels(chains, start, end, 1);
        else if (band->pixel_size == 3)
            chains->linked = link_pixels(chains, start, end, 3);
        else
            chains->linked = link_pixels(chains, start, end, 4);
    }
}

ALWAYS_INLINE size_t match_length(const unsigned char *here, size_t distance, size_t max_length)
{
    for (size_t length = 0; length < max_length; length += sizeof(uint64_t)) {
        uint64_t differing = load(here + length) ^ load(here + length - distance);
        if (differing)
            return min_size(length + (size_t)__builtin_ctzll(differing) / 8, max_length);
    }
    return max_length;
}

/* Finds the last pixel that starts at or before `position`, which is past the band's first row. */
static size_t pixel_before(const struct band *band, size_t position)
{
    size_t column = band_column(band, position);
    return position - (column ? (column - 1) % band->pixel_size : band->pixel_size);
}

struct search {
    const struct match_chains *chains;
    const unsigned char *here;
    size_t position, row_end;
    size_t max_length, max_distance;
    size_t steps_left;
    struct token best;
};

/* Makes the nearest match that is a pixel longer the best, or returns false if it finds none. */
ALWAYS_INLINE bool find_longer(struct search *search, size_t pixel_size)
{
    size_t needed = max_size((search->best.length / pixel_size + 1) * pixel_size, MIN_MATCH_LENGTH);
    if (needed > search->max_length)
        return false;
    size_t kind = needed >= key_size(1, pixel_size);
    kind += needed >= key_size(2, pixel_size);
    size_t key = search->position + needed - key_size(kind, pixel_size);
    if (key >= search->row_end)
        key = pixel_before(&search->chains->band, key);

    const uint16_t *links = search->chains->links[kind];
    size_t distance = 0;
    while (search->steps_left) {
        search->steps_left--;
        distance += links[(key - distance) % CHAIN_RING_SIZE];
        if (distance > search->max_distance)
            return false;
        if (distance <= search->best.distance)
            continue;
        size_t length = match_length(search->here, distance, search->max_length);
        if (length >= needed) {
            search->best = (struct token){(uint16_t)distance, (uint16_t)length};
            return true;
        }
    }
    return false;
}

ALWAYS_INLINE size_t find_matches(struct search *search, size_t pixel_size, struct token *found)
{
    size_t count = 0;
    while (count < MAX_FOUND_MATCHES - 1 && find_longer(search, pixel_size))
        found[count++] = search->best;
    return count;
}

size_t match_chains_find(const struct match_chains *chains, size_t position, size_t row_end,
                         size_t likely_distance, struct token found[MAX_FOUND_MATCHES])
{
    const struct band *band = &chains->band;
    struct search search = {
        .chains = chains,
        .here = band_start(band) + position,
        .position = position,
        .row_end = row_end,
        .max_length = min_size(band_size(band) - position, MAX_MATCH_LENGTH),
        .max_distance = min_size(position, WINDOW_SIZE),
        .steps_left = MAX_CHAIN_STEPS,
    };
    size_t count;
    if (band->pixel_size == 1)
        count = find_matches(&search, 1, found);
    else if (band->pixel_size == 3)
        count = find_matches(&search, 3, found);
    else
        count = find_matches(&search, 4, found);

    if (likely_distance > search.best.distance) {
        size_t length = match_length(search.here, likely_distance, search.max_length);
        if (length > search.best.length && length >= MIN_MATCH_LENGTH)
            found[count++] = (struct token){(uint16_t)likely_distance, (uint16_t)length};
    }
    return count;
}
