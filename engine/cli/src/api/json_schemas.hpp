#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// The names of the JSON Schemas: one for each kind of JSON file that a game has.
const std::vector<std::string>& schema_names();

/// A JSON Schema (draft 7) for editors. The scene schema describes the parts registered in `world`, and allows any
/// other.
std::string json_schema(const World& world, const std::string& name);

} // namespace cairn
