// Uses the whole library. Its output must be that of a native build.
#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pair { long a; double b; };
struct big { long a[5]; };

static void say(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vprintf(format, list);
  va_end(list);
}

static double sum(int n, ...) {
  va_list list, copy;
  va_start(list, n);
  va_copy(copy, list);
  double total = va_arg(copy, int);
  struct pair p = va_arg(copy, struct pair);
  total += p.a + p.b + va_arg(copy, struct big).a[4];
  total += va_arg(copy, long double);
  va_end(copy);
  va_end(list);
  return total;
}

static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static void first_handler(void) { puts("registered first"); }
static void second_handler(void) { puts("registered second"); }
__attribute__((constructor(200))) static void late(void) { puts("late constructor"); }
__attribute__((constructor(101))) static void early(void) { puts("early constructor"); }
__attribute__((destructor)) static void last(void) { puts("destructor"); }

static void formats(void) {
  static const double numbers[] = {0, -1.5, 0.0001234565, 1e-5, 999999.5, 2.5, 1e100, INFINITY};
  for (int i = 0; i < 8; i++) {
    double x = numbers[i];
    printf("%f %.0f %#.0f %+12.3e %G %#.3g %-10g| %010.2f %a %.2A\n", x, x, x, x, x, x, x, x, x, x);
  }
  static const int integers[] = {0, 7, -300, -2147483647 - 1};
  for (int i = 0; i < 4; i++) {
    int n = integers[i];
    printf("%d %5u %-5i| %05d % d %.0d %#x %#o %08.3X %hhd %hu %*d\n", n, n, n, n, n, n, n, n, n, n, n, -4, n);
  }
  printf("%lld %zu %c %5s %.2s %p 100%%\n", -1LL << 40, sizeof(int), 'x', "ab", "abc", (void *)0);
  say("%d %s %.1Lf %g\n", 1, "two", 3.25L, 4.0);
  char small[4];
  int length = snprintf(small, sizeof small, "%d", 123456);
  fprintf(stdout, "%d %s %g\n", length, small, sum(0, 1, (struct pair){2, 0.5}, (struct big){{[4] = 8}}, 16.0L));
}

static void strings(void) {
  char buffer[32], *end;
  strncat(strcat(strcpy(buffer, "hello"), ", "), "world!?", 6);
  memmove(buffer + 1, buffer, 3);
  printf("%s %zu %s %s %s\n", buffer, strlen(buffer), strchr(buffer, 'o'), strrchr(buffer, 'o'), strstr(buffer, "rl"));
  printf("%d %d %d\n", strcmp("a", "b") < 0, strncmp("abc", "abd", 2), memcmp("\xff", "\1", 1) > 0);
  printf("%zu %zu %c %d\n", strspn(buffer, "eh"), strcspn(buffer, ","), toupper('q'), !memchr(buffer, '!', 4));
  printf("%ld ", strtol(" -0x1fz", &end, 0));
  printf("%s %ld %lu %d\n", end, strtol("99999999999999999999", 0, 10), strtoul("-1", 0, 8), atoi("12abc"));
  while (fgets(buffer, 4, stdin))
    printf("[%s]", buffer);
}

int main(int argc, char **argv) {
  atexit(first_handler);
  atexit(second_handler);
  printf("%d %s %d\n", argc, argv[1], !argv[2]);
  formats();
  strings();
  int *list = calloc(2, sizeof *list);
  list = realloc(list, 4 * sizeof *list);
  list[0] = 5, list[2] = -1, list[3] = abs(-3);
  qsort(list, 4, sizeof *list, by_value);
  printf("%d %d %d %d\n", list[0], list[1], list[2], list[3]);
  free(list);
  printf("%.17g %g %g %.10f %.10f %ld\n", sqrt(2), pow(2, 10), fmod(7, -4), sin(1), exp(log(3)), lround(2.5));
  exit(3);
}
