#pragma once

#include <cairn/core/error.hpp>

#include <filesystem>
#include <fstream>
#include <map>
#include <memory>

namespace cairn {

inline constexpr std::string_view pack_file = "game.pack";

/// A shipped game's content: named entries, each compressed and checksummed by itself. docs/formats.md has the layout.
///
/// It takes untrusted files, and any thread may read it.
class Pack {
public:
    /// Packs hold these numbers.
    enum class Section : std::uint8_t {
        /// The title, the catalog, the digests that recordings hold, and the orientations of photos.
        about = 0,
        /// As it was, by its path from the game's folder. Text is UTF-8.
        file = 1,
        // Imported, by the label that its errors have.
        image = 2,
        model = 3,
        heightmap = 4,
        /// SPIR-V, by `shader_key`.
        shader = 5,
    };

    /// An error names the file.
    static Result<std::shared_ptr<const Pack>> open(const std::filesystem::path& path);

    bool has(Section section, const std::string& name) const { return index_.contains({section, name}); }

    /// An error gives the cause alone.
    Result<std::string> read(Section section, const std::string& name) const;

    struct Location {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
        /// A checksum of the bytes as they are stored.
        std::uint64_t checksum = 0;
        /// If not zero, each byte was stored as its difference from the one so far before it.
        std::uint64_t stride = 0;
    };
    using Index = std::map<std::pair<Section, std::string>, Location>;

private:
    Result<std::string> read(const Location& entry) const;

    std::filesystem::path path_;
    std::uint64_t size_ = 0;
    Index index_;
};

/// An entry that is ready to be written. Making it is the slow part, and any thread may do that.
struct PackEntry {
    /// `stride` is the size of a pixel or a sample, if the bytes are mostly those.
    PackEntry(Pack::Section its_section, std::string its_name, std::string bytes, std::size_t stride = 0);

    Pack::Section section;
    std::string name;
    std::string stored;
    std::size_t stored_stride;
};

/// The same entries in the same order give the same file.
class PackWriter {
public:
    explicit PackWriter(const std::filesystem::path& path);

    /// A second one of the same name is left out.
    void add(const PackEntry& entry);

    /// An error gives the cause alone.
    Status finish();

private:
    Pack::Location write(const PackEntry& entry);

    std::ofstream file_;
    Pack::Index index_;
    /// Why writing first failed.
    int failure_ = 0;
};

} // namespace cairn
