#pragma once

#include <cairn/core/files.hpp>

#include <map>
#include <mutex>
#include <optional>

namespace cairn {

/// The results of earlier imports, in a folder that any number of games and processes share. A cache that is damaged,
/// full or read-only only makes loading slower. Safe on any thread.
class ImportCache {
public:
    /// With an empty `folder` nothing is cached. `game` is whose files' hashes are remembered.
    ImportCache(std::filesystem::path folder, const std::filesystem::path& game);
    ImportCache(const ImportCache&) = delete;
    ImportCache& operator=(const ImportCache&) = delete;
    ~ImportCache();

    /// The hash of a file's contents, which are read only if its size or time has changed. Line endings do not count in
    /// a text format, so that it is the same in every checkout.
    Result<std::string> hash_of(const std::filesystem::path& path);

    /// `key` is all that the result depends on, apart from this build of the engine.
    std::optional<std::string> get(std::string_view key) const;
    void put(std::string_view key, std::string bytes);

private:
    struct Known {
        FileStamp stamp;
        std::uint64_t hash = 0;
    };

    std::filesystem::path path_of(std::string_view key) const;
    void trim() const;

    std::filesystem::path folder_;
    FileStamp build_;
    std::string hashes_key_;
    std::mutex mutex_;
    std::map<std::string, Known> hashes_;
    bool hashes_changed_ = false;
    bool grown_ = false;
};

} // namespace cairn
