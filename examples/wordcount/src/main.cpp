// Prints how often each word of the arguments occurs.
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string_view>

#include "words.h"

static std::map<std::string_view, int> count(int argc, char **argv) {
  std::map<std::string_view, int> counts;
  for (int i = 1; i < argc; i++) {
    const char *text = argv[i];
    for (size_t length; (length = next_word(&text)) != 0; text += length)
      counts[{text, length}]++;
  }
  if (counts.empty())
    throw std::invalid_argument("no words");
  return counts;
}

int main(int argc, char **argv) {
  try {
    for (auto [word, times] : count(argc, argv))
      std::printf("%d %.*s\n", times, static_cast<int>(word.size()), word.data());
  } catch (const std::exception &e) {
    std::printf("%s\n", e.what());
  }
}
