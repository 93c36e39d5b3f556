#include <cairn/visuals/visuals.hpp>

#include <cairn/schema/field.hpp>
#include <cairn/visuals/camera.hpp>
#include <cairn/visuals/debug_lines.hpp>
#include <cairn/visuals/model_changes.hpp>
#include <cairn/world/native_part.hpp>

#include <ranges>

namespace cairn {
namespace {

/// Null for nil.
Result<Asset<LoadedMaterial>> load_material(AssetLibrary& assets, MaterialChoice& choice) {
    if (!choice.in_place) {
        return choice.id.empty() ? nullptr : assets.material(choice.id, IfMissing::placeholder);
    }
    Result<Asset<LoadedMaterial>> loaded = assets.material(*choice.in_place);
    if (loaded) {
        // So that many equal ones take the room of one.
        choice.in_place = {*loaded, &(*loaded)->material};
    }
    return loaded;
}

Status check_material_names(const LoadedModel* model, const std::map<std::string, MaterialChoice>& materials) {
    // A placeholder has no source, and must not turn one error into two.
    if (materials.empty() || model == nullptr || !model->source) {
        return {};
    }
    const std::vector names(std::from_range,
                            std::views::transform(model->source->materials, &ModelData::NamedMaterial::name));
    for (const auto& [name, choice] : materials) {
        if (!std::ranges::contains(names, name)) {
            return fail("the model has no material '{}'{}", name, suggest(name, names));
        }
    }
    return {};
}

} // namespace

Status add_visuals(World& world) {
    constexpr PartTraits traits{.built_in = true, .cosmetic = true};
    CAIRN_TRY(register_part<Model>(world, traits));
    CAIRN_TRY(register_part<Camera>(world, traits));
    CAIRN_TRY(register_part<Light>(world, traits));
    CAIRN_TRY(register_part<Environment>(world, traits));
    CAIRN_TRY(register_part<Decal>(world, traits));
    world.functions.append_range(camera_functions());
    world.functions.append_range(debug_functions());
    return {};
}

const Record& Model::schema() {
    static const Record record{
        "Model",
        "A model drawn at the entity.",
        {
            field<&Model::asset>("asset", "A model file, a `#piece` of one, a made mesh, or `core:box`, `core:sphere`, "
                                          "`core:cylinder`, `core:cone` or `core:plane`, each 1 m across, or "
                                          "`core:capsule`, 2 m high. Empty draws nothing."),
            field<&Model::material>("material", "A table or an ID, in place of all of the model's own."),
            field<&Model::materials>("materials", "The same for single ones, by their names in the model's file."),
            field<&Model::tint>("tint", "Multiplies the colour of each material. Cheap to change on every tick."),
            field<&Model::cast_shadows>("cast_shadows", "Whether it blocks a light that has `shadows`."),
            field<&Model::receive_shadows>("receive_shadows", "Whether shadows fall on it."),
            field<&Model::receive_decals>("receive_decals", "Whether decals do."),
            field<&Model::cull_margin>("cull_margin", "How far a shader's `vertex` may move it out of its bounds.",
                                       {.unit = "m", .range = Range{0, 1e9}}),
        },
    };
    return record;
}

Status Model::init(const Self& self) {
    for (const std::string_view field : {"asset", "material", "materials"}) {
        if (Status found = changed(self, field); !found) {
            return in_field(std::move(found.error()), field);
        }
    }
    return {};
}

void Model::shutdown(const Self& self) const {
    note_model_change(self.world, self.entity);
}

Status Model::changed(const Self& self, std::string_view field) {
    note_model_change(self.world, self.entity);
    AssetLibrary& assets = self.world.assets;
    if (field == "asset") {
        Result<Asset<LoadedModel>> model =
            asset.text.empty() ? nullptr : assets.model(asset.text, IfMissing::placeholder);
        CAIRN_TRY(model);
        loaded.model = std::move(*model);
    } else if (field == "material") {
        Result<Asset<LoadedMaterial>> chosen = load_material(assets, material);
        CAIRN_TRY(chosen);
        loaded.material = std::move(*chosen);
    } else if (field == "materials") {
        CAIRN_TRY(check_material_names(loaded.model.get(), materials));
        std::map<std::string, Asset<LoadedMaterial>> all;
        for (auto& [name, choice] : materials) {
            Result<Asset<LoadedMaterial>> chosen = load_material(assets, choice);
            if (!chosen) {
                return in_field(std::move(chosen.error()), name);
            }
            all.emplace(name, std::move(*chosen));
        }
        loaded.materials = std::move(all);
    }
    return {};
}

} // namespace cairn
