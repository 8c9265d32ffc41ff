// llvm14.bc and llvm19.bc are this file, compiled by those versions of clang with
// -O1 -g -emit-llvm -c -fdebug-compilation-dir=. -fno-ident
enum color { red = -1, green };
struct big { long words[4]; enum color color : 4; };

void keep(struct big);

static int length(const char *s) {
  int n = 0;
  while (s[n]) n++;
  return n;
}

int measure(const char *s, struct big *b) {
  struct big copy = *b;
  copy.words[1] = length(s);
  keep(copy);
  return copy.color;
}

long first(const struct big *b) { return b->words[0]; }
