#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// A field whose name starts with an underscore is ordinary state, but is not part of the public interface.
inline bool is_public(const Field& field) {
    return !field.name.starts_with('_');
}

/// The world's functions without those under `runtime.`, which are for the engine's own Lua.
std::vector<Function> public_functions(const World& world);

/// Every record that is reachable from `roots`, the world's parts and its functions, sorted by name. The parts' own
/// records are left out.
std::vector<const Record*> records_in_use(const World& world, std::span<const Record* const> roots);

/// `name(first, second)`, with a `?` after each parameter that may be left out if `mark_optional`.
std::string signature_of(const Function& function, bool mark_optional);

} // namespace cairn
