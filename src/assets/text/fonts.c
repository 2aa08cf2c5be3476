#include "assets/text/fonts.h"

#include "assets/text/catalog.h"
#include "base/dictionary.h"
#include "base/names.h"
#include "files/shared_cache.h"
#include "platform/embed.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    if (fonts->library)
        return true;
    if (!load_shaping_libraries(err))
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
    struct arena arena;
    const struct catalog *catalog;
};

static void free_shared_catalog(void *shared)
{
    arena_free(&((struct shared_catalog *)shared)->arena);
    free(shared);
}

struct catalog_request {
    const char *folder;
    struct error *err;
};

static struct cached make_shared_catalog(void *context)
{
    const struct catalog_request *request = context;
    struct shared_catalog *shared = allocate(1, sizeof *shared);
    shared->catalog = catalog_new(&shared->arena, request->folder, request->err);
    if (shared->catalog)
        return (struct cached){shared, sizeof *shared, free_shared_catalog};
    free_shared_catalog(shared);
    return (struct cached){0};
}

/* Listing the fonts costs more than drawing most maps, so all scenes share the catalog. The path of
 * `font` is NULL if nothing answers the query. */
static bool search_catalog(struct fonts *fonts, struct font_query query,
                           struct installed_font *font, struct error *err)
{
    if (!fonts->has_searched)
        tell_observer(fonts, fonts->folder);
    fonts->has_searched = true;
    struct catalog_request request = {fonts->folder, err};
    struct cache_entry *entry =
        shared_cache_hold(fonts->cache, "font catalog", make_shared_catalog, &request);
    if (!entry)
        return FAIL_IN(err, "to look for a font");
    const struct shared_catalog *shared = cache_entry_value(entry);
    bool is_found = catalog_find(shared->catalog, query, font);
    font->path = is_found ? arena_string(fonts->arena, font->path) : NULL;
    cache_entry_drop(entry);
    return true;
}

/* Leaves `face` NULL if nothing answers the query. */
static bool find_installed_face(struct fonts *fonts, struct font_query query, FT_Face *face,
                                struct error *err)
{
    *face = NULL;
    struct installed_font font;
    if (!search_catalog(fonts, query, &font, err))
        return false;
    if (!font.path)
        return true;
    const char *key = arena_format(fonts->arena, "%d:%s", font.index, font.path);
    FT_Face *known = (FT_Face *)dictionary_slot(fonts->installed_faces, key, strlen(key));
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

FT_Face fonts_main_face(struct fonts *fonts, const struct text_request *request, struct error *err)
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

FT_Face fonts_fallback_face(struct fonts *fonts, const struct text_request *request,
                            FT_Face main_face, uint32_t character, struct error *err)
{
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

const struct outline *fonts_glyph(struct fonts *fonts, const struct text_request *request,
                                  FT_Face face, unsigned glyph)
{
    static const FT_Outline_Funcs callbacks = {on_move, on_line, on_conic, on_cubic, 0, 0};
    const struct text *text = request->text;
    bool thicken = text->bold && !(face->style_flags & FT_STYLE_FLAG_BOLD);
    bool slant = text->italic && !(face->style_flags & FT_STYLE_FLAG_ITALIC);
    int steps =
        (int)clamp64(ceil64(sqrt((double)text->pixel_size * request->zoom)), 4, MAX_CURVE_STEPS);
    uintptr_t key[] = {(uintptr_t)face, glyph, thicken, slant, (uintptr_t)steps};
    const struct outline **known =
        (const struct outline **)dictionary_slot(fonts->glyphs, key, sizeof key);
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
