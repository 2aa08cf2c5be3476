/* catalog.h: the installed fonts. The choice among them depends on the fonts alone, and not on
 * fontconfig's aliases or the locale. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "files/file_source.h"

#include <stdint.h>

struct catalog;

struct font_query {
    const char *family; /* If it is NULL, any family will do. */
    uint32_t character; /* Unless it is 0, the font must have it. */
    bool bold, italic;
};

struct installed_font {
    const char *path; /* It lasts as long as the catalog. */
    int index;
};

/* Lists the fonts in `folder` and below, or if that is NULL the system's. It lives as long as
 * `arena`. Returns NULL on failure. */
struct catalog *catalog_new(struct arena *arena, const char *folder, struct error *err);
/* Finds the outline font that answers the query and is nearest in style. Threads may share a
 * catalog. */
bool catalog_find(const struct catalog *catalog, struct font_query query,
                  struct installed_font *font);
/* Lists the files of all its fonts, each once and in order. They last as long as the catalog. */
string_list catalog_list_files(struct arena *arena, const struct catalog *catalog);
/* Lists the folders in which the system's catalog looked for fonts, even those that are missing. */
string_list catalog_list_system_folders(struct arena *arena, const struct catalog *catalog);

/* Lists `folder`, and all the folders below it in which a catalog looks for fonts. */
string_list font_folders_list(struct arena *arena, const struct file_source *files,
                              const char *folder);
