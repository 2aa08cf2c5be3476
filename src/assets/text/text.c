/* Chooses a face for each character, and lays out the glyphs. Shaping is raqm's; breaking and
 * placing lines is ours, after Qt's manner. */
#include "assets/text/text.h"

#include "assets/text/catalog.h"
#include "base/character.h"
#include "base/dictionary.h"
#include "base/names.h"
#include "base/stated_limits.h"
#include "files/library.h"
#include "files/shared_cache.h"
#include "platform/embed.h"

#include <freetype/freetype.h>
#include <freetype/ftoutln.h>
#include <inttypes.h>
#include <math.h>
#include <raqm.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* FreeType and raqm are loaded when first needed, so a map without text pays nothing for them. */
#define SHAPING_FUNCTIONS(X)                                                                       \
    X(FT_Init_FreeType)                                                                            \
    X(FT_Done_FreeType)                                                                            \
    X(FT_New_Face)                                                                                 \
    X(FT_New_Memory_Face)                                                                          \
    X(FT_Set_Pixel_Sizes)                                                                          \
    X(FT_Get_Char_Index)                                                                           \
    X(FT_Load_Glyph)                                                                               \
    X(FT_Outline_Embolden)                                                                         \
    X(FT_Outline_Decompose)                                                                        \
    X(raqm_create)                                                                                 \
    X(raqm_destroy)                                                                                \
    X(raqm_set_text)                                                                               \
    X(raqm_set_par_direction)                                                                      \
    X(raqm_set_language)                                                                           \
    X(raqm_add_font_feature)                                                                       \
    X(raqm_set_freetype_face_range)                                                                \
    X(raqm_set_freetype_load_flags)                                                                \
    X(raqm_layout)                                                                                 \
    X(raqm_get_glyphs)
#define SYMBOL(name) LIBRARY_SYMBOL(font_api, name)

static struct {
    SHAPING_FUNCTIONS(LIBRARY_POINTER)
} font_api = {SHAPING_FUNCTIONS(LIBRARY_POINTER_VALUE)};

/* Faces are set to one pixel for each font unit, and are never hinted. */
#define UNHINTED (FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP)

/* FreeType and raqm give lengths in this many parts of a pixel. */
enum { SUBUNITS = 64 };

enum { EMS_PER_THICKENING = 24, MAX_CURVE_STEPS = 64 };
#define FALSE_SLANT 0.2

/* The built-in font comes from the system's package. The Makefile defines DEJAVU_DIR. */
EMBED(regular, DEJAVU_DIR "/DejaVuSans.ttf");
EMBED(bold, DEJAVU_DIR "/DejaVuSans-Bold.ttf");
EMBED(oblique, DEJAVU_DIR "/DejaVuSans-Oblique.ttf");
EMBED(bold_oblique, DEJAVU_DIR "/DejaVuSans-BoldOblique.ttf");

struct fonts {
    struct arena *arena;
    const char *folder;
    struct shared_cache *cache;
    struct path_observer observer;
    const struct warning_sink *warnings;
    FT_Library library;
    FT_Face builtin[2][2];
    bool has_searched;
    struct dictionary *installed_faces, *glyphs;
    const struct text *incomplete_text; /* It has had its one warning of a missing character. */
};

struct fonts *fonts_new(struct arena *arena, const char *folder, struct shared_cache *cache,
                        struct path_observer observer, const struct warning_sink *warnings)
{
    struct fonts *fonts = ARENA_NEW(arena, struct fonts);
    *fonts = (struct fonts){.arena = arena,
                            .folder = folder,
                            .cache = cache,
                            .observer = observer,
                            .warnings = warnings};
    fonts->installed_faces = dictionary_new(arena);
    fonts->glyphs = dictionary_new(arena);
    return fonts;
}

static void release_library(void *library)
{
    font_api.FT_Done_FreeType(library);
}

static bool start_freetype(struct fonts *fonts, struct error *err)
{
    static const struct library_symbol symbols[] = {SHAPING_FUNCTIONS(SYMBOL){NULL, NULL}};
    if (fonts->library)
        return true;
    if (LOADS_LIBRARIES && !library_load("libraqm.so.0", "libraqm0", symbols, err))
        return FAIL_IN(err, "to draw text");
    if (font_api.FT_Init_FreeType(&fonts->library))
        memory_exhausted();
    arena_defer(fonts->arena, release_library, fonts->library);
    return true;
}

static FT_Face builtin_face(struct fonts *fonts, bool bold, bool oblique)
{
    static const struct font_file {
        const unsigned char *start, *end;
    } files[2][2] = {
        {{regular_start, regular_end}, {oblique_start, oblique_end}},
        {{bold_start, bold_end}, {bold_oblique_start, bold_oblique_end}},
    };
    FT_Face *face = &fonts->builtin[bold][oblique];
    struct font_file file = files[bold][oblique];
    if (*face)
        return *face;
    /* The font is known to be sound, so only memory can fail. */
    if (font_api.FT_New_Memory_Face(fonts->library, file.start, (FT_Long)(file.end - file.start), 0,
                                    face))
        memory_exhausted();
    if (font_api.FT_Set_Pixel_Sizes(*face, 0, (*face)->units_per_EM))
        memory_exhausted();
    return *face;
}

static void tell_observer(const struct fonts *fonts, const char *path)
{
    if (fonts->observer.note)
        fonts->observer.note(fonts->observer.context, path);
}

struct shared_catalog {
    const char *folder;
    struct error *err; /* It serves only while the catalog is made. */
    struct arena arena;
    const struct catalog *catalog;
};

static void free_shared_catalog(void *shared)
{
    arena_free(&((struct shared_catalog *)shared)->arena);
    free(shared);
}

static struct cached make_shared_catalog(void *request)
{
    struct shared_catalog *shared = allocate(1, sizeof *shared);
    *shared = *(const struct shared_catalog *)request;
    shared->catalog = catalog_new(&shared->arena, shared->folder, shared->err);
    if (shared->catalog)
        return (struct cached){shared, sizeof *shared, free_shared_catalog};
    free_shared_catalog(shared);
    return (struct cached){0};
}

/* Leaves `face` NULL if nothing answers the query. Listing the fonts costs more than drawing most
 * maps, so all scenes share the catalog. */
static bool find_installed_face(struct fonts *fonts, struct font_query query, FT_Face *face,
                                struct error *err)
{
    *face = NULL;
    if (!fonts->has_searched)
        tell_observer(fonts, fonts->folder);
    fonts->has_searched = true;
    struct shared_catalog request = {.folder = fonts->folder, .err = err};
    struct cache_entry *entry =
        shared_cache_hold(fonts->cache, "font catalog", make_shared_catalog, &request);
    if (!entry)
        return FAIL_IN(err, "to look for a font");
    const struct shared_catalog *shared = cache_entry_value(entry);
    struct installed_font font;
    bool is_found = catalog_find(shared->catalog, query, &font);
    font.path = is_found ? arena_string(fonts->arena, font.path) : NULL;
    cache_entry_drop(entry);
    if (!is_found)
        return true;
    const char *key = arena_format(fonts->arena, "%d:%s", font.index, font.path);
    FT_Face *known = dictionary_text_slot(fonts->installed_faces, key);
    if (!*known) {
        tell_observer(fonts, font.path);
        FT_Error fault = font_api.FT_New_Face(fonts->library, font.path, font.index, known);
        if (!fault)
            fault = font_api.FT_Set_Pixel_Sizes(*known, 0, (*known)->units_per_EM);
        if (fault)
            return FAIL(err, "font %s cannot be read", font.path);
    }
    *face = *known;
    return true;
}

/* The face that the text asks for, or the built-in one with a warning. NULL is a failure. */
static FT_Face find_main_face(struct fonts *fonts, const struct text_request *request,
                              struct error *err)
{
    static const char *const builtin_names[] = {"",     "sans-serif",  "sans serif",
                                                "sans", "dejavu sans", NULL};
    const struct text *text = request->text;
    if (!start_freetype(fonts, err))
        return NULL;
    FT_Face face = NULL;
    if (name_find(builtin_names, name_fold_case(fonts->arena, text->family)) < 0) {
        struct font_query query = {text->family, 0, text->bold, text->italic};
        if (!find_installed_face(fonts, query, &face, err))
            return NULL;
        if (!face)
            warn(fonts->warnings, "%s: font '%s' is not installed; using DejaVu Sans",
                 request->source, text->family);
    }
    return face ? face : builtin_face(fonts, text->bold, text->italic);
}

/* Returns `main_face` or else another that has `character`. If none does, it warns and returns
 * `main_face`. Returns NULL on failure. */
static FT_Face find_face(struct fonts *fonts, const struct text_request *request, FT_Face main_face,
                         uint32_t character, struct error *err)
{
    if (font_api.FT_Get_Char_Index(main_face, character))
        return main_face;
    /* The built-in styles differ in coverage: only the upright ones have Arabic. */
    const struct text *text = request->text;
    const bool styles[][2] = {{text->bold, text->italic}, {text->bold, false}, {false, false}};
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        FT_Face face = builtin_face(fonts, styles[i][0], styles[i][1]);
        if (font_api.FT_Get_Char_Index(face, character))
            return face;
    }
    FT_Face face;
    struct font_query query = {NULL, character, text->bold, text->italic};
    if (!find_installed_face(fonts, query, &face, err))
        return NULL;
    if (!face && fonts->incomplete_text != text) {
        fonts->incomplete_text = text;
        warn(fonts->warnings, "%s: no font has the character U+%04" PRIX32, request->source,
             character);
    }
    return face ? face : main_face;
}

struct tracer {
    struct pen pen;
    double slant;
    int curve_steps;
};

static struct point to_point(const struct tracer *tracer, const FT_Vector *vector)
{
    double x = (double)vector->x / SUBUNITS, y = (double)vector->y / SUBUNITS;
    return (struct point){x + tracer->slant * y, -y};
}

/* Traces a Bezier curve from the pen's position, by repeated interpolation. */
static int trace_curve(struct tracer *tracer, const FT_Vector *const *controls, int degree)
{
    struct point start = tracer->pen.position;
    int steps = degree > 1 ? tracer->curve_steps : 1;
    for (int step = 1; step <= steps; step++) {
        struct point p[4] = {start};
        for (int i = 0; i < degree; i++)
            p[i + 1] = to_point(tracer, controls[i]);
        double t = (double)step / steps;
        for (int count = degree; count; count--)
            for (int i = 0; i < count; i++)
                p[i] = (struct point){(1 - t) * p[i].x + t * p[i + 1].x,
                                      (1 - t) * p[i].y + t * p[i + 1].y};
        pen_line(&tracer->pen, p[0]);
    }
    return 0;
}

static int on_move(const FT_Vector *to, void *tracer)
{
    pen_move(&((struct tracer *)tracer)->pen, to_point(tracer, to));
    return 0;
}

static int on_line(const FT_Vector *to, void *tracer)
{
    return trace_curve(tracer, &to, 1);
}

static int on_conic(const FT_Vector *control, const FT_Vector *to, void *tracer)
{
    return trace_curve(tracer, (const FT_Vector *[]){control, to}, 2);
}

static int on_cubic(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to,
                    void *tracer)
{
    return trace_curve(tracer, (const FT_Vector *[]){first, second, to}, 3);
}

/* The outline is in font units, with y down. If the face lacks the text's style, it is thickened or
 * slanted. */
static const struct outline *trace_glyph(struct fonts *fonts, const struct text_request *request,
                                         FT_Face face, unsigned glyph)
{
    static const FT_Outline_Funcs callbacks = {on_move, on_line, on_conic, on_cubic, 0, 0};
    const struct text *text = request->text;
    bool thicken = text->bold && !(face->style_flags & FT_STYLE_FLAG_BOLD);
    bool slant = text->italic && !(face->style_flags & FT_STYLE_FLAG_ITALIC);
    int steps =
        (int)clamp64(ceil64(sqrt((double)text->pixel_size * request->zoom)), 4, MAX_CURVE_STEPS);
    uintptr_t key[] = {(uintptr_t)face, glyph, thicken, slant, (uintptr_t)steps};
    const struct outline **known = dictionary_slot(fonts->glyphs, key, sizeof key);
    if (*known)
        return *known;
    struct tracer tracer = {.slant = slant ? FALSE_SLANT : 0, .curve_steps = steps};
    if (font_api.FT_Load_Glyph(face, glyph, UNHINTED) ||
        face->glyph->format != FT_GLYPH_FORMAT_OUTLINE) {
        warn(fonts->warnings, "%s: glyph %u of font '%s' is damaged", request->source, glyph,
             face->family_name ? face->family_name : "");
    } else {
        if (thicken)
            font_api.FT_Outline_Embolden(&face->glyph->outline,
                                         face->units_per_EM * SUBUNITS / EMS_PER_THICKENING);
        font_api.FT_Outline_Decompose(&face->glyph->outline, &callbacks, &tracer);
    }
    *known = pen_finish(&tracer.pen, fonts->arena);
    return *known;
}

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

static bool choose_faces(struct layout *layout)
{
    layout->main_face = find_main_face(layout->fonts, layout->request, layout->err);
    layout->faces = allocate(layout->length, sizeof(FT_Face));
    FT_Face face = layout->main_face;
    for (size_t i = 0; face && i < layout->length; i++) {
        /* An invisible character keeps the face before it, so that it does not split a run. */
        if (!is_invisible(layout->characters[i]))
            face = find_face(layout->fonts, layout->request, layout->main_face,
                             layout->characters[i], layout->err);
        layout->faces[i] = face;
    }
    return face != NULL;
}

/* Returns the pixels in one font unit. */
static double unit_size(const struct layout *layout, FT_Face face)
{
    return (double)layout->request->text->pixel_size / face->units_per_EM;
}

static bool run_raqm(const struct layout *layout, struct span span, raqm_t *shaper)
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
    return font_api.raqm_set_freetype_load_flags(shaper, UNHINTED) && font_api.raqm_layout(shaper);
}

/* Adds its glyphs on the right. */
static bool shape_chunk(struct layout *layout, struct span span)
{
    raqm_t *shaper = font_api.raqm_create();
    if (!shaper)
        memory_exhausted();
    bool shaped = run_raqm(layout, span, shaper);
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

/* Approximates the script of a letter or digit. Neighbours of two scripts may be shaped apart. */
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
        add_mark(layout, trace_glyph(layout->fonts, layout->request, glyph.face, glyph.index),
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
