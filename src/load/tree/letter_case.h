/* letter_case.h: finds attributes that would shape the picture if they were in lower case. */
#pragma once

#include "load/tree/document.h"

/* Such an attribute fails an XML document. Programs other than Tiled write JSON with keys of their
 * own, so there the first one gets a warning. One that also stands in lower case is no fault. */
void check_attribute_case(struct document *document, const struct warning_sink *warnings);
