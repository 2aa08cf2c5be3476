#include "platform/process.h"
#include "platform/shared_library.h"

#include <stdio.h>
#include <string.h>

enum { ERROR_STATUS = 2 };

/* Only delayed_calls.S calls this. `names` has the function's name and then its library's. It fills
 * `address` and returns its value. The program cannot do without these libraries, so a missing one
 * ends it, as it would have at the start. */
void *delayed_function_load(void **address, const char *names);

void *delayed_function_load(void **address, const char *names)
{
    const char *soname = names + strlen(names) + 1;
    const struct library_symbol symbols[] = {{names, (void *)address}, {NULL, NULL}};
    const char *failure = shared_library_load(soname, symbols);
    if (!failure)
        return *address;
    fprintf(stderr, "tmrender: cannot load %s: %s\n", soname, failure);
    process_exit_at_once(ERROR_STATUS);
}
