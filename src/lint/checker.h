/* checker.h: what a check is given: one element of a file at a time, and a checker that takes its
 * problems and answers its questions about other files. */
#pragma once

#include "base/dictionary.h"
#include "batch/inputs.h"
#include "game/doors.h"
#include "game/schema.h"
#include "lint/rules.h"
#include "render/session.h"

struct lint_request {
    struct session_options session; /* Its project, if any, gives the classes. */
    const struct lint_options *options;
    struct door_options doors;
    bool is_whole_game; /* Each link pattern must then find a door. */
    /* Without a project, a door's map that is no input is looked for here, if this is not NULL. */
    const char *game_folder;
    string_list excludes;
};

struct lint_result {
    problem_list problems; /* These are sorted by file and line. */
    string_list files;     /* These are sorted too. Each was checked, or has a problem. */
    size_t door_count;
    const char *start; /* It is the path of the map where the game begins, or NULL. */
    size_t old_count;  /* This many problems were left out, since an earlier version has them. */
};

enum element_kind {
    A_WORLD = 1 << 0,
    A_MAP = 1 << 1,
    A_LAYER = 1 << 2,
    AN_OBJECT = 1 << 3, /* It is in a map, or it is a template's. */
    A_TILESET = 1 << 4,
    A_TILE = 1 << 5,
    A_PART = 1 << 6,           /* It is a Wang set, a collision shape or the like. */
    A_REFERENCE = 1 << 7,      /* It is the path of a tileset, image, template or world's map. */
    A_FILE_PROPERTY = 1 << 8,  /* It is the path in a property. */
    A_FAILURE = 1 << 9,        /* It is a tileset, template or image that cannot be read. */
    A_DOUBTFUL_FILE = 1 << 10, /* It is a file that is too broken to tell whether it is a map. */
    A_BROKEN_MAP = 1 << 11,    /* It is a map or world that cannot be read. */
};

/* A path that a file holds, and what is there. */
struct reference {
    const char *thing; /* It names what the path should lead to, as in "image". */
    const char *written;
    const struct path_facts *target; /* It is NULL if the path is a URL. */
};

/* The members that do not apply to its kind are NULL. An element also has those of the elements
 * that hold it within its file, so an object has its layer and its map. */
struct element {
    enum element_kind kind;
    const char *file;
    int line; /* It is 0 for a whole file. */
    const struct details *details;
    const struct world *world;
    const struct map *map;
    const struct layer *layer;
    const struct object *object;
    const struct tileset *tileset;
    const struct details *tile;
    const struct position *cell;
    const struct reference *reference;
    const char *failure; /* It is the loader's or the decoder's message. */
};

/* Returns the element of `details`, which lies in `owner`. */
struct element element_in(const struct element *owner, enum element_kind kind,
                          const struct details *details);
struct element layer_element(const struct element *map, const struct layer *layer);
struct element object_element(const struct element *layer, const struct object *object);

/* One thread's share of a run. */
struct checker {
    const struct lint_request *request;
    const struct schema *schema;          /* It is NULL if there is no project. */
    struct shared_cache *memo, *tilesets; /* All threads share them. The memo forgets nothing. */

    problem_list problems;
    struct arena *arena; /* It lasts for the whole run, and holds all from here to `name_uses`. */
    string_list files;   /* These are the files that this thread has claimed. */
    struct dictionary *texts, *path_facts, *image_facts, *spellings;
    LIST(struct noted_map *) maps;
    LIST(struct name_use *) name_uses;

    /* These last while one input is checked. */
    struct session *session;
    struct arena scratch;
    string_list warnings; /* These are the loader's. */
    struct dictionary *name_uses_by_file;
};

/* Returns a copy that lasts for the whole run. Equal texts share one, and NULL stays NULL. */
const char *keep_text(struct checker *checker, const char *text);
/* The result lasts for the whole run. */
struct location location_of(struct checker *checker, const struct element *element);

/* `problem` has all but its message, which is also its key if that is NULL. Nothing is added if the
 * rule does not apply to the file. */
void add_problem_as(struct checker *checker, struct problem problem, const char *format, ...)
    PRINTF_LIKE(3);
#define add_problem(checker, rule, element, key, ...)                                              \
    add_problem_as((checker),                                                                      \
                   (struct problem){(rule), location_of((checker), (element)), NULL, (key), 0},    \
                   __VA_ARGS__)

/* Returns true for only the first checker that claims a file, which must then check it. */
bool claim_file(struct checker *checker, const char *path);

struct path_facts {
    const char *file;    /* It is the path in its tidiest form, or NULL if nothing can be read. */
    const char *refusal; /* It says why the path is forbidden or out of reach, or is NULL. */
    bool is_misspelt;    /* The file was found only in another letter case or the like. */
};

/* `written` is the text that led to `path`. An image's may lack its extension. Each thread asks the
 * file source only once. */
const struct path_facts *examine_path(struct checker *checker, const char *path,
                                      const char *written, bool is_image);

struct image_facts {
    struct position size; /* It is 0 by 0 if the image cannot be read. */
    char failure[];       /* It is empty if the image is whole. */
};

/* Each image is decoded once in a run. */
const struct image_facts *examine_image(struct checker *checker,
                                        const struct image_reference *image);

/* The checks follow. A new rule is a row in rules.c, a function here, and a row in walk.c that says
 * which elements it is given. */

/* Calls add_problem() for each fault of the element. */
typedef void element_check(struct checker *checker, const struct element *element);

/* file_checks.c */
element_check check_failure, check_size, check_map_values, check_layer_values, check_object_values,
    check_tileset_values, check_warnings, check_malformed, check_missing_file,
    check_unportable_path;

/* tile_checks.c */
element_check check_cells, check_tile_object, check_frames, check_atlas_resized,
    check_overlapping_gids, check_unused_tileset;

/* map_checks.c */
element_check check_object_ids, check_outside_map, check_duplicate_layers, check_required_layers,
    check_empty_world;

/* class_checks.c */
element_check check_classes;

/* Some faults show only across the whole game. For those, each checker takes notes on its elements,
 * and once the notes of all are gathered in one checker, a second function judges them. */

/* name_checks.c */
element_check note_names;
void check_spelling(struct checker *checker);

/* door_checks.c */
element_check note_doors;
/* Sets the result's count of doors and its start. Fails if the options do not fit the game. */
bool check_doors(struct checker *checker, struct lint_result *result, struct error *err);

/* walk.c goes through an input and the files that it names, and gives their elements to the checks.
 * A file that another checker has claimed is passed over. The checker's session must be a new one
 * that keeps details. */
void walk_input(struct checker *checker, struct input_file input);
