#pragma once

#include <cairn/runner/run.hpp>

namespace cairn {

/// The flags of `cairn api`. With neither, it gives the definitions for lua-language-server.
struct ApiOptions {
    bool markdown = false;
    /// One of `schema_names`, or empty.
    std::string schema;
};

/// `cairn api`: describes the interface that the engine and a game's C++ give to Lua and to JSON files.
Result<std::string> describe_api(const ApiOptions& options, const SetUp& set_up);

} // namespace cairn
