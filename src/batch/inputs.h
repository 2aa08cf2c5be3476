/* inputs.h: the files that a run's operands, folders and list stand for, in a fixed order. */
#pragma once
#include "files/file_source.h"

struct input_request {
    string_list names;     /* Each is a file, a folder to search, or "-" for standard input. */
    const char *list_file; /* It is NULL, "-", or a file on the disk that holds more names. */
    bool list_has_nuls;    /* The list's names end in NULs, and not at the ends of lines. */
    string_list excludes;  /* A search passes over the files and folders that these globs match. */
    /* The user named these paths below the searched folder. They are never excluded, and the globs
     * match what is in them as if they had been searched. */
    string_list named_below;
    bool takes_worlds;       /* The worlds that a search finds are inputs too. */
    bool takes_shared_files; /* So are the tilesets and templates. */
    bool takes_grids;        /* So are .csv and .tsv files. */
};

struct input_file {
    const char *path;
    const char *folder;  /* It is the path from the searched folder to the file's, or else "". */
    const char *failure; /* It is NULL unless the input is known to give no picture. */
    bool may_be_foreign; /* A search found it, under an extension that other programs use too. */
    bool is_stream;      /* It can be read only once. */
};

typedef LIST(struct input_file) input_file_list;

struct input_files {
    input_file_list list;
    string_list searched_folders;
    input_file_list worlds; /* A search saw these, but was not asked to take worlds. */
};

/* Looks for the inputs in `files`. `inputs` starts zeroed, and everything is allocated in `arena`.
 * A file that is named twice is listed once. */
bool inputs_gather(struct arena *arena, const struct file_source *files,
                   const struct input_request *request, struct input_files *inputs,
                   struct error *err);
/* Appends the folders that a .tiled-project file lists, less any that lies within another. One that
 * is not there is left out with a warning, as git keeps no empty folder. Fails if none is left. */
bool inputs_of_project(struct arena *arena, const struct file_source *files, const char *project,
                       const struct warning_sink *warnings, string_list *folders,
                       struct error *err);
