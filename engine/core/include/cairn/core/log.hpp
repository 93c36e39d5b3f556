#pragma once

#include <string_view>

/// The log goes to standard error, one complete line at a time, from any thread. Standard output is for the game's
/// `print`.
namespace cairn::log {

void info(std::string_view message);
void warning(std::string_view message);
void error(std::string_view message);

} // namespace cairn::log
