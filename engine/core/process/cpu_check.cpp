// Exits with a message if the processor lacks the instructions that Jolt was built for.
//
// Jolt's own static initialisers use AVX2, so the check must run before any library is initialised.
#include "early_startup.hpp"

namespace {

void require_avx2() {
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("f16c")) {
        return;
    }
    constexpr std::string_view message = "cairn: this processor has no AVX2, which Cairn's physics needs "
                                         "(most Intel processors since 2013 and AMD since 2015 have it)\n";
    cairn::os::fail_before_libraries(message);
}

CAIRN_RUN_BEFORE_LIBRARIES(require_avx2);

} // namespace
