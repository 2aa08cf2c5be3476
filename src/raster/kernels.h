/* kernels.h: the inner loops. The portable ones define the result, and vector ones equal it bit
 * for bit. Pixels are premultiplied, and no two arrays overlap. */
#pragma once

#include "scene/sprite.h"

struct kernels {
    void (*over)(uint32_t *out, const uint32_t *source, size_t count);
    /* Draws `part` of the sprite over `out`, which is at that part's top-left. */
    void (*blit)(uint32_t *out, ptrdiff_t stride, const struct sprite *sprite, struct rect part);
    /* Adds `weight` times each channel to its own sum, four to a pixel. */
    void (*accumulate)(uint32_t *sums, const uint32_t *pixels, size_t count, uint32_t weight);
    /* Opaque pixels to three bytes each. */
    void (*pack_rgb)(unsigned char *out, const uint32_t *pixels, size_t count);
    /* To four bytes each, with straight alpha. */
    void (*pack_rgba)(unsigned char *out, const uint32_t *pixels, size_t count);
};

extern const struct kernels portable_kernels;
/* NULL unless the processor has AVX2. */
const struct kernels *avx2_kernels(void);
/* The fastest, unless TMRENDER_SIMD=off is in the environment. */
const struct kernels *chosen_kernels(void);

typedef void (*row_kernel)(uint32_t *out, const uint32_t *source, size_t count);

/* The body of every blit, inlined round each instruction set's row kernels. */
static inline __attribute__((always_inline)) void blit_rows(uint32_t *out, ptrdiff_t stride,
                                                            const struct sprite *sprite,
                                                            struct rect part, row_kernel copy,
                                                            row_kernel over)
{
    const struct sprite_row *rows = sprite->rows;
    ptrdiff_t width = sprite->width;
    const uint32_t *source = sprite->pixels + part.top * width;
    for (int64_t y = part.top; y < part.bottom; y++) {
        int64_t start = max64(rows[y].start, part.left), end = min64(rows[y].end, part.right);
        if (start < end) {
            uint32_t *to = out + (y - part.top) * stride + (start - part.left);
            if (rows[y].opaque)
                copy(to, source + start, (size_t)(end - start));
            else
                over(to, source + start, (size_t)(end - start));
        }
        source += width;
    }
}
