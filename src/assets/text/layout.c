/* Shaping is raqm's; breaking and placing lines is ours, after Qt's manner. */
#include "assets/text/fonts.h"
#include "base/character.h"
#include "base/stated_limits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029 };

enum { RUNS_IN_CHUNK = 256 };

/* Tiled rounds kerning by itself, so a line that just fits there can be a hair longer here. */
#define KERNING_SLACK 0.05

/* A range of characters. */
struct span {
    size_t start, end;
};

/* Its lengths are in pixels. */
struct glyph {
    FT_Face face;
    unsigned index;
    size_t character;
    struct point offset;
    double advance;
};

struct line {
    struct span span; /* Trailing spaces are left out. */
    bool ends_paragraph;
};

struct layout {
    struct fonts *fonts;
    struct arena *arena;
    const struct text_request *request;
    mark_list *marks;
    struct error *err;
    FT_Face main_face;
    uint32_t *characters;
    FT_Face *faces; /* There is one for each character. */
    size_t length;
    bool right_to_left;
    LIST(struct line) lines;
    struct span shaped;        /* This span was shaped last. */
    LIST(struct glyph) glyphs; /* They show that span, from left to right. */
};

static bool is_among(uint32_t character, const uint32_t (*ranges)[2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (character >= ranges[i][0] && character <= ranges[i][1])
            return true;
    return false;
}

static bool is_right_to_left(uint32_t character)
{
    static const uint32_t ranges[][2] = {
        {0x590, 0x8ff}, {0xfb1d, 0xfdff}, {0xfe70, 0xfefc}, {0x10800, 0x10fff}, {0x1e800, 0x1efff}};
    return is_among(character, ranges, COUNT_OF(ranges));
}

/* Joiners, direction marks and variation selectors need no glyph. */
static bool is_invisible(uint32_t character)
{
    static const uint32_t ranges[][2] = {{'\n', '\n'},      {0x200b, 0x200f}, {0x202a, 0x202e},
                                         {0x2060, 0x206f},  {0xfe00, 0xfe0f}, {0xfeff, 0xfeff},
                                         {0xe0000, 0xe0fff}};
    return is_among(character, ranges, COUNT_OF(ranges));
}

/* In Chinese, Japanese and Korean, a line may break between any two letters. */
static bool is_ideographic(uint32_t character)
{
    static const uint32_t ranges[][2] = {
        {0x2e80, 0x9fff}, {0xac00, 0xd7af}, {0xf900, 0xfaff}, {0xff00, 0xff9f}, {0x20000, 0x3ffff}};
    return is_among(character, ranges, COUNT_OF(ranges));
}

static bool may_break_between(uint32_t before, uint32_t after)
{
    const uint32_t zero_width_space = 0x200b, en_dash = 0x2013, em_dash = 0x2014;
    if (after == ' ')
        return false;
    if (before == ' ' || before == zero_width_space)
        return true;
    bool after_pause = before == '-' || before == '/' || before == '!' || before == '?' ||
                       before == en_dash || before == em_dash;
    if (after_pause)
        return character_is_letter(after);
    return (is_ideographic(before) || is_ideographic(after)) && !character_is_punctuation(after);
}

static bool read_characters(struct layout *layout)
{
    const char *content = layout->request->text->content;
    size_t room = strlen(content) + 1;
    if (room - 1 > MAX_TEXT)
        return FAIL(layout->err, "the text passes the limit of %d bytes", MAX_TEXT);
    layout->characters = allocate(room, sizeof *layout->characters);
    utf8proc_ssize_t decoded = utf8proc_decompose((const utf8proc_uint8_t *)content, 0,
                                                  (utf8proc_int32_t *)layout->characters,
                                                  (utf8proc_ssize_t)room, UTF8PROC_NULLTERM);
    if (decoded < 0)
        return FAIL(layout->err, "the text is not valid UTF-8");
    size_t count = (size_t)decoded;
    bool direction_is_known = false;
    for (size_t i = 0; i < count; i++) {
        uint32_t character = layout->characters[i];
        if (character == '\r' && layout->characters[i + 1] == '\n')
            continue;
        if (character == '\n' || character == LINE_SEPARATOR || character == PARAGRAPH_SEPARATOR)
            character = '\n';
        else if (character < ' ')
            character = ' ';
        if (!direction_is_known && character_is_letter(character)) {
            direction_is_known = true;
            layout->right_to_left = is_right_to_left(character);
        }
        layout->characters[layout->length++] = character;
    }
    return true;
}

/* Returns NULL on failure. */
static FT_Face face_for(const struct layout *layout, uint32_t character)
{
    if (font_api.FT_Get_Char_Index(layout->main_face, character))
        return layout->main_face;
    return fonts_fallback_face(layout->fonts, layout->request, layout->main_face, character,
                               layout->err);
}

static bool choose_faces(struct layout *layout)
{
    layout->main_face = fonts_main_face(layout->fonts, layout->request, layout->err);
    layout->faces = allocate(layout->length, sizeof(FT_Face));
    FT_Face face = layout->main_face;
    for (size_t i = 0; face && i < layout->length; i++) {
        uint32_t character = layout->characters[i];
        /* An invisible character keeps the face before it, so that it does not split a run. */
        if (!is_invisible(character))
            face = face_for(layout, character);
        layout->faces[i] = face;
    }
    return face != NULL;
}

/* Returns the pixels in one font unit. */
static double unit_size(const struct layout *layout, FT_Face face)
{
    return (double)layout->request->text->pixel_size / face->units_per_EM;
}

static bool describe_to_raqm(const struct layout *layout, struct span span, raqm_t *shaper)
{
    size_t length = span.end - span.start;
    raqm_direction_t direction = layout->right_to_left ? RAQM_DIRECTION_RTL : RAQM_DIRECTION_LTR;
    if (!font_api.raqm_set_text(shaper, layout->characters + span.start, length))
        return false;
    if (!font_api.raqm_set_par_direction(shaper, direction))
        return false;
    /* Naming no language would let the user's locale choose the glyphs. */
    if (!font_api.raqm_set_language(shaper, "und", 0, length))
        return false;
    if (!layout->request->text->kerning && !font_api.raqm_add_font_feature(shaper, "-kern", -1))
        return false;
    for (size_t i = 0; i < length; i++)
        if (!font_api.raqm_set_freetype_face_range(shaper, layout->faces[span.start + i], i, 1))
            return false;
    return font_api.raqm_set_freetype_load_flags(shaper, UNHINTED);
}

/* Adds its glyphs on the right. */
static bool shape_chunk(struct layout *layout, struct span span)
{
    raqm_t *shaper = font_api.raqm_create();
    if (!shaper)
        memory_exhausted();
    bool shaped = describe_to_raqm(layout, span, shaper);
    if (shaped)
        shaped = font_api.raqm_layout(shaper);
    size_t count = 0;
    const raqm_glyph_t *glyphs = shaped ? font_api.raqm_get_glyphs(shaper, &count) : NULL;
    for (size_t i = 0; glyphs && i < count; i++) {
        raqm_glyph_t glyph = glyphs[i];
        double scale = unit_size(layout, glyph.ftface) / SUBUNITS;
        /* Tiled cuts each advance to 1/64 pixel, and sizes a new text's box to their sum. */
        LIST_APPEND(layout->glyphs,
                    (struct glyph){glyph.ftface,
                                   glyph.index,
                                   span.start + glyph.cluster,
                                   {glyph.x_offset * scale, -glyph.y_offset * scale},
                                   floor(glyph.x_advance * scale * SUBUNITS) / SUBUNITS});
    }
    font_api.raqm_destroy(shaper);
    return shaped || FAIL(layout->err, "the text cannot be shaped");
}

/* Approximates the script of a letter or digit. Neighbours that differ in it may be shaped apart.
 */
static uint32_t script_block(uint32_t character)
{
    enum { LATIN_END = 0x250, BLOCK_LENGTH = 0x80, HAN_START = 0x3400 };
    if (character >= HAN_START && is_ideographic(character))
        return HAN_START / BLOCK_LENGTH;
    return character < LATIN_END ? 0 : character / BLOCK_LENGTH;
}

/* Whether the text can be shaped apart before this character. A letter in the
 * paragraph's own direction is never reordered with what precedes it, but it may be joined. */
static bool may_start_chunk(const struct layout *layout, size_t place)
{
    uint32_t before = layout->characters[place - 1], character = layout->characters[place];
    if (!character_is_letter(character) || is_right_to_left(character) != layout->right_to_left)
        return false;
    return !layout->right_to_left || !is_right_to_left(before);
}

/* raqm keeps tens of KB for each run of one script and font, so a line with very many is shaped in
 * chunks. Returns 0 if too many runs in a row leave no place to end one. */
static size_t find_chunk_end(const struct layout *layout, struct span rest)
{
    size_t run_count = 0;
    uint32_t previous = 0;
    for (size_t i = rest.start + 1; i < rest.end; i++) {
        uint32_t character = layout->characters[i];
        bool starts_run = layout->faces[i] != layout->faces[i - 1];
        if (character_is_letter(character) || (character >= '0' && character <= '9')) {
            starts_run |= script_block(character) != script_block(previous);
            previous = character;
        }
        run_count += starts_run;
        if (run_count > RUNS_IN_CHUNK && may_start_chunk(layout, i) &&
            (starts_run || layout->characters[i - 1] == ' '))
            return i;
        if (run_count > MAX_REVERSED_RUNS)
            return 0;
    }
    return rest.end;
}

static bool shape(struct layout *layout, struct span span)
{
    /* A paragraph that fits on one line was shaped to find that out. */
    if (span.start == layout->shaped.start && span.end == layout->shaped.end)
        return true;
    layout->shaped = span;
    layout->glyphs.count = 0;
    LIST(struct span) chunks = {0};
    bool sound = true;
    for (struct span rest = span; sound && rest.start < rest.end;) {
        size_t end = find_chunk_end(layout, rest);
        LIST_APPEND(chunks, (struct span){rest.start, end});
        if (!end)
            sound = FAIL(
                layout->err,
                "the text passes the limit of %d changes of script or font against its direction",
                MAX_REVERSED_RUNS);
        rest.start = end;
    }
    for (size_t i = 0; sound && i < chunks.count; i++)
        sound = shape_chunk(layout, chunks.items[layout->right_to_left ? chunks.count - 1 - i : i]);
    free(chunks.items);
    return sound;
}

static void add_line(struct layout *layout, struct span span, bool ends_paragraph)
{
    while (span.end > span.start && layout->characters[span.end - 1] == ' ')
        span.end--;
    LIST_APPEND(layout->lines, (struct line){span, ends_paragraph});
}

/* Finds where the line that starts at `rest` must end. `advances` are those of its characters. */
static size_t find_line_end(const struct layout *layout, struct span rest, const double *advances)
{
    const uint32_t *characters = layout->characters;
    size_t word_start = 0;
    double width = advances[0];
    for (size_t i = rest.start + 1; i < rest.end; i++) {
        double advance = advances[i - rest.start];
        if (may_break_between(characters[i - 1], characters[i]))
            word_start = i;
        width += advance;
        /* Spaces may hang over, and what has no width belongs to the character before. */
        if (width > layout->request->box.x + KERNING_SLACK && characters[i] != ' ' && advance > 0)
            return word_start ? word_start : i;
    }
    return rest.end;
}

static bool add_paragraph(struct layout *layout, struct span paragraph)
{
    if (!layout->request->text->wrap || paragraph.start == paragraph.end) {
        add_line(layout, paragraph, true);
        return true;
    }
    if (!shape(layout, paragraph))
        return false;
    double *advances = allocate(paragraph.end - paragraph.start, sizeof *advances);
    for (size_t i = 0; i < layout->glyphs.count; i++)
        advances[layout->glyphs.items[i].character - paragraph.start] +=
            layout->glyphs.items[i].advance;
    for (struct span rest = paragraph; rest.start < rest.end;) {
        size_t end = find_line_end(layout, rest, advances + (rest.start - paragraph.start));
        add_line(layout, (struct span){rest.start, end}, end == rest.end);
        rest.start = end;
    }
    free(advances);
    return true;
}

static bool break_lines(struct layout *layout)
{
    for (size_t start = 0; start <= layout->length;) {
        size_t end = start;
        while (end < layout->length && layout->characters[end] != '\n')
            end++;
        if (!add_paragraph(layout, (struct span){start, end}))
            return false;
        start = end + 1;
    }
    return true;
}

static void add_mark(struct layout *layout, const struct outline *outline, double scale,
                     struct point at)
{
    struct point box = layout->request->box;
    outline = outline_clip(layout->arena, outline, (struct point){-at.x / scale, -at.y / scale},
                           (struct point){(box.x - at.x) / scale, (box.y - at.y) / scale});
    if (outline)
        LIST_APPEND(*layout->marks, (struct mark){outline, {scale, 0, 0, scale, at.x, at.y}});
}

/* `drop` is how far below the baseline its middle is. */
static void add_rule(struct layout *layout, struct point start, double length, double drop)
{
    FT_Face face = layout->main_face;
    double thickness = fmax(1, round(face->underline_thickness * unit_size(layout, face)));
    double top = round(drop - thickness / 2);
    struct pen pen = {0};
    pen_rectangle(&pen, (struct point){0, top}, (struct point){length, top + thickness});
    add_mark(layout, pen_finish(&pen, layout->arena), 1, start);
}

static double aligned_start(enum text_alignment alignment, double spare)
{
    if (alignment == ALIGN_CENTER)
        return spare / 2;
    return alignment == ALIGN_END ? spare : 0;
}

static void place_glyphs(struct layout *layout, struct line line, double baseline)
{
    const struct text *text = layout->request->text;
    const struct glyph *glyphs = layout->glyphs.items;
    double spare = layout->request->box.x, spaces = 0;
    for (size_t i = 0; i < layout->glyphs.count; i++) {
        spare -= glyphs[i].advance;
        spaces += layout->characters[glyphs[i].character] == ' ';
    }
    bool justified = text->horizontal == ALIGN_JUSTIFY && !line.ends_paragraph && spaces > 0;
    struct point start = {aligned_start(text->horizontal, spare), baseline};
    double x = start.x;
    for (size_t i = 0; i < layout->glyphs.count; i++) {
        struct glyph glyph = glyphs[i];
        add_mark(layout, fonts_glyph(layout->fonts, layout->request, glyph.face, glyph.index),
                 unit_size(layout, glyph.face),
                 (struct point){x + glyph.offset.x, round(baseline) + glyph.offset.y});
        bool stretches = justified && layout->characters[glyph.character] == ' ';
        x += glyph.advance + (stretches ? spare / spaces : 0);
    }
    FT_Face face = layout->main_face;
    if (text->underline)
        add_rule(layout, start, x - start.x,
                 fmax(1.5, -face->underline_position * unit_size(layout, face)));
    if (text->strikeout)
        add_rule(layout, start, x - start.x, -face->ascender * unit_size(layout, face) / 3);
}

static bool place_lines(struct layout *layout)
{
    FT_Face face = layout->main_face;
    double ascent = face->ascender * unit_size(layout, face);
    double height = ascent - face->descender * unit_size(layout, face);
    double pitch = ceil(fmax(height, face->height * unit_size(layout, face)));
    /* Lines that would start below the box are dropped before the block is aligned. */
    double box_height = layout->request->box.y;
    size_t count = (size_t)min64((int64_t)layout->lines.count, ceil64(box_height / pitch));
    double top = aligned_start(layout->request->text->vertical, box_height - pitch * (double)count);
    for (size_t i = 0; i < count; i++) {
        double baseline = top + round(ascent) + pitch * (double)i;
        if (!shape(layout, layout->lines.items[i].span))
            return false;
        place_glyphs(layout, layout->lines.items[i], baseline);
    }
    return true;
}

bool text_lay_out(struct fonts *fonts, struct arena *arena, const struct text_request *request,
                  mark_list *marks, struct error *err)
{
    if (request->box.x <= 0 || request->box.y <= 0)
        return true;
    struct layout layout = {
        .fonts = fonts, .arena = arena, .request = request, .marks = marks, .err = err};
    bool done = read_characters(&layout);
    if (done)
        done = choose_faces(&layout);
    if (done)
        done = break_lines(&layout);
    if (done)
        done = place_lines(&layout);
    free(layout.characters);
    free(layout.faces);
    free(layout.lines.items);
    free(layout.glyphs.items);
    return done;
}
