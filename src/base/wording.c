#include "base/wording.h"

static const struct wording no_wording;
static const struct wording *installed = &no_wording;

void wording_install(const struct wording *wording)
{
    installed = wording;
}

const char *advice_for(enum error_kind kind)
{
    return installed->advice[kind] ? installed->advice[kind] : "";
}

const char *setting_name(enum setting setting)
{
    return installed->setting_names[setting] ? installed->setting_names[setting] : "a setting";
}
