/* libraries.h: FreeType, raqm and fontconfig, loaded when first needed so that a map without text
 * pays nothing for them. Call each function through `font_api`. */
#pragma once

#include "base/error.h"
#include "platform/shared_library.h"

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>
#include <freetype/ftoutln.h>
#include <raqm.h>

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

#define CATALOG_FUNCTIONS(X)                                                                       \
    X(FcInitLoadConfigAndFonts)                                                                    \
    X(FcConfigFilename)                                                                            \
    X(FcConfigParseAndLoadFromMemory)                                                              \
    X(FcConfigBuildFonts)                                                                          \
    X(FcStrFree)                                                                                   \
    X(FcConfigCreate)                                                                              \
    X(FcConfigDestroy)                                                                             \
    X(FcConfigSetCurrent)                                                                          \
    X(FcConfigGetFontDirs)                                                                         \
    X(FcConfigGetFonts)                                                                            \
    X(FcFontSetCreate)                                                                             \
    X(FcFontSetDestroy)                                                                            \
    X(FcDirScan)                                                                                   \
    X(FcStrSetCreate)                                                                              \
    X(FcStrSetAdd)                                                                                 \
    X(FcStrSetDestroy)                                                                             \
    X(FcStrListCreate)                                                                             \
    X(FcStrListNext)                                                                               \
    X(FcStrListDone)                                                                               \
    X(FcPatternGetString)                                                                          \
    X(FcPatternGetInteger)                                                                         \
    X(FcPatternGetBool)                                                                            \
    X(FcPatternGetCharSet)                                                                         \
    X(FcCharSetHasChar)

extern struct font_api {
    SHAPING_FUNCTIONS(LIBRARY_POINTER)
    CATALOG_FUNCTIONS(LIBRARY_POINTER)
} font_api;

/* Each may be called again, from any thread. */
bool load_shaping_libraries(struct error *err);
bool load_catalog_library(struct error *err);
