/* WebP source images, through libwebp. An animation gives its first frame. */
#include "base/memory.h"
#include "codec/decode.h"

#include <webp/decode.h>
#include <webp/demux.h>

/* Puts a still image in the bitmap, `offset` pixels from its start. */
static bool decode_into(WebPData still, struct bitmap *bitmap, int64_t offset)
{
    size_t room = (size_t)(bitmap->width * bitmap->height - offset) * sizeof *bitmap->pixels;
    int stride = (int)(bitmap->width * (int64_t)sizeof *bitmap->pixels);
    return WebPDecodeRGBAInto(still.bytes, still.size, (uint8_t *)(bitmap->pixels + offset), room,
                              stride);
}

/* The demuxer refuses a frame that does not lie within the canvas. */
static bool decode_first_frame(WebPData animation, struct bitmap *bitmap)
{
    WebPDemuxer *demuxer = WebPDemux(&animation);
    WebPIterator frame;
    bool sound = demuxer && WebPDemuxGetFrame(demuxer, 1, &frame);
    if (sound) {
        sound = WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH) == bitmap->width &&
                WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT) == bitmap->height;
        if (sound)
            sound = decode_into(frame.fragment, bitmap,
                                frame.y_offset * bitmap->width + frame.x_offset);
        WebPDemuxReleaseIterator(&frame);
    }
    WebPDemuxDelete(demuxer);
    return sound;
}

bool decode_webp(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(image.data, image.size, &features) != VP8_STATUS_OK)
        return FAIL(err, "the WebP header is damaged");
    if (!bitmap_set_size(bitmap, features.width, features.height, err))
        return false;
    if (!image_wants_pixels(image, bitmap))
        return true;
    bitmap->pixels = allocate((size_t)(bitmap->width * bitmap->height), sizeof *bitmap->pixels);
    WebPData file = {image.data, image.size};
    bool sound =
        features.has_animation ? decode_first_frame(file, bitmap) : decode_into(file, bitmap, 0);
    return sound || FAIL(err, "the WebP data is damaged or truncated");
}
