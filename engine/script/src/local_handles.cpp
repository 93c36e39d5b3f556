#include <cairn/script/local_handles.hpp>

#include "runtime/host.hpp"

namespace cairn {

Result<bool> find_local_handles(World& world, std::uint64_t first_serial) {
    return Host::of(world)
        .call_module("cairn.state.local_handles", "find", {static_cast<double>(first_serial)})
        .transform([](const Value& found) { return found.as<bool>(); });
}

Status replace_local_handles(World& world, std::span<const std::pair<std::uint64_t, Entity>> moves) {
    Map by_serial;
    for (const auto& [serial, entity] : moves) {
        by_serial.push_back({static_cast<double>(serial), entity ? Value(entity) : Value(false)});
    }
    CAIRN_TRY(Host::of(world).call_module("cairn.state.local_handles", "replace", {std::move(by_serial)}));
    return {};
}

} // namespace cairn
