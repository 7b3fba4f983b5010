/* Assertions that say where they failed, and why the library refused. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gridswarm.h>

#define EXPECT(condition)                                                                          \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      fprintf(stderr, "%s:%d: %s\nlast error: %s\n", __FILE__, __LINE__, #condition,               \
              gs_error_message());                                                                 \
      exit(1);                                                                                     \
    }                                                                                              \
  } while (0)

#define OK(call) EXPECT((call) == GS_RESULT_OK)

/* The call fails with this code, and its message has these words. */
#define FAILS(code, words, call)                                                                   \
  EXPECT((call) == GS_RESULT_##code && strstr(gs_error_message(), words) != NULL)

#define COUNT(array) (sizeof(array) / sizeof(*(array)))
