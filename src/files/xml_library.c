#include "files/xml_library.h"

#include "platform/threads.h"

#include <libxml/parser.h>

static void drop_message(void *context, const char *format, ...)
{
    (void)context;
    (void)format;
}

void xml_library_start(void)
{
    static struct once once = ONCE_INITIALIZER;
    run_once(&once, xmlInitParser);
    xmlSetGenericErrorFunc(NULL, drop_message);
}
