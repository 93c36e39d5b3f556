// Stops a program with a message on a processor that cannot run Jolt's build.
//
// Jolt's own static initialisers use AVX2, so the check runs from .preinit_array: before any library has started,
// which is also why it calls the system directly.
#include <string_view>
#include <unistd.h>

namespace {

void require_avx2() {
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("f16c")) {
        return;
    }
    constexpr std::string_view message = "cairn: this processor has no AVX2, which Cairn's physics needs "
                                         "(most Intel processors since 2013 and AMD since 2015 have it)\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
    _exit(1);
}

[[gnu::used, gnu::section(".preinit_array")]] void (*const run_first)() = require_avx2;

} // namespace
