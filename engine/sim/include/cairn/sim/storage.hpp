#pragma once

#include <cairn/sim/identity.hpp>

#include <filesystem>
#include <functional>
#include <map>

namespace cairn {

/// A game's own folder of saves and settings, as a service of its world. What comes from it is input like any other,
/// so every use goes through `ask`, where a recording can note the answer and a replay can give it.
class Storage {
public:
    using Question = std::function<Result<Value>()>;

    /// With none, files are kept in memory.
    std::filesystem::path folder;
    /// Whose files these are. Another game may have the same folder.
    GameIdentity game;
    /// Stands between the game and its folder. `topic` tells one question from another.
    std::function<Result<Value>(const std::string& topic, const Question& question)> go_between;

    Result<Value> ask(const std::string& topic, const Question& question) const {
        return go_between ? go_between(topic, question) : question();
    }

    // For questions alone. Errors give the cause, without the file's name.

    bool has(const std::string& file) const;
    Result<std::string> read(const std::string& file) const;
    /// Whole or not at all, and on the disk before it returns.
    Status write(const std::string& file, const std::string& bytes);
    Status remove(const std::string& file);
    /// Sorted.
    std::vector<std::string> files() const;

private:
    std::map<std::string, std::string> memory_;
};

/// Readings of the real clock go through `Storage::ask` too, with topics that start so.
inline constexpr std::string_view clock_topic = "read os.";

/// Whether a slot or a key can name a file on every system.
Status check_storage_name(std::string_view what, std::string_view name);

} // namespace cairn
