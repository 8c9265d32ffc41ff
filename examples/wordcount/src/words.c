#include "words.h"

static int is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

size_t next_word(const char **text) {
  while (**text && !is_letter(**text))
    ++*text;
  size_t length = 0;
  while (is_letter((*text)[length]))
    length++;
  return length;
}
