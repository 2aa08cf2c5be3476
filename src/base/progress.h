/* progress.h: how long work says how far it has come. All zero says nothing. */
#pragma once

struct progress {
    void (*note)(void *context, double fraction); /* called on any thread, one call at a time */
    void *context;
};

static inline void progress_note(struct progress progress, double fraction)
{
    if (progress.note)
        progress.note(progress.context, fraction);
}
