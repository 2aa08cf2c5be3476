/* report_pictures.h: stores pictures as parts of a report. Any thread may call these. */
#pragma once

#include "review/report/report.h"
#include "review/report/report_folder.h"
#include "review/report/thumbnail.h"

struct picture_store {
    struct report_folder *folder;
    struct encode_options encoding;
};

struct stored_picture {
    struct part_name whole;
    struct part_name thumbnail; /* There is none if the list can show the whole. */
};

/* `side` must have a picture. */
bool picture_store_add_side(const struct picture_store *store, struct entry_side side,
                            struct stored_picture *stored, struct error *err);
/* Stores the thumbnail of a picture that has all passed through it. */
bool picture_store_add_thumbnail(const struct picture_store *store, struct thumbnail *thumbnail,
                                 struct part_name *name, struct error *err);
/* The colours lie row after row. */
bool picture_store_add_colors(const struct picture_store *store, const uint32_t *colors,
                              struct position size, struct part_name *name, struct error *err);
