#ifndef WORDS_H
#define WORDS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Moves *text to the start of its first word and returns the word's length, or 0 if there is none.
size_t next_word(const char **text);

#ifdef __cplusplus
}
#endif

#endif
