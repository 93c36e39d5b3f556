#pragma once

#include <cairn/core/error.hpp>

#include <filesystem>
#include <optional>

namespace cairn {

struct PathsOptions {
    std::filesystem::path map;
    std::filesystem::path scenario;
    /// How many of the scenario's agents to take. All, if not given.
    std::optional<std::size_t> agents;
    /// In seconds, including the time to read the files.
    double time_limit = 10;
    bool first = false;
    std::filesystem::path output;
    int threads = 0;
    std::uint64_t seed = 0;
};

/// `cairn paths`: prints a summary, and fails if the instance was not solved.
Status solve_paths(const PathsOptions& options);

} // namespace cairn
