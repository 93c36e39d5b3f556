#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// The kinds of JSON file that a game has.
const std::vector<std::string>& schema_names();

/// A JSON Schema (draft 7) for editors. A scene's knows the parts that `world` does, and lets any other through.
std::string json_schema(const World& world, const std::string& name);

} // namespace cairn
