#pragma once

#include "shaping.hpp"

#include <cairn/assets/asset_ref.hpp>
#include <cairn/assets/library.hpp>
#include <cairn/assets/types/font.hpp>
#include <cairn/schema/codec.hpp>

namespace cairn::ui {

/// One of a game's font files, which follows it when it is saved again.
class GameFont {
public:
    /// An error names the file.
    static Result<GameFont> open(Asset<FontFile> file);

    /// While the file is broken, its last good version.
    Font& current();

private:
    Asset<FontFile> file_;
    std::uint32_t revision_ = 0;
    /// The newest last. Glyphs that were shaped earlier still point to the others.
    std::vector<std::unique_ptr<Font>> versions_;
};

/// The fonts that a world has used. They are few, so each stays for the world's life.
class Fonts {
public:
    /// Null for an empty ID.
    Result<GameFont*> open(const AssetRef<FontFile>& file);

    /// With the built-in font behind it, or for null, in its place.
    Typeface typeface(GameFont* font);

private:
    std::map<std::string, GameFont> loaded_;
    std::unique_ptr<Font> built_in_;
};

} // namespace cairn::ui
