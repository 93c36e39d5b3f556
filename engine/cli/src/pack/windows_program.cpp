// The layouts are those of Microsoft's "PE Format", and of its pages on VS_VERSIONINFO and on icon resources.
#include "windows_program.hpp"

#include <cairn/assets/images/png.hpp>
#include <cairn/core/bytes.hpp>
#include <cairn/core/embedded.hpp>

#include <unicode/unistr.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>

namespace cairn {

std::span<const EmbeddedFile> windows_manifest();

namespace {

using Word = std::uint16_t;
using Dword = std::uint32_t;

enum class ResourceType : std::uint8_t { icon = 3, icon_group = 14, version = 16, manifest = 24 };

/// Those of one type have the IDs 1, 2 and so on.
using Resources = std::map<ResourceType, std::vector<std::string>>;

constexpr Word us_english = 0x409;

Dword aligned(std::size_t size, Dword alignment) {
    return static_cast<Dword>((size + alignment - 1) / alignment * alignment);
}

void pad(std::string& bytes, Dword alignment) {
    bytes.resize(aligned(bytes.size(), alignment));
}

/// With a zero at its end.
std::string to_utf16(const std::string& text) {
    icu::UnicodeString units = icu::UnicodeString::fromUTF8(text);
    return {reinterpret_cast<const char*>(units.getTerminatedBuffer()),
            2 * (static_cast<std::size_t>(units.length()) + 1)};
}

/// The image in the middle of a square, with each pixel the mean of those that it covers, weighted by their alpha.
Image scale_icon(const Image& image, int side) {
    Image icon{side, side, std::vector<std::uint8_t>(byte_size(PixelFormat::rgba8, side, side))};
    const int longest = std::max(image.width, image.height);
    for (int index = 0; index < side * side; ++index) {
        const auto covered = [&](int place, int size) {
            const int first = place * longest / side - (longest - size) / 2;
            return std::views::iota(first, std::max(first + 1, (place + 1) * longest / side - (longest - size) / 2));
        };
        std::array<double, 4> sum{};
        int count = 0;
        for (const auto [y, x] :
             std::views::cartesian_product(covered(index / side, image.height), covered(index % side, image.width))) {
            ++count;
            if (x >= 0 && x < image.width && y >= 0 && y < image.height) {
                const std::uint8_t* pixel = &image.pixels[4 * (static_cast<std::size_t>(y) * image.width + x)];
                for (int channel = 0; channel < 4; ++channel) {
                    sum[channel] += pixel[3] * (channel < 3 ? pixel[channel] : 1);
                }
            }
        }
        for (int channel = 0; channel < 4 && sum[3] > 0; ++channel) {
            icon.pixels[4 * index + channel] =
                static_cast<std::uint8_t>(std::lround(sum[channel] / (channel < 3 ? sum[3] : count)));
        }
    }
    return icon;
}

Status add_icon(Resources& resources, const Image& image) {
    constexpr std::array sides{16, 32, 48, 256};
    std::vector<std::string>& icons = resources[ResourceType::icon];
    ByteWriter group;
    group.put(Word{0}, Word{1}, static_cast<Word>(sides.size()));
    for (const int side : sides) {
        const Result<std::string> png = encode_png(scale_icon(image, side));
        CAIRN_TRY(png);
        icons.push_back(*png);
        // A side of 256 is written as zero.
        const auto byte = static_cast<std::uint8_t>(side);
        group.put(byte, byte, Word{0}, Word{1}, Word{32}, static_cast<Dword>(png->size()),
                  static_cast<Word>(icons.size()));
    }
    resources[ResourceType::icon_group] = {group.bytes};
    return {};
}

/// A node of the tree of version information. The length of a text is counted in its 16-bit units.
std::string version_node(const std::string& key, const std::string& value, bool is_text,
                         const std::vector<std::string>& children = {}) {
    ByteWriter out;
    out.put(Word{0}, static_cast<Word>(value.size() / (is_text ? 2 : 1)), static_cast<Word>(is_text));
    out.bytes += to_utf16(key);
    pad(out.bytes, 4);
    out.bytes += value;
    for (const std::string& child : children) {
        pad(out.bytes, 4);
        out.bytes += child;
    }
    const auto size = static_cast<Word>(out.bytes.size());
    std::memcpy(out.bytes.data(), &size, sizeof size);
    return out.bytes;
}

std::string version_resource(const ProgramDetails& details) {
    constexpr Dword signature = 0xFEEF04BD;
    constexpr Dword windows_nt = 0x40004;
    constexpr Word utf16_page = 1200;
    constexpr std::size_t longest_text = 1000;
    std::array<Word, 4> numbers{};
    const std::regex digits("[0-9]{1,5}");
    std::sregex_iterator found(details.version.begin(), details.version.end(), digits);
    for (std::size_t index = 0; index < numbers.size() && found != std::sregex_iterator(); ++index, ++found) {
        numbers[index] = static_cast<Word>(std::min(std::stoi(found->str()), 65535));
    }
    const std::array version{numbers[1], numbers[0], numbers[3], numbers[2]};
    ByteWriter fixed;
    fixed.put(signature, Dword{0x10000}, version, version, Dword{0x3F}, Dword{0}, windows_nt, Dword{1},
              std::array<Dword, 3>());
    ByteWriter translation;
    translation.put(us_english, utf16_page);
    const auto text = [](const char* key, const std::string& value) {
        return version_node(key, to_utf16(value.substr(0, longest_text)), true);
    };
    const std::vector texts{text("FileDescription", details.name), text("FileVersion", details.version),
                            text("OriginalFilename", "play.exe"), text("ProductName", details.name),
                            text("ProductVersion", details.version)};
    return version_node(
        "VS_VERSION_INFO", fixed.bytes, false,
        {version_node("StringFileInfo", "", true,
                      {version_node(fmt("{:04X}{:04X}", us_english, utf16_page), "", true, texts)}),
         version_node("VarFileInfo", "", true, {version_node("Translation", translation.bytes, false)})});
}

/// Three levels of directories, by type, ID and language, and then the data, for a section that is loaded at `address`.
std::string resource_section(const Resources& resources, Dword address) {
    constexpr Dword is_directory = 0x80000000;
    std::string section;
    const auto add_directory = [&](std::size_t count) {
        ByteWriter header;
        header.put(std::array<Word, 7>(), static_cast<Word>(count));
        section += header.bytes + std::string(8 * count, '\0');
        return section.size() - 8 * count;
    };
    // Points an entry of a directory at what is added next.
    const auto link = [&](std::size_t& entry, Dword id, Dword flag) {
        pad(section, 8);
        const std::array<Dword, 2> words{id, static_cast<Dword>(section.size()) | flag};
        std::memcpy(&section[std::exchange(entry, entry + 8)], words.data(), sizeof words);
    };
    std::vector<std::pair<std::size_t, std::string_view>> leaves;
    std::size_t type_entry = add_directory(resources.size());
    for (const auto& [type, items] : resources) {
        link(type_entry, std::to_underlying(type), is_directory);
        std::size_t id_entry = add_directory(items.size());
        for (const auto& [index, bytes] : std::views::enumerate(items)) {
            link(id_entry, static_cast<Dword>(index + 1), is_directory);
            std::size_t language_entry = add_directory(1);
            link(language_entry, us_english, 0);
            leaves.emplace_back(section.size(), bytes);
            section.append(16, '\0');
        }
    }
    for (const auto& [leaf, bytes] : leaves) {
        pad(section, 8);
        const std::array words{static_cast<Dword>(address + section.size()), static_cast<Dword>(bytes.size())};
        std::memcpy(&section[leaf], words.data(), sizeof words);
        section += bytes;
    }
    return section;
}

} // namespace

Result<std::string> with_resources(std::string program, const ProgramDetails& details) {
    constexpr std::size_t section_header_size = 40;
    constexpr Dword readable_data = 0x40000040;
    const auto read = [&]<class T>(T /*tag*/, std::size_t offset) {
        return ByteReader(std::string_view(program).substr(std::min(offset, program.size()))).get<T>();
    };
    const auto write = [&](std::size_t offset, const auto&... values) {
        ByteWriter out;
        out.put(values...);
        program.replace(offset, out.bytes.size(), out.bytes);
    };
    const std::size_t header = read(Dword(), 0x3C);
    const std::size_t optional = header + 24;
    const Word section_count = read(Word(), header + 6);
    const std::size_t table_end = optional + read(Word(), header + 20) + section_count * section_header_size;
    const Dword memory_alignment = read(Dword(), optional + 32);
    const Dword file_alignment = read(Dword(), optional + 36);
    if (read(Dword(), header) != 0x4550 || read(Word(), optional) != 0x20B || read(Word(), header + 20) != 240 ||
        memory_alignment == 0 || file_alignment == 0) {
        return fail("is not a 64-bit program for Windows");
    }
    if (table_end + section_header_size > std::min<std::size_t>(read(Dword(), optional + 60), program.size())) {
        return fail("has no room for another section: strip it");
    }

    Resources resources{{ResourceType::version, {version_resource(details)}},
                        {ResourceType::manifest, {std::string(windows_manifest().front().contents)}}};
    CAIRN_TRY(details.icon != nullptr ? add_icon(resources, *details.icon) : Status());
    const Dword address = aligned(read(Dword(), optional + 56), memory_alignment);
    const std::string section = resource_section(resources, address);
    const auto size = static_cast<Dword>(section.size());
    pad(program, file_alignment);
    // The linker adds a manifest of its own, and some tools look for resources by the section's name.
    for (std::size_t entry = table_end - section_count * section_header_size; entry < table_end;
         entry += section_header_size) {
        if (program.compare(entry, 6, std::string_view(".rsrc\0", 6)) == 0) {
            write(entry, std::array<char, 8>{".unused"});
        }
    }
    write(table_end, std::array<char, 8>{".rsrc"}, size, address, aligned(size, file_alignment),
          static_cast<Dword>(program.size()), std::array<Dword, 3>(), readable_data);
    write(header + 6, static_cast<Word>(section_count + 1));
    write(optional + 56, aligned(address + size, memory_alignment));
    // Only a driver needs a checksum.
    write(optional + 64, Dword{0});
    write(optional + 128, address, size);
    program += section;
    pad(program, file_alignment);
    return program;
}

} // namespace cairn
