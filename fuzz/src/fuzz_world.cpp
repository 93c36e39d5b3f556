#include "fuzz_world.hpp"

#include <cairn/animation/animation.hpp>
#include <cairn/api/by_name.hpp>
#include <cairn/assets/types/font.hpp>
#include <cairn/assets/types/heightmap.hpp>
#include <cairn/assets/types/map.hpp>
#include <cairn/assets/types/scene.hpp>
#include <cairn/assets/types/sound.hpp>
#include <cairn/import/model.hpp>
#include <cairn/scene/spawn.hpp>
#include <cairn/schema/json.hpp>
#include <cairn/script/script.hpp>
#include <cairn/sim/sim.hpp>
#include <cairn/world/frame.hpp>
#include <cairn/world/queries.hpp>

#include <ranges>

namespace cairn::fuzz {

LibraryOptions sample_assets() {
    return {.root = in_checkout("apps/tests/formats/content"),
            .packages = {"extra"},
            .manifest_update = ManifestUpdate::none};
}

Settings small_settings(Settings settings) {
    settings.input.actions.try_emplace("jump", std::vector<std::string>{"space"});
    settings.physics.max_bodies = std::min(settings.physics.max_bodies, 256);
    settings.physics.max_contacts = std::min(settings.physics.max_contacts, 256);
    return settings;
}

Status FuzzWorld::open(LibraryOptions options, const Settings& settings) {
    options.importers = all_importers();
    CAIRN_TRY(assets.open(std::move(options)));
    return set_up_world(world, settings, jobs, 0);
}

Status FuzzWorld::add_lua() {
    static const std::string source = files_in("fuzz/lua").at("log.lua");
    CAIRN_TRY(add_script(world, {}));
    return run_source(world, "log.lua", source, {});
}

Result<Entity> FuzzWorld::spawn(std::string_view json) {
    return parse_document(json, "input.scene.json", 1).and_then([&](Value&& description) {
        return cairn::spawn(world, std::move(description));
    });
}

void FuzzWorld::start_activity() {
    const auto call_each = [&](const std::string& part, const std::string& method, const Vec3& offset,
                               const List& more) {
        for (const Entity entity : owners_of(*must(world.parts.find(part)))) {
            List arguments{world.transforms.world_position(entity) + offset};
            arguments.append_range(more);
            std::ignore = call(world, entity, part + "." + method, std::move(arguments));
        }
    };
    call_each("Agent", "go_to", {4, 0, 2}, {});
    call_each("Terrain", "raise", {0, 0, 0}, {2, 1});
}

Status FuzzWorld::play(int ticks) {
    for (int step = 0; step < ticks; ++step) {
        CAIRN_TRY(tick(world, {}));
    }
    CAIRN_TRY(state_hash(world));
    const Frame frame(world, {});
    interpolate_animation(world, 0.5);
    return run_phase(world, Phase::frame_update, 0.01);
}

Status FuzzWorld::use_assets() {
    Status first;
    for (const AssetType* type : asset_types()) {
        for (const std::string& id : assets.ids(*type)) {
            const Status used = id.starts_with("core:") ? Status() : use(*type, id);
            first = first ? used : first;
        }
    }
    start_activity();
    const Status played = play(2);
    return first ? played : first;
}

Status FuzzWorld::use(const AssetType& type, const std::string& id) {
    const auto make = [&](Map description) {
        return cairn::spawn(world, std::move(description)).transform([](Entity) {});
    };
    if (&type == &Image::asset_type()) {
        CAIRN_TRY(make({{"Image", Map{{"asset", id}}}}));
        return call(world, {}, "texture.info", {id}).transform([](const Value&) {});
    }
    if (&type == &LoadedMaterial::asset_type()) {
        return make({{"Model", Map{{"material", id}}}});
    }
    if (&type == &LoadedModel::asset_type()) {
        return use_model(id);
    }
    if (&type == &SceneAsset::asset_type()) {
        return make({{"prefab", id}});
    }
    if (&type == &Heightmap::asset_type()) {
        const Result<Asset<Heightmap>> map = assets.load<Heightmap>(id);
        CAIRN_TRY(map);
        CAIRN_TRY(make({{"Terrain", Map{{"heightmap", id}}}}));
        return make({{"position", Vec3(0, (*map)->at((*map)->width / 2, (*map)->height / 2), 0)}, {"Body", Map()}});
    }
    if (&type == &MapFile::asset_type()) {
        CAIRN_TRY(make({{"NavGrid", Map{{"map", id}}}}));
        return make({{"Agent", Map()}});
    }
    if (&type == &SoundFile::asset_type()) {
        return make({{"Sound", Map{{"asset", id}}}});
    }
    if (&type == &FontFile::asset_type()) {
        return make({{"Text", Map{{"font", id}, {"text", "Words"}}}});
    }
    return assets.load(type, id).transform([](const auto&) {});
}

Status FuzzWorld::use_model(const std::string& id) {
    const Result<Asset<ModelData>> model = assets.model_data(id);
    CAIRN_TRY(model);
    // A valid model may still have no triangles to collide with, or refer to a missing image.
    const auto try_with = [&](Map description) { std::ignore = cairn::spawn(world, std::move(description)); };
    try_with({{"prefab", id}});
    for (const char* type : {"mesh", "hull"}) {
        try_with({{"Body", Map{{"motion", "static"}, {"shapes", List{Map{{"type", type}, {"model", id}}}}}}});
    }
    for (const ModelData::Clip& clip : (*model)->clips | std::views::take(3)) {
        try_with({{"Model", Map{{"asset", id}}}, {"Animator", Map{{"clip", clip.name}, {"speed", 20}}}});
    }
    std::ignore = call(world, {}, "mesh.get", {id});
    return {};
}

} // namespace cairn::fuzz
