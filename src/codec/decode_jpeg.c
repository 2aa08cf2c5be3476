/* JPEG source images, through libjpeg-turbo. Unlike stb_image, it notices missing pixel data. */
#include "base/color.h"
#include "base/memory.h"
#include "base/stated_limits.h"
#include "codec/decode.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

struct jpeg_reader {
    struct jpeg_decompress_struct jpeg; /* It comes first, so a pointer to it leads back here. */
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    struct encoded_image image;
    struct bitmap *bitmap;
    struct error *err;
    bool reached_end; /* The file ran out, and libjpeg supplied its end mark. */
    jmp_buf way_out;
};

static void on_failure(j_common_ptr jpeg)
{
    struct jpeg_reader *reader = (struct jpeg_reader *)jpeg;
    char reason[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, reason);
    if (reader->reached_end)
        error_set(reader->err, "the JPEG is truncated");
    else
        error_set(reader->err, "the JPEG is damaged, or of a kind that cannot be read (%s)",
                  reason);
    longjmp(reader->way_out, 1);
}

/* A negative level is a warning. Warnings fail the image, but for those that lose no pixels. */
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (code == JWRN_JPEG_EOF)
        ((struct jpeg_reader *)jpeg)->reached_end = true;
    else if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
             code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL)
        on_failure(jpeg);
}

static void count_scans(j_common_ptr jpeg)
{
    struct jpeg_reader *reader = (struct jpeg_reader *)jpeg;
    if (reader->jpeg.input_scan_number <= MAX_JPEG_SCANS)
        return;
    error_set(reader->err, "the JPEG passes the limit of %d scans", MAX_JPEG_SCANS);
    longjmp(reader->way_out, 1);
}

/* Whether a file with no end mark has all its scans. libjpeg itself reports a scan that is cut
 * short, unless it is coded arithmetically. */
static bool has_all_scans(const struct jpeg_decompress_struct *jpeg)
{
    for (int i = 0; i < jpeg->num_components; i++) {
        /* A component is given its table by its first scan. */
        if (!jpeg->comp_info[i].quant_table)
            return false;
        for (int k = 0; jpeg->progressive_mode && k < DCTSIZE2; k++)
            if (jpeg->coef_bits[i][k])
                return false;
    }
    return !jpeg->arith_code;
}

/* Its variables must stay out of the function that longjmp() returns to. */
static __attribute__((noinline)) bool read_jpeg(struct jpeg_reader *reader)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    struct encoded_image image = reader->image;
    struct bitmap *bitmap = reader->bitmap;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &reader->progress;
    jpeg_mem_src(jpeg, image.data, (unsigned long)image.size);
    jpeg_read_header(jpeg, TRUE);
    if (reader->reached_end)
        return FAIL(reader->err, "the JPEG is truncated");
    if (!bitmap_set_size(bitmap, jpeg->image_width, jpeg->image_height, reader->err))
        return false;
    if (!image_wants_pixels(image, bitmap))
        return true;
    if (jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    bitmap->pixels = allocate_unset((size_t)(bitmap->width * bitmap->height), sizeof(uint32_t));
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = (JSAMPROW)(bitmap->pixels + jpeg->output_scanline * bitmap->width);
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    /* Inks are stored inverted, so each colour is its channel times the fourth. */
    if (jpeg->out_color_space == JCS_CMYK)
        for (int64_t i = 0; i < bitmap->width * bitmap->height; i++)
            bitmap->pixels[i] = premultiply(bitmap->pixels[i]) | COLOR_OPAQUE;
    if (reader->reached_end && !has_all_scans(jpeg))
        return FAIL(reader->err, "the JPEG is truncated");
    return jpeg_finish_decompress(jpeg);
}

static bool try_to_read(struct jpeg_reader *reader)
{
    if (setjmp(reader->way_out))
        return false;
    return read_jpeg(reader);
}

bool decode_jpeg(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    struct jpeg_reader reader = {
        .progress.progress_monitor = count_scans, .image = image, .bitmap = bitmap, .err = err};
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_failure;
    reader.errors.emit_message = on_message;
    bool sound = try_to_read(&reader);
    jpeg_destroy_decompress(&reader.jpeg);
    return sound;
}
