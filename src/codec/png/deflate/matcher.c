/* A row of a map is mostly rows of tiles that came a little earlier. So it is taken in segments of
 * 16 words, and a segment that continues the current match, or that was seen before, costs one
 * comparison. The others are searched step by step, with no branch that depends on the pixels:
 * each step either continues the current match, or starts a span with the best that it finds.
 *
 * In plain rows a step is one word, since pixel art is made of short runs of few colours. In
 * filtered rows short matches cost more than their literals, so a step is four words. */
#include "codec/png/deflate/matcher.h"

#include "platform/simd.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum {
    SEGMENT_WORDS = 16,
    FILTERED_STEP_WORDS = 4,
    SEGMENTS_BEFORE_FLAT_RUN = 4,
    MIN_FLAT_RUN = 4 * MAX_MATCH_LENGTH, /* Fewer bytes are not worth ending a match for. */
};

/* A span is a match, or at most one step of literals if the distance is 0. It ends where the next
 * one starts. */
struct span {
    uint16_t start; /* It counts bytes from the start of the stretch. */
    uint16_t distance;
};

struct search {
    struct matcher *matcher;
    const unsigned char *stretch;
    size_t origin;   /* The stretch starts at this position. */
    size_t distance; /* The current span has this one. */
    struct span *next_span;
};

/* Compares two segments of `size` bytes. */
typedef bool (*segment_test)(const unsigned char *a, const unsigned char *b, size_t size);

ALWAYS_INLINE uint64_t load(const unsigned char *bytes, size_t size)
{
    if (size > sizeof(uint32_t)) {
        uint64_t value;
        memcpy(&value, bytes, sizeof value);
        return value;
    }
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value & UINT32_MAX >> 8 * (sizeof value - size);
}

/* Compilers like to turn this into a branch, which would be mispredicted half the time. */
ALWAYS_INLINE size_t if_equal(uint64_t a, uint64_t b, size_t then, size_t otherwise)
{
#ifdef __x86_64__
    __asm__("cmp %1, %2; cmove %3, %0" : "+r"(otherwise) : "r"(a), "r"(b), "r"(then) : "cc");
    return otherwise;
#else
    return a == b ? then : otherwise;
#endif
}

ALWAYS_INLINE uint16_t *entry_for(uint16_t *table, uint64_t key)
{
    return &table[key * 0x9e3779b97f4a7c15 >> (64 - MATCHER_HASH_BITS)];
}

/* Moves an entry to `offset`, and returns the distance to where it was. That may be stale or 0,
 * but never reaches before the band, so the bytes there can always be compared. */
ALWAYS_INLINE size_t visit(const struct search *search, uint16_t *entry, size_t offset)
{
    size_t position = search->origin + offset;
    size_t distance = (position - *entry) % WINDOW_SIZE;
    *entry = (uint16_t)position;
    return distance;
}

/* Returns 0 if the `size` bytes at `here`, at most 16, repeat those `distance` before. */
ALWAYS_INLINE uint64_t mismatch(const unsigned char *here, size_t distance, size_t size)
{
    const unsigned char *there = here - distance;
    uint64_t bits = load(here, size) ^ load(there, size);
    if (size > 8)
        bits |= load(here + size - 8, 8) ^ load(there + size - 8, 8);
    return bits;
}

/* Returns the distance at which the `size` bytes at `offset` were last seen, or else `otherwise`.
 */
ALWAYS_INLINE size_t look_up(const struct search *search, uint16_t *table, size_t offset,
                             size_t size, size_t otherwise)
{
    const unsigned char *here = search->stretch + offset;
    uint64_t key = load(here, size);
    if (size > 8)
        key += 3 * load(here + size - 8, 8);
    size_t distance = visit(search, entry_for(table, key), offset);
    if (size > 8)
        return if_equal(mismatch(here, distance, size), 0, distance, otherwise);
    return if_equal(key, load(here - distance, size), distance, otherwise);
}

ALWAYS_INLINE void search_step(struct search *search, size_t offset, size_t word_size,
                               size_t step_size)
{
    struct matcher *matcher = search->matcher;
    size_t found;
    if (step_size == word_size) {
        found = look_up(search, matcher->singles, offset, word_size, 0);
        found = look_up(search, matcher->groups, offset, 8, found);
    } else {
        found = look_up(search, matcher->groups, offset, step_size, 0);
    }
    /* At distance 0 nothing differs, and yet there is no match to continue. So a match
     * continues just where these two are equal. */
    uint64_t differing = mismatch(search->stretch + offset, search->distance, step_size);
    uint64_t is_literal = !search->distance;
    *search->next_span = (struct span){(uint16_t)offset, (uint16_t)found};
    search->next_span += differing != is_literal;
    search->distance = if_equal(differing, is_literal, search->distance, found);
}

ALWAYS_INLINE void start_match(struct search *search, size_t offset, size_t distance)
{
    *search->next_span++ = (struct span){(uint16_t)offset, (uint16_t)distance};
    search->distance = distance;
}

/* Half of its bytes tell segments apart as well as all of them do. */
ALWAYS_INLINE uint64_t segment_key(const unsigned char *segment, size_t size)
{
    uint64_t key = 0;
    for (size_t i = 4; i < size; i += 16)
        key = 3 * key + load(segment + i, 8);
    return key;
}

ALWAYS_INLINE bool match_segment(struct search *search, size_t offset, size_t size, uint64_t key,
                                 segment_test are_equal)
{
    const unsigned char *here = search->stretch + offset;
    uint16_t *entry = entry_for(search->matcher->segments, key);
    if (search->distance && are_equal(here, here - search->distance, size)) {
        *entry = (uint16_t)(search->origin + offset);
        return true;
    }
    size_t distance = visit(search, entry, offset);
    if (!distance || !are_equal(here, here - distance, size))
        return false;
    start_match(search, offset, distance);
    return true;
}

/* Passes over the segments from `offset` that only repeat the word before, as blank ground does,
 * and returns where they end. They get the shortest distance, which is the cheapest. */
ALWAYS_INLINE size_t match_flat_run(struct search *search, size_t offset, size_t end,
                                    size_t word_size, segment_test are_equal)
{
    size_t size = SEGMENT_WORDS * word_size, start = offset;
    const unsigned char *stretch = search->stretch;
    while (offset + size <= end && are_equal(stretch + offset, stretch + offset - word_size, size))
        offset += size;
    if (offset - start < MIN_FLAT_RUN)
        return start;
    if (search->distance != word_size)
        start_match(search, start, word_size);
    return offset;
}

/* Lists the spans of the first `size` bytes, and returns how many bytes they cover. That leaves
 * out any part of a step at the end, unless it continues a match. */
ALWAYS_INLINE size_t find_spans(struct search *search, size_t size, size_t word_size,
                                size_t step_size, segment_test are_equal)
{
    size_t segment_size = SEGMENT_WORDS * word_size, offset = 0, alike = 0;
    uint64_t last_key = 0;
    if (search->origin >= word_size)
        offset = match_flat_run(search, 0, size, word_size, are_equal);
    while (offset + segment_size <= size) {
        uint64_t key = segment_key(search->stretch + offset, segment_size);
        if (!match_segment(search, offset, segment_size, key, are_equal))
            for (size_t i = 0; i < segment_size; i += step_size)
                search_step(search, offset + i, word_size, step_size);
        offset += segment_size;
        alike = if_equal(key, last_key, alike + 1, 0);
        last_key = key;
        if (alike == SEGMENTS_BEFORE_FLAT_RUN)
            offset = match_flat_run(search, offset, size, word_size, are_equal);
    }
    for (; offset + step_size <= size; offset += step_size)
        search_step(search, offset, word_size, step_size);

    const unsigned char *rest = search->stretch + offset;
    if (search->distance && !memcmp(rest, rest - search->distance, size - offset))
        offset = size;
    search->next_span->start = (uint16_t)offset;
    return offset;
}

/* Counts the words at the start of the step at `here` that repeat those `distance` before. */
ALWAYS_INLINE size_t leading_words(const unsigned char *here, size_t distance, size_t word_size)
{
    size_t count = 0, repeats = 1;
    for (size_t i = 0; i < FILTERED_STEP_WORDS - 1; i++) {
        repeats &= !mismatch(here + i * word_size, distance, word_size);
        count += repeats;
    }
    return count;
}

/* Does the same for the end of the step that ends at `here`. */
ALWAYS_INLINE size_t trailing_words(const unsigned char *here, size_t distance, size_t word_size)
{
    size_t count = 0, repeats = 1;
    for (size_t i = 1; i < FILTERED_STEP_WORDS; i++) {
        repeats &= !mismatch(here - i * word_size, distance, word_size);
        count += repeats;
    }
    return count;
}

/* A filter spoils a tile's first pixel, and that makes a whole step of literals. This gives the
 * other words of such a step to the matches beside it. */
ALWAYS_INLINE void widen_matches(const struct search *search, struct span *spans, size_t word_size)
{
    uint16_t matches[MAX_STRETCH_WORDS / FILTERED_STEP_WORDS + 1];
    size_t match_count = 0, span_count = (size_t)(search->next_span - spans);
    for (size_t i = 1; i + 1 < span_count; i++) {
        matches[match_count] = (uint16_t)i;
        match_count += spans[i].distance != 0;
    }
    for (size_t i = 0; i < match_count; i++) {
        struct span *span = &spans[matches[i]];
        size_t start = span->start, end = span[1].start, distance = span->distance;
        if (search->origin + start < distance + FILTERED_STEP_WORDS * word_size)
            continue;
        size_t before = trailing_words(search->stretch + start, distance, word_size) * word_size;
        size_t after = leading_words(search->stretch + end, distance, word_size) * word_size;
        before = min_size(before, start - span[-1].start);
        span->start = (uint16_t)(start - if_equal(span[-1].distance, 0, before, 0));
        span[1].start = (uint16_t)(end + if_equal(span[1].distance, 0, after, 0));
    }
}

/* Cuts a long match into tokens. Those of one colour get the shortest distance. */
static void add_long_match(struct tokens *tokens, const unsigned char *here, size_t length,
                           size_t distance)
{
    size_t word_size = tokens->word_size;
    while (length) {
        size_t part = first_token_length(length);
        bool is_flat = distance > word_size && !memcmp(here, here - word_size, part);
        tokens_add_match(tokens, part, is_flat ? word_size : distance);
        here += part;
        length -= part;
    }
}

/* Each span is written to both lists, and then counted in the one where it belongs. */
ALWAYS_INLINE void add_spans(struct tokens *tokens, const struct search *search,
                             const struct span *span, size_t word_size, size_t step_words)
{
    size_t word_count = tokens->word_count, match_count = tokens->match_count;
    size_t byte_count = tokens->byte_count;
    for (; span < search->next_span; span++) {
        const unsigned char *here = search->stretch + span->start;
        size_t length = (size_t)(span[1].start - span->start);
        uint16_t distance = span->distance;
        if (length > MAX_MATCH_LENGTH) {
            tokens->word_count = word_count;
            tokens->match_count = match_count;
            add_long_match(tokens, here, length, distance);
            match_count = tokens->match_count;
            continue;
        }
        size_t place = byte_count + word_count + match_count;
        for (size_t i = 0; i < step_words; i++) {
            tokens->words[word_count + i] = (uint32_t)load(here + i * word_size, 4);
            tokens->word_places[word_count + i] = (uint16_t)(place + i);
        }
        tokens->lengths[match_count] = (uint16_t)length;
        tokens->distances[match_count] = distance;
        tokens->match_places[match_count] = (uint16_t)place;
        size_t is_literal = !distance;
        size_t span_words = step_words > 1 ? length / word_size : 1;
        word_count += is_literal * span_words;
        match_count += 1 - is_literal;
    }
    tokens->word_count = word_count;
    tokens->match_count = match_count;
}

ALWAYS_INLINE void add_stretch(struct matcher *matcher, size_t start, size_t end,
                               struct tokens *tokens, size_t word_size, size_t step_words,
                               segment_test are_equal)
{
    struct span spans[MAX_STRETCH_WORDS + 1];
    struct search search = {matcher, matcher->bytes + start, start, 0, spans};
    size_t covered = find_spans(&search, end - start, word_size, step_words * word_size, are_equal);
    if (step_words > 1)
        widen_matches(&search, spans, word_size);
    add_spans(tokens, &search, spans, word_size, step_words);
    for (size_t i = start + covered; i < end; i++)
        tokens_add_byte(tokens, matcher->bytes[i]);
}

/* Gives the compiler constant sizes to work with. */
ALWAYS_INLINE void add_tokens(struct matcher *matcher, size_t start, size_t end,
                              struct tokens *tokens, segment_test are_equal)
{
    if (tokens->word_size == 3 && matcher->is_filtered)
        add_stretch(matcher, start, end, tokens, 3, FILTERED_STEP_WORDS, are_equal);
    else if (tokens->word_size == 3)
        add_stretch(matcher, start, end, tokens, 3, 1, are_equal);
    else if (matcher->is_filtered)
        add_stretch(matcher, start, end, tokens, 4, FILTERED_STEP_WORDS, are_equal);
    else
        add_stretch(matcher, start, end, tokens, 4, 1, are_equal);
}

ALWAYS_INLINE bool segments_equal(const unsigned char *a, const unsigned char *b, size_t size)
{
    uint64_t differing = 0;
    for (size_t i = 0; i < size; i += 8)
        differing |= load(a + i, 8) ^ load(b + i, 8);
    return !differing;
}

#ifdef __x86_64__
/* A segment is at most two vectors, which may overlap. */
ALWAYS_INLINE TARGET_AVX2 bool segments_equal_avx2(const unsigned char *a, const unsigned char *b,
                                                   size_t size)
{
    size_t last = size - sizeof(__m256i);
    __m256i head = _mm256_loadu_si256((const void *)a) ^ _mm256_loadu_si256((const void *)b);
    __m256i tail =
        _mm256_loadu_si256((const void *)(a + last)) ^ _mm256_loadu_si256((const void *)(b + last));
    return _mm256_testz_si256(head | tail, head | tail);
}
#else
#define segments_equal_avx2 segments_equal
#endif

static TARGET_AVX2 void add_tokens_avx2(struct matcher *matcher, size_t start, size_t end,
                                        struct tokens *tokens)
{
    add_tokens(matcher, start, end, tokens, segments_equal_avx2);
}

void matcher_add_tokens(struct matcher *matcher, size_t start, size_t end, struct tokens *tokens)
{
    if (matcher->has_avx2)
        add_tokens_avx2(matcher, start, end, tokens);
    else
        add_tokens(matcher, start, end, tokens, segments_equal);
}

void matcher_start(struct matcher *matcher, const struct band *band)
{
    *matcher = (struct matcher){
        .bytes = band_start(band),
        .is_filtered = band->filter != FILTER_NONE,
        .has_avx2 = use_avx2(),
    };
}
