/* check_report.h: the page that shows a check's failures. It needs no network and no server. */
#pragma once

#include "files/byte_sink.h"
#include "review/report/verdict.h"

/* In the first kilobyte of the page. */
#define CHECK_REPORT_SIGNATURE "tmrender check report"
/* Beside the page. */
#define CHECK_REPORT_IMAGES "tmrender-images"

enum report_image { IMAGE_ACTUAL, IMAGE_GOLDEN, IMAGE_DIFF, REPORT_IMAGE_COUNT };

bool check_report_shows(const struct verdict *verdict, enum report_image image);
/* The file name of an image of the verdict with that index. */
char *check_report_image_name(struct arena *arena, const struct verdicts *verdicts, size_t index,
                              enum report_image image);
/* Whether a file has such a name. */
bool check_report_names_image(const char *name);

void check_report_print(const struct verdicts *verdicts, struct byte_sink *out);
