/* processors.h: how much of the machine this process may use. */
#pragma once

/* The number of threads that can run at once, given the processors that the process may use and
 * any container's quota. It is at least 1. The first call must come before any thread starts. */
int available_processors(void);
