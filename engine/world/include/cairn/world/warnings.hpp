#pragma once

#include <string>
#include <string_view>

namespace cairn {

struct World;

/// Logs a warning, unless this world has logged the same.
void warn_once(World& world, const std::string& message);

/// Warns if no part type has a handler for the message, and names the nearest message that has one. `sender` starts the
/// warning.
void warn_if_unhandled(World& world, std::string_view sender, const std::string& message);

/// As `suggest` gives it, from the messages that some part type handles. Empty if it is one of them.
std::string suggest_message(const World& world, const std::string& message);

} // namespace cairn
