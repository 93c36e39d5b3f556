#pragma once

#include <cairn/app/run.hpp>

namespace cairn {

/// `cairn new`: writes a small game into a folder that is missing or empty.
Status new_game(const std::filesystem::path& folder);

/// `cairn view`: gives the exit code. `import` is JSON, or empty.
int view_file(const std::filesystem::path& file, const std::string& import, const std::string& clip,
              RunOptions options);

/// `cairn info`.
Result<std::string> describe_file(const std::filesystem::path& file, const std::string& import, bool as_json);

/// `cairn check`: logs each error, and gives the exit code.
int check_folder(const std::filesystem::path& folder, bool prune);

enum class ApiFormat { lua, markdown };

/// `cairn api`: the built-in Lua interface.
Result<std::string> describe_api(ApiFormat format);

} // namespace cairn
