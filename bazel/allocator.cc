// conda-forge's mimalloc does not replace malloc, so `new` and `delete` are routed to it here.
#include <mimalloc-new-delete.h>
#include <sys/prctl.h>

namespace {

// Huge pages would nearly double resident memory.
[[gnu::constructor]] void KeepPagesSmall() { prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); }

}  // namespace
