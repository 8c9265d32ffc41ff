// Coroutines of many shapes. The few parts of the standard library that they need are written out, so
// that this compiles in a moment and for any target.
extern "C" int printf(const char *, ...);
extern "C" void *malloc(__SIZE_TYPE__);
extern "C" void free(void *);

namespace std {
template <class R, class...> struct coroutine_traits { using promise_type = typename R::promise_type; };
template <class P = void> struct coroutine_handle {
  void *frame = nullptr;
  static coroutine_handle from_address(void *p) noexcept { return {p}; }
  template <class Q> static coroutine_handle from_promise(Q &p) { return {__builtin_coro_promise(&p, alignof(Q), true)}; }
  template <class Q = P> Q &promise() const { return *(Q *)__builtin_coro_promise(frame, alignof(Q), false); }
  operator coroutine_handle<>() const noexcept requires(!__is_void(P)) { return {frame}; }
  void *address() const noexcept { return frame; }
  void resume() const { __builtin_coro_resume(frame); }
  void destroy() const { __builtin_coro_destroy(frame); }
  bool done() const { return __builtin_coro_done(frame); }
};
} // namespace std
using std::coroutine_handle;

template <bool ready> struct Pause {
  bool await_ready() noexcept { return ready; }
  void await_suspend(coroutine_handle<>) noexcept {}
  void await_resume() noexcept {}
};

// Frames are counted, and spoilt when they are made and freed.
int frames;
bool outOfMemory;
void *spoil(void *p, __SIZE_TYPE__ n) {
  for (volatile char *c = (char *)p; n--;) c[n] = 0x5a;
  return p;
}
struct Counted {
  static void *operator new(__SIZE_TYPE__ n) noexcept { return outOfMemory ? nullptr : (frames++, spoil(malloc(n), n)); }
  static void operator delete(void *p, __SIZE_TYPE__ n) { frames--, free(spoil(p, n)); }
};

struct Noisy {
  int id;
  ~Noisy() { printf("~%d ", id); }
};

struct Generator {
  struct promise_type : Counted {
    alignas(16) long value;
    Generator get_return_object() { return {coroutine_handle<promise_type>::from_promise(*this)}; }
    static Generator get_return_object_on_allocation_failure() { return {}; }
    Pause<false> initial_suspend() { return {}; }
    Pause<false> final_suspend() noexcept { return {}; }
    Pause<false> yield_value(long v) { return value = v, Pause<false>{}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  coroutine_handle<promise_type> h;
  ~Generator() { if (h.frame) h.destroy(); }
  bool next() { return h.resume(), !h.done(); }
  long value() { return h.promise().value; }
};

struct Task {
  struct promise_type : Counted {
    long value;
    coroutine_handle<> waiter{__builtin_coro_noop()};
    struct Final : Pause<false> {
      coroutine_handle<> await_suspend(coroutine_handle<promise_type> h) noexcept { return h.promise().waiter; }
    };
    Task get_return_object() { return {coroutine_handle<promise_type>::from_promise(*this)}; }
    static Task get_return_object_on_allocation_failure() { return {}; }
    Pause<false> initial_suspend() { return {}; }
    Final final_suspend() noexcept { return {}; }
    void return_value(long v) { value = v; }
    void unhandled_exception() { value = -1; }
  };
  coroutine_handle<promise_type> h;
  ~Task() { h.destroy(); }
  bool await_ready() { return false; }
  coroutine_handle<> await_suspend(coroutine_handle<> waiter) { return h.promise().waiter = waiter, h; }
  long await_resume() { return h.promise().value; }
  long run() { return h.resume(), h.promise().value; }
};

// It starts at once and frees itself. Its result is converted only as the ramp returns.
struct Eager {
  struct Early {
    int mark;
    operator Eager() { return {mark}; }
  };
  struct promise_type : Counted {
    Early get_return_object() { return {7}; }
    static Eager get_return_object_on_allocation_failure() { return {}; }
    Pause<true> initial_suspend() { return {}; }
    Pause<true> final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  int mark;
};

Generator squares(int n) {
  for (int i = 1; i <= n; i++) co_yield i * i;
}

struct Big { long a[6]; };
[[gnu::noinline]] void bump(long *p) { ++*p; }

Generator locals(Big big, double scale, char tag) {
  long sums[4] = {}, *cursor = sums + (tag & 1);
  for (int i = 0; i < 3; i++) {
    long step = big.a[i];
    bump(&step);
    *cursor++ += step;
    co_yield step * scale;
  }
  co_yield sums[1] + sums[2] + sums[3] + tag;
}

Generator guarded(int failAt) {
  Noisy outer{1};
  for (int i = 0;; i++) {
    Noisy inner{10 + i};
    try {
      co_yield i;
      if (i == 0) throw 1.0;
    } catch (double) {
      printf("caught ");
    }
    if (i == failAt) throw i;
  }
}

Task leaf(long i) {
  if (i < 0) throw 0;
  co_return i;
}
Task fib(int n) { co_return n < 2 ? n : co_await fib(n - 1) + co_await fib(n - 2); }

// Without tail calls this overflows the stack.
Task many(long n) {
  long sum = co_await leaf(-5);
  for (long i = 0; i < n; i++) sum += co_await leaf(i);
  co_return sum;
}

coroutine_handle<> parked;
struct Park : Pause<false> {
  bool stays;
  bool await_suspend(coroutine_handle<> h) { return parked = h, stays; }
};
// The coroutine runs to its end, and is freed, before await_suspend returns.
struct Overtake : Pause<false> {
  void await_suspend(coroutine_handle<> h) { h.resume(); }
};

Eager eager(int x) {
  Noisy n{x};
  co_await Park{{}, false};
  int y = x * 3;
  if (x > 20) co_await Park{{}, true};
  co_await Overtake{};
  printf("y%d ", y);
}

Eager straight(int x) {
  printf("x%d ", x);
  co_return;
}

void drain(Generator &&g) {
  while (g.next()) printf("%ld ", g.value());
}
void report() { printf("| %d\n", frames); }

int main() {
  drain(squares(4)), report();
  drain(locals({{1, 2, 3}}, 2.5, 'a')), report();
  { Generator g = guarded(9); g.next(), g.next(); }
  report();
  {
    Generator g = guarded(1);
    try { drain((Generator &&)g); } catch (int i) { printf("threw%d done%d ", i, g.h.done()); }
  }
  report();
  printf("%ld ", fib(12).run());
  printf("%ld ", many(300000).run()), report();
  printf("mark%d ", eager(2).mark), report();
  eager(21), parked.resume(), straight(5), report();
  outOfMemory = true;
  { Generator g = guarded(0); parked = g.h; }
  report();
}
