#include <cairn/script/testing.hpp>

#include "host.hpp"

namespace cairn {

Status begin_test(World& world, const std::string& file, std::optional<int> number) {
    CAIRN_TRY(Host::of(world).ask("cairn.testing", "begin", {file, encode(number)}));
    return {};
}

Result<bool> resume_test(World& world, const std::optional<std::string>& problem) {
    return Host::of(world).ask("cairn.testing", "resume", {encode(problem)}).transform([](const Value& ended) {
        return ended.as<bool>();
    });
}

std::size_t script_bytes(World& world) {
    return Host::of(world).bytes_held();
}

std::size_t live_script_bytes(World& world) {
    Host::of(world).collect_garbage();
    return script_bytes(world);
}

} // namespace cairn
