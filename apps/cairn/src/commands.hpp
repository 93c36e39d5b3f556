#pragma once

#include <cairn/core/error.hpp>

#include <filesystem>

namespace cairn {

/// `cairn new`: writes a small game into a folder that is missing or empty.
Status new_game(const std::filesystem::path& folder);

enum class ApiFormat { lua, markdown };

/// `cairn api`: the built-in Lua interface.
Result<std::string> describe_api(ApiFormat format);

} // namespace cairn
