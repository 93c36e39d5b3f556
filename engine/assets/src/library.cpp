#include <cairn/assets/library.hpp>

#include <cairn/core/files.hpp>
#include <cairn/schema/json.hpp>

#include <algorithm>

namespace cairn {

struct AssetLibrary::FileKind {
    std::string_view name;
    std::vector<std::string_view> extensions;

    /// The path without its extension, if it is a file of this kind. The extension may be in either case.
    std::optional<std::string> stem_of(const std::string& file) const {
        const auto same_letter = [](char wanted, char found) { return wanted == found || wanted == found - 'A' + 'a'; };
        for (const std::string_view extension : extensions) {
            const std::size_t length = file.size() - std::min(file.size(), extension.size());
            if (std::ranges::equal(extension, std::string_view(file).substr(length), same_letter)) {
                return file.substr(0, length);
            }
        }
        return std::nullopt;
    }
};

namespace {

constexpr int scene_version = 1;
constexpr int material_version = 1;
constexpr std::string_view game_package = "game:";

Result<Mesh> make_core_mesh(const std::string& id) {
    static const std::map<std::string, Mesh (*)()> makers{
        {"core:box", make_box},           {"core:capsule", make_capsule}, {"core:cone", make_cone},
        {"core:cylinder", make_cylinder}, {"core:plane", make_plane},     {"core:sphere", make_sphere},
    };
    if (const auto maker = makers.find(id); maker != makers.end()) {
        return maker->second();
    }
    std::vector<std::string> ids(makers.size());
    std::ranges::transform(makers, ids.begin(), [](const auto& maker) { return maker.first; });
    return fail("there is no model '{}'{}", id, suggest(id, ids));
}

/// The asset in `slot`, loaded into it first if nothing is there. The slot's pointer may be weak or strong.
template <class T>
Result<Asset<T>> load_once(auto& slot, const auto& load) {
    if (Asset<T> held = std::weak_ptr<const T>(slot).lock()) {
        return held;
    }
    Result<T> loaded = load();
    CAIRN_TRY(loaded);
    Asset<T> asset = std::make_shared<const T>(std::move(*loaded));
    slot = asset;
    return asset;
}

} // namespace

AssetLibrary::AssetLibrary(std::filesystem::path root, ImageImporter import_image)
    : root_(std::move(root)), import_image_(import_image), files_(list_files(root_)) {}

Result<Asset<Mesh>> AssetLibrary::mesh(const std::string& id) {
    return load_once<Mesh>(meshes_[id], [&] { return make_core_mesh(id); });
}

Result<Asset<Image>> AssetLibrary::image(const std::string& id) {
    static const FileKind kind{"image", {".png", ".jpg", ".jpeg"}};
    Result<std::string> file = locate(id, kind);
    CAIRN_TRY(file);
    return load_once<Image>(images_[*file], [&]() -> Result<Image> {
        Result<Image> image = read_file(root_ / *file).and_then(import_image_);
        // The message names the image, which leaves the error's place free for the line that asked for it.
        return image ? std::move(image) : fail("{}: {}", *file, image.error().message);
    });
}

Result<Asset<Material>> AssetLibrary::material(const std::string& id) {
    static const FileKind kind{"material", {".material.json"}};
    Result<std::string> file = locate(id, kind);
    CAIRN_TRY(file);
    return load_once<Material>(materials_[*file], [&] {
        return read_document(*file, material_version).and_then([](Value document) {
            return decode<Material>(std::move(document));
        });
    });
}

Result<Asset<Value>> AssetLibrary::scene(const std::string& id) {
    static const FileKind kind{"scene", {".scene.json"}};
    Result<std::string> file = locate(id, kind);
    CAIRN_TRY(file);
    return load_once<Value>(scenes_[*file], [&] { return read_document(*file, scene_version); });
}

Result<std::string> AssetLibrary::locate(const std::string& id, const FileKind& kind) {
    if (const auto known = located_.find({kind.name, id}); known != located_.end()) {
        return known->second;
    }
    const bool in_game = id.starts_with(game_package);
    const std::string name = in_game ? id.substr(game_package.size()) : id;
    std::vector<std::string> exact;
    std::vector<std::string> partial;
    std::vector<std::string> valid;
    for (const std::string& file : files_) {
        const std::optional<std::string> stem = kind.stem_of(file);
        if (!stem) {
            continue;
        }
        valid.push_back(fmt("{}{}", game_package, stem->substr(stem->rfind('/') + 1)));
        if (*stem == name || file == name) {
            exact.push_back(file);
        } else if (stem->ends_with("/" + name)) {
            partial.push_back(file);
        }
    }
    const std::vector<std::string>& found = exact.empty() ? partial : exact;
    if (found.empty() || !in_game) {
        const std::string bare = std::filesystem::path(name).stem().string();
        return fail("there is no {} '{}'{}", kind.name, id, suggest(fmt("{}{}", game_package, bare), valid));
    }
    if (found.size() > 1) {
        return fail("'{}' could be {} or {}: give more of the path, as in '{}{}'", id, found[0], found[1], game_package,
                    found[0]);
    }
    return located_[{kind.name, id}] = found.front();
}

Result<Value> AssetLibrary::read_document(const std::string& file, int newest_version) const {
    Result<std::string> text = read_text(root_ / file);
    if (!text) {
        return in_file(std::move(text.error()), file);
    }
    return parse_document(*text, file, newest_version);
}

} // namespace cairn
