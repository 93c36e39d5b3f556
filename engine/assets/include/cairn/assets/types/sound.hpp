#pragma once

#include <cairn/assets/asset_type.hpp>

namespace cairn {

/// A sound as it is stored, which the sound module decodes.
struct SoundFile {
    /// For errors.
    std::string file;
    std::string bytes;
    std::uint32_t revision = 0;

    static Result<SoundFile> parse(SourceFile source) {
        return SoundFile{std::move(source.name), std::move(source.contents)};
    }

    static const AssetType& asset_type() {
        static const AssetTypeOf<SoundFile> type(
            {.name = "sound", .extensions = {".wav", ".ogg", ".flac", ".mp3"}},
            {.parse = parse, .size = [](const SoundFile& sound) { return sound.bytes.size(); }});
        return type;
    }
};

} // namespace cairn
