#include "codec/palette/color_table.h"

#include "base/color.h"
#include "base/intern_table.h"
#include "codec/palette/quantize.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RECENT_BITS = 13, BIN_BITS = 6, CLEAR_BIN = 1 << 3 * BIN_BITS, BINS_AT_ONCE = 256 };

/* A bin sums the colours that share their top bits. */
struct bin {
    uint32_t key;
    uint64_t count, sums[3];
};

struct color_tally {
    bool quantizes, overflowed, shows_clear;
    struct color_set exact;
    struct intern_table bin_numbers;
    LIST(struct bin) bins;
    /* Most pixels need only be counted here, until another colour takes the place. */
    struct recent_color {
        uint32_t color;
        uint64_t count;
    } recent[1 << RECENT_BITS];
};

static uint32_t bin_key(uint32_t color)
{
    const uint32_t mask = (1 << BIN_BITS) - 1, shift = 8 - BIN_BITS;
    return (color >> shift & mask) | (color >> 2 * shift & mask << BIN_BITS) |
           (color >> 3 * shift & mask << 2 * BIN_BITS);
}

static void add_to_bin(struct color_tally *tally, struct bin more)
{
    uint32_t number = intern_table_get(&tally->bin_numbers, more.key);
    if (number == tally->bins.count)
        LIST_APPEND(tally->bins, (struct bin){.key = more.key});
    struct bin *bin = &tally->bins.items[number];
    bin->count += more.count;
    for (int channel = 0; channel < 3; channel++)
        bin->sums[channel] += more.sums[channel];
}

static void flush_recent(struct color_tally *tally, struct recent_color *recent)
{
    uint32_t color = recent->color;
    uint64_t count = recent->count;
    recent->count = 0;
    if (!count || !color || !tally->quantizes)
        return;
    struct bin bin = {.key = bin_key(color), .count = count};
    for (int channel = 0; channel < 3; channel++)
        bin.sums[channel] = count * channel_of(color, channel);
    add_to_bin(tally, bin);
}

struct color_tally *color_tally_new(bool quantizes)
{
    struct color_tally *tally = allocate(1, sizeof *tally);
    tally->quantizes = quantizes;
    /* No place may start with a colour that belongs there, or that would be taken as known. */
    tally->recent[color_hash(0, RECENT_BITS)].color = 1;
    return tally;
}

static void note_color(struct color_tally *tally, uint32_t color)
{
    tally->shows_clear |= !color;
    if (!tally->overflowed)
        tally->overflowed = !color_set_add(&tally->exact, color);
}

void color_tally_add(struct color_tally *tally, const uint32_t *colors, size_t count)
{
    if (tally->overflowed && !tally->quantizes)
        return;
    for (size_t i = 0; i < count; i++) {
        struct recent_color *recent = &tally->recent[color_hash(colors[i], RECENT_BITS)];
        if (__builtin_expect(recent->color != colors[i], false)) {
            flush_recent(tally, recent);
            recent->color = colors[i];
            note_color(tally, colors[i]);
        }
        recent->count++;
    }
}

static void flush_all_recent(struct color_tally *tally)
{
    for (size_t i = 0; i < COUNT_OF(tally->recent); i++)
        flush_recent(tally, &tally->recent[i]);
}

void color_tally_absorb(struct color_tally *tally, struct color_tally *other)
{
    if (!other)
        return;
    flush_all_recent(other);
    tally->overflowed |= other->overflowed;
    tally->shows_clear |= other->shows_clear;
    if (!color_set_merge(&tally->exact, &other->exact))
        tally->overflowed = true;
    for (size_t i = 0; i < other->bins.count; i++)
        add_to_bin(tally, other->bins.items[i]);
    color_tally_free(other);
}

void color_tally_free(struct color_tally *tally)
{
    if (!tally)
        return;
    intern_table_free(&tally->bin_numbers);
    free(tally->bins.items);
    free(tally);
}

static void take_exact_colors(struct color_table *palette, const struct color_set *exact)
{
    palette->set = *exact;
    /* Later frames can use transparent black for what has not changed, if there is room for it. */
    color_set_add(&palette->set, 0);
    color_set_sort(&palette->set);
}

static void take_quantized_colors(struct color_table *palette, struct color_tally *tally)
{
    flush_all_recent(tally);
    size_t count = tally->bins.count;
    struct color_sample *samples = allocate(count, sizeof *samples);
    for (size_t i = 0; i < count; i++) {
        const struct bin *bin = &tally->bins.items[i];
        /* By plain counts, a small bright thing would lose its colours to shades of the ground. */
        samples[i] =
            (struct color_sample){.key = bin->key, .weight = (int64_t)sqrt((double)bin->count)};
        for (int channel = 0; channel < 3; channel++)
            samples[i].channels[channel] =
                (uint8_t)((bin->sums[channel] + bin->count / 2) / bin->count);
    }
    palette->set.count =
        1 + quantize(samples, count, palette->set.colors + 1, PALETTE_CAPACITY - 1);
    palette->nearest = allocate(CLEAR_BIN + 1, 1);
    for (size_t i = 0; i < count; i++)
        palette->nearest[samples[i].key] = (unsigned char)(1 + samples[i].choice);
    free(samples);
}

struct color_table *color_table_new(struct color_tally *tally)
{
    if (tally->overflowed && !tally->quantizes)
        return NULL;
    struct color_table *palette = allocate(1, sizeof *palette);
    palette->shows_clear = tally->shows_clear;
    if (tally->overflowed)
        take_quantized_colors(palette, tally);
    else
        take_exact_colors(palette, &tally->exact);
    return palette;
}

struct color_table *color_table_of_map(const struct color_map *map)
{
    struct color_table *palette = allocate(1, sizeof *palette);
    memcpy(palette->set.colors, map->colors, sizeof map->colors);
    palette->set.count = map->count;
    palette->is_kept = true;
    palette->clear_index = color_map_empty_index(map);
    palette->shows_clear = color_table_has_clear(palette);
    return palette;
}

void color_table_free(struct color_table *palette)
{
    if (palette)
        free(palette->nearest);
    free(palette);
}

void color_table_index(struct color_table *palette, const uint32_t *colors, size_t count,
                       unsigned char *indexes)
{
    if (palette->is_kept) {
        stand_ins_to_indexes(colors, count, palette->clear_index, indexes);
        return;
    }
    if (!palette->nearest) {
        color_set_index(&palette->set, colors, count, indexes);
        return;
    }
    /* Finding the bins vectorises only in a loop of its own. */
    for (size_t done = 0; done < count; done += BINS_AT_ONCE) {
        uint32_t bins[BINS_AT_ONCE];
        size_t some = count - done < BINS_AT_ONCE ? count - done : BINS_AT_ONCE;
        for (size_t i = 0; i < some; i++)
            bins[i] = colors[done + i] ? bin_key(colors[done + i]) : CLEAR_BIN;
        const unsigned char *nearest = palette->nearest;
        for (size_t i = 0; i < some; i++)
            indexes[done + i] = nearest[bins[i]];
    }
}
