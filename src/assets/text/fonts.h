/* fonts.h: chooses a face for each character, and gives the outlines of its glyphs.
 * Faces are set to one pixel for each font unit, and are never hinted. */
#pragma once

#include "assets/text/layout.h"
#include "assets/text/libraries.h"
#include "geometry/outline.h"

#define UNHINTED (FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP)

/* The face that `text` asks for, or the built-in one with a warning. NULL on failure. */
FT_Face fonts_main_face(struct fonts *fonts, const struct text_request *request, struct error *err);
/* A face that has `character`, which `main_face` lacks; if none does, that one, with a warning.
 * NULL on failure. */
FT_Face fonts_fallback_face(struct fonts *fonts, const struct text_request *request,
                            FT_Face main_face, uint32_t character, struct error *err);
/* In font units, y down. A face that lacks the text's style is thickened or slanted. */
const struct outline *fonts_glyph(struct fonts *fonts, const struct text_request *request,
                                  FT_Face face, unsigned glyph);
