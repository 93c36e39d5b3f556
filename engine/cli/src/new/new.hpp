#pragma once

#include "api/json_schemas.hpp"

#include <cairn/runner/run.hpp>

namespace cairn {

/// `cairn new`: writes a small game into a folder that is missing or empty.
Status new_game(const std::filesystem::path& folder, const SetUp& set_up);

/// `cairn view`: gives the exit code. `import` is JSON, or empty.
int view_file(const std::filesystem::path& file, const std::string& import, const std::string& clip,
              RunOptions options);

/// `cairn info`.
Result<std::string> describe_file(const std::filesystem::path& file, const std::string& import, bool as_json,
                                  const RunOptions& options);

/// `cairn check`: logs each error, and gives whether there was none.
bool check_folder(const RunOptions& game, Pinning pinning);

/// `cairn pack`.
Status pack_game(const RunOptions& game, const std::filesystem::path& out);

struct ApiRequest {
    bool markdown = false;
    /// One of `schema_names`, or empty.
    std::string schema;
};

/// `cairn api`: the interface that the engine and a game's C++ give to Lua and to files.
Result<std::string> describe_api(const ApiRequest& request, const SetUp& set_up);

} // namespace cairn
