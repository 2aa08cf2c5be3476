/* report_page.h: puts the report's page together from the files in page/. */
#pragma once

#include "files/byte_sink.h"

/* Prints the page as far as its data, which is JSON, and returns what is still to come. */
const char *report_page_begin(struct byte_sink *out);
void report_page_end(struct byte_sink *out, const char *rest);
