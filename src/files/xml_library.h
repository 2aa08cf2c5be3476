/* xml_library.h: sets libxml2 up, which costs too much to do for a run that reads no XML. */
#pragma once

/* Call this on a thread before it uses the library. It also stops the library from printing. */
void xml_library_start(void);
