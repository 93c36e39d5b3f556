#pragma once

#include "support.hpp"

#include <cairn/assets/library.hpp>
#include <cairn/assets/models/mesh_tools.hpp>

#include <atomic>

namespace cairn {

/// A game's folder, with importers that make what they read easy to see.
///
/// An image is one row with a pixel for each byte. A model is a box as wide as its file is long, whose material has the
/// picture that the file's first word names. Either is broken if it starts with `!`.
class Packages : public testing::Test {
protected:
    static Result<Image> read_image(std::string_view bytes) {
        ++imports;
        if (bytes.starts_with('!')) {
            return fail("is broken");
        }
        return Image{static_cast<int>(bytes.size()), 1, std::vector<std::uint8_t>(bytes.size() * 4)};
    }

    static Result<ModelData> read_model(const ModelSource& source, const ModelSettings& settings) {
        ++imports;
        if (source.bytes.starts_with('!')) {
            return fail("is broken");
        }
        const Result<std::string> more = source.bytes.contains('+') ? source.read("more.bin") : "";
        CAIRN_TRY(more);
        const double width = static_cast<double>(source.bytes.size() + more->size()) * settings.scale;
        ModelData model{
            .nodes = {{.name = "Top", .pose = {.scale = {width, 1, 1}}, .group = 0}},
            .groups = {{"Lid", {{make_box(), 0}}}},
            .materials = {{"Wood", {.texture = {{"#grain"}}}}},
            .images = {{.name = "grain", .reference = std::string(source.bytes.substr(0, source.bytes.find(' ')))}},
            .loose_references = source.extension == ".fbx",
        };
        compute_bounds(model.groups[0].primitives[0].mesh);
        return model;
    }

    void SetUp() override { imports = 0; }

    /// As a new run of the game would.
    AssetLibrary& open() {
        library.emplace();
        ok(library->open(options));
        return *library;
    }

    void move(const std::string& from, const std::string& to) const {
        std::filesystem::create_directories((game.path() / to).parent_path());
        std::filesystem::rename(game.path() / from, game.path() / to);
    }

    int width_of(const std::string& image) { return ok(library->load<Image>(image))->width; }
    std::string manifest() const { return ok(read_text(game.path() / "assets.json")); }

    static inline std::atomic<int> imports;
    TempFolder game;
    LibraryOptions options{.root = game.path(), .importers = {read_image, read_model}};
    std::optional<AssetLibrary> library;
};

using Ids = std::vector<std::string>;

} // namespace cairn
