/* The unit tests have no command line, so they word its parts of messages themselves. */
#include "base/wording.h"

const char *advice_for(enum error_kind kind)
{
    (void)kind;
    return "";
}

const char *setting_name(enum setting setting)
{
    (void)setting;
    return "a setting";
}
