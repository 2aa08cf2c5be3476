/* fonts.h: chooses a face for each character, and gives the outlines of its glyphs.
 * Faces are set to one pixel for each font unit, and are never hinted. */
#pragma once

#include "assets/text/libraries.h"
#include "assets/text/text.h"
#include "geometry/outline.h"

#define UNHINTED (FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP)

/* FreeType and raqm give lengths in this many parts of a pixel. */
enum { SUBUNITS = 64 };

/* Returns the face that the text asks for, or the built-in one with a warning, or NULL on failure.
 */
FT_Face fonts_main_face(struct fonts *fonts, const struct text_request *request, struct error *err);
/* Returns a face that has `character`, which `main_face` lacks. If none does, it warns and returns
 * that one. Returns NULL on failure. */
FT_Face fonts_fallback_face(struct fonts *fonts, const struct text_request *request,
                            FT_Face main_face, uint32_t character, struct error *err);
/* The outline is in font units, with y down. If the face lacks the text's style, it is thickened or
 * slanted. */
const struct outline *fonts_glyph(struct fonts *fonts, const struct text_request *request,
                                  FT_Face face, unsigned glyph);
