#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// Every record that can be reached from `roots`, the world's parts and its functions, by name. The parts' own are
/// left out.
std::vector<const Record*> records_in_use(const World& world, std::span<const Record* const> roots);

/// `name(first, second)`, with a `?` after each parameter that may be left out if `mark_optional`.
std::string signature_of(const Function& function, bool mark_optional);

} // namespace cairn
