#include "assets/text/catalog.h"

#include "base/dictionary.h"
#include "base/text.h"
#include "files/library.h"
#include "files/path.h"
#include "platform/traits.h"

#include <fontconfig/fontconfig.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define FONTCONFIG_FUNCTIONS(X)                                                                    \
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
#define SYMBOL(name) LIBRARY_SYMBOL(fc, name)

static struct {
    FONTCONFIG_FUNCTIONS(LIBRARY_POINTER)
} fc = {FONTCONFIG_FUNCTIONS(LIBRARY_POINTER_VALUE)};

struct catalog {
    FcConfig *config;
    FcFontSet *fonts;
    bool owns_fonts;
};

static void release(void *data)
{
    struct catalog *catalog = data;
    if (catalog->owns_fonts)
        fc.FcFontSetDestroy(catalog->fonts);
    if (catalog->config)
        fc.FcConfigDestroy(catalog->config);
}

/* Reads no configuration and writes no cache. */
static void scan_folder(struct catalog *catalog, const char *folder)
{
    catalog->config = fc.FcConfigCreate();
    fc.FcConfigSetCurrent(catalog->config);
    catalog->fonts = fc.FcFontSetCreate();
    catalog->owns_fonts = true;
    /* Scanning adds subfolders to the set that is being walked. */
    FcStrSet *folders = fc.FcStrSetCreate();
    fc.FcStrSetAdd(folders, (const FcChar8 *)folder);
    FcStrList *walk = fc.FcStrListCreate(folders);
    for (const FcChar8 *next = fc.FcStrListNext(walk); next; next = fc.FcStrListNext(walk))
        fc.FcDirScan(catalog->fonts, folders, NULL, NULL, next, FcTrue);
    fc.FcStrListDone(walk);
    fc.FcStrSetDestroy(folders);
}

/* Windows, macOS and bare containers have no configuration file, and fontconfig would complain. */
static FcConfig *load_system_fonts(void)
{
    static const FcChar8 usual[] = "<fontconfig>" SYSTEM_FONT_FOLDERS "</fontconfig>";
    FcConfig *config = fc.FcConfigCreate();
    fc.FcConfigSetCurrent(config);
    FcChar8 *file = fc.FcConfigFilename(NULL);
    if (file) {
        fc.FcStrFree(file);
        fc.FcConfigDestroy(config);
        return fc.FcInitLoadConfigAndFonts();
    }
    fc.FcConfigParseAndLoadFromMemory(config, usual, FcTrue);
    fc.FcConfigBuildFonts(config);
    return config;
}

struct catalog *catalog_new(struct arena *arena, const char *folder, struct error *err)
{
    static const struct library_symbol symbols[] = {FONTCONFIG_FUNCTIONS(SYMBOL){NULL, NULL}};
    if (LOADS_LIBRARIES && !library_load("libfontconfig.so.1", "libfontconfig1", symbols, err))
        return NULL;
    struct catalog *catalog = ARENA_NEW(arena, struct catalog);
    arena_defer(arena, release, catalog);
    if (folder) {
        scan_folder(catalog, folder);
    } else {
        catalog->config = load_system_fonts();
        catalog->fonts = catalog->config ? fc.FcConfigGetFonts(catalog->config, FcSetSystem) : NULL;
    }
    return catalog;
}

/* A property may have several values. Returns NULL past the last. */
static const char *string_of(const FcPattern *font, const char *property, int number)
{
    FcChar8 *value;
    return fc.FcPatternGetString(font, property, number, &value) == FcResultMatch
               ? (const char *)value
               : NULL;
}

static int integer_of(const FcPattern *font, const char *property, int fallback)
{
    fc.FcPatternGetInteger(font, property, 0, &fallback);
    return fallback;
}

static bool answers(const FcPattern *font, struct font_query query)
{
    FcBool has_outlines = FcFalse;
    FcCharSet *characters = NULL;
    fc.FcPatternGetBool(font, FC_OUTLINE, 0, &has_outlines);
    fc.FcPatternGetCharSet(font, FC_CHARSET, 0, &characters);
    if (!has_outlines || !string_of(font, FC_FILE, 0))
        return false;
    if (query.character && !fc.FcCharSetHasChar(characters, query.character))
        return false;
    for (int i = 0; query.family && string_of(font, FC_FAMILY, i); i++)
        if (!strcasecmp(string_of(font, FC_FAMILY, i), query.family))
            return true;
    return !query.family;
}

static int style_distance(const FcPattern *font, struct font_query query)
{
    enum { WRONG_SLANT = 500, WIDTH_STEP = 10, NOT_SANS = 5 };
    const char *family = string_of(font, FC_FAMILY, 0);
    bool slanted = integer_of(font, FC_SLANT, FC_SLANT_ROMAN) != FC_SLANT_ROMAN;
    int weight = integer_of(font, FC_WEIGHT, FC_WEIGHT_MEDIUM);
    int width = integer_of(font, FC_WIDTH, FC_WIDTH_NORMAL);
    int distance = abs(weight - (query.bold ? FC_WEIGHT_BOLD : FC_WEIGHT_REGULAR));
    distance += abs(width - FC_WIDTH_NORMAL) * WIDTH_STEP;
    distance += slanted != query.italic ? WRONG_SLANT : 0;
    distance += family && strstr(family, "Sans") ? 0 : NOT_SANS;
    return distance;
}

bool catalog_find(const struct catalog *catalog, struct font_query query,
                  struct installed_font *font)
{
    int nearest = INT_MAX;
    for (int i = 0; catalog->fonts && i < catalog->fonts->nfont; i++) {
        const FcPattern *candidate = catalog->fonts->fonts[i];
        if (!answers(candidate, query))
            continue;
        int distance = style_distance(candidate, query);
        const char *path = string_of(candidate, FC_FILE, 0);
        if (distance < nearest || (distance == nearest && strcmp(path, font->path) < 0)) {
            nearest = distance;
            *font = (struct installed_font){path, integer_of(candidate, FC_INDEX, 0)};
        }
    }
    return nearest < INT_MAX;
}

string_list catalog_list_files(struct arena *arena, const struct catalog *catalog)
{
    string_list paths = {0};
    struct dictionary *listed = dictionary_new(arena);
    for (int i = 0; catalog->fonts && i < catalog->fonts->nfont; i++) {
        const char *path = string_of(catalog->fonts->fonts[i], FC_FILE, 0);
        if (path && dictionary_add_key(listed, path))
            ARENA_APPEND(arena, paths, path);
    }
    LIST_SORT(paths, compare_texts);
    return paths;
}

string_list catalog_list_system_folders(struct arena *arena, const struct catalog *catalog)
{
    string_list folders = {0};
    FcStrList *walk = catalog->config ? fc.FcConfigGetFontDirs(catalog->config) : NULL;
    if (!walk)
        return folders;
    for (const FcChar8 *next = fc.FcStrListNext(walk); next; next = fc.FcStrListNext(walk))
        ARENA_APPEND(arena, folders, arena_string(arena, (const char *)next));
    fc.FcStrListDone(walk);
    return folders;
}

/* Like fontconfig, it follows links and passes over hidden names. */
string_list font_folders_list(struct arena *arena, const struct file_source *files,
                              const char *folder)
{
    string_list folders = {0};
    struct dictionary *listed = dictionary_new(arena);
    ARENA_APPEND(arena, folders, folder);
    for (size_t i = 0; i < folders.count; i++) {
        const char *parent = folders.items[i];
        for (const char **name = file_list_folder(arena, files, parent); *name; name++) {
            const char *path = path_join(arena, parent, *name);
            if (**name == '.' || !file_is_folder(files, path))
                continue;
            const char *identity = file_identity_key(arena, files, path);
            if (identity && dictionary_add_key(listed, identity))
                ARENA_APPEND(arena, folders, path);
        }
    }
    return folders;
}
