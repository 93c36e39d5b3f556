// `cairn view` and `cairn info`: one file by itself.
#include "new/new.hpp"

#include <cairn/assets/lookup.hpp>
#include <cairn/assets/types/heightmap.hpp>
#include <cairn/core/embedded.hpp>
#include <cairn/core/log.hpp>
#include <cairn/import/heightmap.hpp>
#include <cairn/runner/game.hpp>
#include <cairn/schema/json.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {

std::span<const EmbeddedFile> viewer_scripts();

namespace {

namespace fs = std::filesystem;

/// A file as an asset.
struct Subject {
    LibraryOptions options;
    const AssetType* type;
    std::string id;
};

/// A file in a package is opened as that has it, with its import settings. Nothing is written there.
/// With `import`, which is JSON, it is opened by itself with those settings.
Result<Subject> open_file(const fs::path& given, const std::string& import, AssetLibrary& assets,
                          LibraryOptions basis) {
    std::error_code ignored;
    if (!fs::is_regular_file(given, ignored)) {
        return fail("there is no file '{}'", given.string());
    }
    const std::optional<FileType> found = type_of_file(given.string());
    const std::array shown{&LoadedModel::asset_type(), &Image::asset_type(), &LoadedMaterial::asset_type(),
                           &Heightmap::asset_type()};
    if (!found || !std::ranges::contains(shown, found->type)) {
        return fail("'{}' is no model, image, material or heightmap: those end in {}", given.string(),
                    join(shown | std::views::transform(&AssetType::extensions) | std::views::join));
    }
    const fs::path file = fs::canonical(fs::absolute(given).parent_path(), ignored) / given.filename();
    Subject subject{std::move(basis), found->type};
    LibraryOptions& options = subject.options;
    options.root = file.parent_path();
    options.pinning = Pinning::leave;
    while (options.root.has_relative_path() && !fs::exists(options.root / "assets.json", ignored) &&
           !fs::exists(options.root / settings_file, ignored)) {
        options.root = options.root.parent_path();
    }
    if (!import.empty()) {
        Result<Value> settings = parse_json(import, "--import");
        CAIRN_TRY(settings);
        options.lone_import = std::move(*settings);
    } else if (options.root.has_relative_path()) {
        const Result<Settings> settings = load_settings(options.root);
        CAIRN_TRY(settings);
        options.packages = settings->packages;
        CAIRN_TRY(assets.open(options));
        subject.id = assets.id_of(file.lexically_relative(options.root).generic_string());
    }
    if (subject.id.empty()) {
        options.root = file.parent_path();
        options.packages.clear();
        options.lone_file = file.filename().string();
        CAIRN_TRY(assets.open(options));
        subject.id = assets.id_of(options.lone_file);
    }
    if (found->extension == ".png" && (assets.has_settings(subject.id) || looks_like_elevation(file))) {
        subject.type = &Heightmap::asset_type();
    }
    return subject;
}

Value names_in(const auto& list) {
    return List(std::from_range, std::views::transform(list, [](const auto& item) { return Value(item.name); }));
}

Map facts_of(const LoadedModel& model) {
    const ModelData& data = *model.source;
    double vertices = 0;
    for (const LoadedModel::Piece& piece : model.pieces) {
        vertices += static_cast<double>(piece.mesh->vertices.size());
    }
    std::set<int> joints;
    for (const ModelData::Skin& skin : data.skins) {
        joints.insert_range(skin.joints);
    }
    List morphs;
    for (const ModelData::Group& group : data.groups) {
        morphs.append_range(group.morph_names);
    }
    Map seconds;
    for (const ModelData::Clip& clip : data.clips) {
        seconds.push_back({clip.name, std::round(clip.duration * 1e4) / 1e4});
    }
    return {
        {"triangles", static_cast<double>(count_triangles(model))},
        {"vertices", vertices},
        {"bounds", Map{{"min", model.min}, {"max", model.max}}},
        {"meshes", names_in(data.groups)},
        {"materials", names_in(data.materials)},
        {"images", names_in(data.pictures)},
        {"nodes", names_in(data.nodes)},
        {"joints", names_in(std::views::transform(joints, [&](int node) -> const auto& { return data.nodes[node]; }))},
        {"morphs", std::move(morphs)},
        {"clips", names_in(data.clips)},
        {"clip_seconds", std::move(seconds)},
        {"cameras", static_cast<int>(data.cameras.size())},
        {"lights", static_cast<int>(data.lights.size())},
    };
}

Map facts_of(const Image& image) {
    constexpr std::array formats{"rgba8", "rgba16f", "bc1", "bc2", "bc3", "bc4", "bc5", "bc6h", "bc6h_signed", "bc7"};
    return {{"width", image.width},
            {"height", image.height},
            {"format", formats[std::to_underlying(image.format)]},
            {"mipmaps", image.levels},
            {"faces", image.faces}};
}

Map facts_of(const Heightmap& map) {
    return {{"width", map.width},
            {"height", map.height},
            {"min_height", map.min_height},
            {"max_height", map.max_height},
            {"cell_size", encode(map.cell_size)},
            {"extent", encode(map.cell_size * Vec2(map.width - 1, map.height - 1))},
            {"voids", static_cast<double>(map.voids)},
            {"scale_guessed", map.scale_guessed}};
}

Map facts_of(const LoadedMaterial& loaded) {
    return encode_changes(loaded.material);
}

/// For a person: numbers to six digits, and no brackets.
std::string plain_text(const Value& value) {
    if (const auto* list = value.get_if<List>()) {
        return list->empty() ? "none" : join(std::views::transform(*list, plain_text));
    }
    if (const auto* map = value.get_if<Map>()) {
        const auto pair = [](const Entry& entry) {
            return fmt("{} {}", plain_text(entry.key), plain_text(entry.value));
        };
        return map->empty() ? "none" : join(std::views::transform(*map, pair));
    }
    if (const auto* vector = value.get_if<Vec3>()) {
        return fmt("({:.6g}, {:.6g}, {:.6g})", vector->x, vector->y, vector->z);
    }
    return value.get_if<std::string>() != nullptr ? value.as<std::string>() : to_json_line(value);
}

} // namespace

int view_file(const fs::path& file, const std::string& import, const std::string& clip, RunOptions options) {
    JobPool jobs(1);
    AssetLibrary assets;
    const Result<Subject> subject = open_file(file, import, assets, library_options(options, jobs));
    if (!subject) {
        log::error(describe(subject.error()));
        return 1;
    }
    if (std::error_code ignored; fs::equivalent(file, options.screenshot, ignored)) {
        log::error(fmt("{}: is the file to show, so it is not replaced by a screenshot", file.string()));
        return 1;
    }
    options.folder = subject->options.root;
    options.lone_file = subject->options.lone_file;
    options.lone_import = subject->options.lone_import;
    options.title = file.filename().string();
    options.start = [&](World& world) -> Status {
        // Here, so that an error is the file's own and names no line of the viewer.
        const Result<Asset<void>> asset = world.assets.load(*subject->type, subject->id);
        CAIRN_TRY(asset);
        const Asset<ModelData> model =
            subject->type == &LoadedModel::asset_type() ? *world.assets.model_data(subject->id) : nullptr;
        if (!clip.empty() && (!model || !std::ranges::contains(model->clips, clip, &ModelData::Clip::name))) {
            return fail("{} has no clip '{}'; its clips are: {}", options.title, clip,
                        model ? plain_text(names_in(model->clips)) : "none");
        }
        const auto run = [&](const std::string& name, List arguments) {
            return run_source(world, name, contents_of(viewer_scripts(), name), std::move(arguments));
        };
        CAIRN_TRY(run(subject->type == &Heightmap::asset_type() ? "landscape.lua" : "view.lua",
                      {std::string(subject->type->name), subject->id}));
        return model && !model->clips.empty() ? run("clips.lua", {clip}) : Status();
    };
    // Nothing else would end it.
    if (options.headless && !options.ticks) {
        options.ticks = 1;
    }
    return run_game(options);
}

Result<std::string> describe_file(const fs::path& file, const std::string& import, bool as_json,
                                  const RunOptions& options) {
    JobPool jobs;
    AssetLibrary assets;
    const Result<Subject> subject = open_file(file, import, assets, library_options(options, jobs));
    CAIRN_TRY(subject);
    const auto facts = [](const auto& asset) { return facts_of(*asset); };
    const Result<Map> found =
        subject->type == &LoadedModel::asset_type() ? assets.load<LoadedModel>(subject->id).transform(facts)
        : subject->type == &Image::asset_type()     ? assets.load<Image>(subject->id).transform(facts)
        : subject->type == &Heightmap::asset_type() ? assets.load<Heightmap>(subject->id).transform(facts)
                                                    : assets.load<LoadedMaterial>(subject->id).transform(facts);
    CAIRN_TRY(found);
    Map all{{"id", subject->id}, {"kind", std::string(subject->type->name)}};
    all.append_range(*found);
    if (as_json) {
        return to_json(all);
    }
    std::string text;
    for (const Entry& entry : all) {
        text += fmt("{:<14}{}\n", entry.key.as<std::string>(), plain_text(entry.value));
    }
    return text;
}

} // namespace cairn
