#include <cairn/script/testing.hpp>

#include "runtime/host.hpp"

namespace cairn {

Status begin_test(World& world, const std::string& file, std::optional<int> number) {
    CAIRN_TRY(Host::of(world).call_module("cairn.tools.testing", "begin", {file, encode(number)}));
    return {};
}

Result<bool> resume_test(World& world, const std::optional<std::string>& problem) {
    return Host::of(world)
        .call_module("cairn.tools.testing", "resume", {encode(problem)})
        .transform([](const Value& ended) { return ended.as<bool>(); });
}

std::size_t script_bytes(World& world) {
    return Host::of(world).heap_size();
}

std::size_t reachable_script_bytes(World& world) {
    Host::of(world).collect_garbage();
    return script_bytes(world);
}

} // namespace cairn
