#pragma once

#include <cairn/sim/identity.hpp>

#include <filesystem>
#include <functional>
#include <map>

namespace cairn {

/// A game's own folder of saves and settings, as a service of its world. What comes from it is input like any other,
/// so every use goes through `query`, where a recording can store the result and a replay can supply it.
class Storage {
public:
    using Query = std::function<Result<Value>()>;

    /// If it is empty, files are stored in memory.
    std::filesystem::path folder;
    /// The game that owns these files. Another game may have the same folder.
    GameIdentity game;
    /// If set, it is called in place of each query. `topic` identifies the query.
    std::function<Result<Value>(const std::string& topic, const Query& run)> interceptor;
    /// If set, it is given each answer.
    std::function<void(const std::string& topic, const Result<Value>& answer)> listener;

    Result<Value> query(const std::string& topic, const Query& run) const;

    // Call these only inside a query. Errors give the cause, without the file's name.

    bool has(const std::string& file) const;
    Result<std::string> read(const std::string& file) const;
    /// Atomic, and on the disk before it returns.
    Status write(const std::string& file, const std::string& bytes);
    Status remove(const std::string& file);
    /// Sorted.
    std::vector<std::string> files() const;

private:
    std::map<std::string, std::string> memory_;
};

/// Readings of the real clock go through `Storage::query` too, with topics that start with this.
inline constexpr std::string_view clock_topic = "read os.";

/// Whether a slot or a key can name a file on every system.
Status check_storage_name(std::string_view what, std::string_view name);

} // namespace cairn
