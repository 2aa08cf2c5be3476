/* row_filter.h: how the bytes of a row of a PNG are predicted from their neighbours. */
#pragma once

/* The values are PNG's. */
enum row_filter { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };
