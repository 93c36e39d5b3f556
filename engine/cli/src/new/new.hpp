#pragma once

#include <cairn/runner/run.hpp>

namespace cairn {

/// `cairn new`: writes a small game into a folder that is missing or empty.
Status new_game(const std::filesystem::path& folder, const SetUp& set_up);

} // namespace cairn
