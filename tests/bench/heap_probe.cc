// Linked into the server for the soak, in mimalloc's place. It logs the bytes that are allocated
// and not yet freed. With LEAK_EVERY=N, every Nth allocation leaks a few more, which the soak must
// find.

#include <malloc.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace {

std::atomic<long> leak_every = 0, allocations = 0;
std::atomic<void*> leaked;

[[gnu::constructor]] void StartProbe() {
  if (const char* every = std::getenv("LEAK_EVERY")) leak_every = std::strtol(every, nullptr, 10);
  // The server's signals are for its own threads.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  std::thread([] {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
      const struct mallinfo2 heap = mallinfo2();
      std::fprintf(stderr, "live bytes: %zu\n", heap.uordblks + heap.hblkhd);
    }
  }).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace

void* operator new(size_t size) {
  if (const long every = leak_every; every > 0 && ++allocations % every == 0) leaked = malloc(1);
  return malloc(size);
}

[[gnu::noinline]] void operator delete(void* block) noexcept { free(block); }
[[gnu::noinline]] void operator delete(void* block, size_t /*size*/) noexcept { free(block); }
