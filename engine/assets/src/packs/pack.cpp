#include <cairn/assets/packs/pack.hpp>

#include <cairn/core/bytes.hpp>
#include <cairn/core/compress.hpp>
#include <cairn/core/files.hpp>
#include <cairn/core/hash.hpp>

#include <cerrno>

namespace cairn {
namespace {

constexpr std::array<char, 8> pack_mark{'C', 'A', 'I', 'R', 'N', 'P', 'A', 'K'};
constexpr std::uint64_t pack_version = 1;
/// Past the largest image or heightmap.
constexpr std::size_t largest_entry = 4ULL << 30U;

struct Header {
    std::array<char, 8> mark = pack_mark;
    std::uint64_t version = pack_version;
    Pack::Location index;
};

std::string differences(std::string bytes, std::size_t stride) {
    for (std::size_t at = bytes.size(); at-- > stride;) {
        bytes[at] = static_cast<char>(bytes[at] - bytes[at - stride]);
    }
    return bytes;
}

void add_up(std::string& bytes, std::size_t stride) {
    for (std::size_t at = stride; at < bytes.size(); ++at) {
        bytes[at] = static_cast<char>(bytes[at] + bytes[at - stride]);
    }
}

} // namespace

Result<std::shared_ptr<const Pack>> Pack::open(const std::filesystem::path& path) {
    const auto refuse = [&](const std::string& why) { return fail("{} {}", path.string(), why); };
    auto pack = std::make_shared<Pack>();
    std::error_code problem;
    pack->path_ = std::filesystem::absolute(path, problem);
    pack->size_ = std::filesystem::file_size(path, problem);
    if (problem) {
        return refuse("cannot be read: " + problem.message());
    }
    Header header{.mark = {}};
    if (!std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header) ||
        header.mark != pack_mark) {
        const Status fetched = check_not_lfs_pointer({reinterpret_cast<const char*>(&header), sizeof header});
        return refuse(fetched ? "is not a pack, or is damaged" : fetched.error().message);
    }
    if (header.version != pack_version) {
        return refuse(fmt("is version {} of its format, and Cairn {} reads up to version {}: update Cairn",
                          header.version, CAIRN_VERSION, pack_version));
    }
    const Result<std::string> index = pack->read(header.index);
    ByteReader reader(index ? std::string_view(*index) : "");
    while (reader.left() > 0) {
        const auto section = reader.get<Section>();
        const std::string name(reader.get_text());
        pack->index_[{section, name}] = reader.get<Location>();
    }
    if (!index || !reader.ok()) {
        return refuse("is damaged or cut short: its list of contents cannot be read");
    }
    return pack;
}

Result<std::string> Pack::read(const Location& entry) const {
    if (entry.offset > size_ || entry.size > size_ - entry.offset) {
        return fail("is past the end of {}", pack_file);
    }
    std::ifstream file(path_, std::ios::binary);
    std::string stored(entry.size, '\0');
    if (!file.seekg(static_cast<std::streamoff>(entry.offset)).read(stored.data(), std::ssize(stored))) {
        return fail("cannot be read from {}", pack_file);
    }
    Result<std::string> bytes = hash_bytes(stored) == entry.checksum ? decompress(stored, largest_entry) : fail("");
    if (!bytes) {
        return fail("is damaged in {}: install the game again", pack_file);
    }
    if (entry.stride != 0) {
        add_up(*bytes, entry.stride);
    }
    return bytes;
}

Result<std::string> Pack::read(Section section, const std::string& name) const {
    const auto found = index_.find({section, name});
    return found == index_.end() ? fail("is not in {}", pack_file) : read(found->second);
}

PackEntry::PackEntry(Pack::Section its_section, std::string its_name, std::string bytes, std::size_t stride)
    : section(its_section), name(std::move(its_name)), stored_stride(stride) {
    // Differences suit photographs and hills, and spoil patterns and palettes. A quick trial shows which this is.
    constexpr std::size_t sample_size = 1U << 20U;
    const std::string sample = bytes.substr(bytes.size() / 2 - std::min(bytes.size(), sample_size) / 2, sample_size);
    if (stride != 0 && compress(differences(sample, stride), 3).size() >= compress(sample, 3).size()) {
        stored_stride = 0;
    }
    const int level = bytes.size() > (16U << 20U) ? 6 : 12;
    stored = compress(stored_stride == 0 ? std::move(bytes) : differences(std::move(bytes), stride), level);
}

PackWriter::PackWriter(const std::filesystem::path& path) : file_(path, std::ios::binary), failure_(file_ ? 0 : errno) {
    file_ << std::string(sizeof(Header), '\0');
}

Pack::Location PackWriter::write(const PackEntry& entry) {
    const auto offset = static_cast<std::uint64_t>(file_.tellp());
    if (!(file_ << entry.stored) && failure_ == 0) {
        failure_ = errno;
    }
    return {offset, entry.stored.size(), hash_bytes(entry.stored), entry.stored_stride};
}

void PackWriter::add(const PackEntry& entry) {
    if (const std::pair key(entry.section, entry.name); !index_.contains(key)) {
        index_[key] = write(entry);
    }
}

Status PackWriter::finish() {
    ByteWriter index;
    for (const auto& [key, entry] : index_) {
        index.put(key.first);
        index.put_all(key.second);
        index.put(entry);
    }
    const Header header{.index = write({Pack::Section::about, "", std::move(index.bytes)})};
    file_.seekp(0).write(reinterpret_cast<const char*>(&header), sizeof header);
    file_.close();
    return file_ ? Status()
                 : fail("cannot be written: {}", std::generic_category().message(failure_ != 0 ? failure_ : errno));
}

} // namespace cairn
