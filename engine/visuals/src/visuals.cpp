#include <cairn/visuals/visuals.hpp>

#include <cairn/schema/field.hpp>
#include <cairn/visuals/camera.hpp>
#include <cairn/visuals/debug_lines.hpp>
#include <cairn/visuals/model_changes.hpp>
#include <cairn/world/native_part.hpp>
#include <cairn/world/warnings.hpp>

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

template <class Item>
Status check_material_names(const LoadedModel* model, const std::map<std::string, Item>& materials) {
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

/// The library's revision that the Models' changed materials were made from.
struct ChangedMaterials {
    std::uint64_t revision = 0;
};

/// Makes `loaded.changed` anew, or leaves it as it is on an error.
Status apply_material_changes(AssetLibrary& assets, Model& model) {
    if (!model.loaded.model || (model.material_changes.fields.empty() && model.material_changes_by_name.empty())) {
        model.loaded.changed.clear();
        return {};
    }
    std::map<std::string, Asset<LoadedMaterial>> changed;
    for (const LoadedModel::Piece& piece : model.loaded.model->pieces) {
        Value changes = model.material_changes.fields;
        if (const auto named = model.material_changes_by_name.find(piece.material_name);
            named != model.material_changes_by_name.end()) {
            merge(changes, named->second.fields);
        }
        if (changes.as<Map>().empty() || changed.contains(piece.material_name)) {
            continue;
        }
        Result<Asset<LoadedMaterial>> material =
            with_changes(model.loaded.unchanged_material_of(piece)->material, std::move(changes))
                .and_then([&](const Material& whole) { return assets.material(whole); });
        CAIRN_TRY(material);
        changed.emplace(piece.material_name, std::move(*material));
    }
    model.loaded.changed = std::move(changed);
    return {};
}

Material material_changes_base(const Self& self) {
    const Model::Loaded& loaded = part_of<Model>(self).loaded;
    const bool has_pieces = loaded.model && !loaded.model->pieces.empty();
    return has_pieces ? loaded.unchanged_material_of(loaded.model->pieces.front())->material : Material();
}

/// Loads what one field names, without the changes.
Status load_field(World& world, Model& model, std::string_view field) {
    AssetLibrary& assets = world.assets;
    // Names are not checked in a save, where they may be those of an asset that the Model had before.
    const LoadedModel* named_in = world.loading ? nullptr : model.loaded.model.get();
    if (field == "asset") {
        Result<Asset<LoadedModel>> loaded =
            model.asset.text.empty() ? nullptr : assets.model(model.asset.text, IfMissing::placeholder);
        CAIRN_TRY(loaded);
        model.loaded.model = std::move(*loaded);
    } else if (field == "material") {
        Result<Asset<LoadedMaterial>> chosen = load_material(assets, model.material);
        CAIRN_TRY(chosen);
        model.loaded.material = std::move(*chosen);
    } else if (field == "materials") {
        CAIRN_TRY(check_material_names(named_in, model.materials));
        std::map<std::string, Asset<LoadedMaterial>> all;
        for (auto& [name, choice] : model.materials) {
            Result<Asset<LoadedMaterial>> chosen = load_material(assets, choice);
            if (!chosen) {
                return in_field(std::move(chosen.error()), name);
            }
            all.emplace(name, std::move(*chosen));
        }
        model.loaded.materials = std::move(all);
    } else if (field == "material_changes_by_name") {
        return check_material_names(named_in, model.material_changes_by_name);
    }
    return {};
}

} // namespace

Status refresh_changed_materials(World& world) {
    const std::uint64_t revision = world.assets.revision();
    if (std::exchange(world.service<ChangedMaterials>()->revision, revision) == revision) {
        return {};
    }
    store_of<Model>(world).each([&](Entity entity, Model& model) {
        if (model.loaded.changed.empty()) {
            return;
        }
        note_model_change(world, entity);
        if (Status applied = apply_material_changes(world.assets, model); !applied) {
            warn_once(world, summarize(blame(world, entity, "Model", std::move(applied.error())).error()));
        }
    });
    return {};
}

Status add_visuals(World& world) {
    world.add_service<ChangedMaterials>();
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
            field<&Model::material_changes>("material_changes",
                                            "Fields to change in each of its materials, for this Model alone. The "
                                            "others, such as its textures, stay.",
                                            {.is_late = true}),
            field<&Model::material_changes_by_name>("material_changes_by_name",
                                                    "The same for single ones, by their names in the model's file.",
                                                    {.is_late = true}),
        },
    };
    return record;
}

std::vector<Function> Model::methods() {
    return {getter<material_changes_base>(
        "material_changes_base",
        "Its first material with no changes. A tween of `material_changes` starts from this.")};
}

Status Model::init(const Self& self) {
    for (const std::string_view field : {"asset", "material", "materials", "material_changes_by_name"}) {
        if (Status found = load_field(self.world, *this, field); !found) {
            return in_field(std::move(found.error()), field);
        }
    }
    note_model_change(self.world, self.entity);
    Status applied = apply_material_changes(self.world.assets, *this);
    return applied ? applied : in_field(std::move(applied.error()), "material_changes");
}

void Model::shutdown(const Self& self) const {
    note_model_change(self.world, self.entity);
}

Status Model::changed(const Self& self, std::string_view field) {
    note_model_change(self.world, self.entity);
    if (field != "asset" && !field.starts_with("material")) {
        return {};
    }
    const Loaded before = loaded;
    Status accepted =
        load_field(self.world, *this, field).and_then([&] { return apply_material_changes(self.world.assets, *this); });
    if (!accepted) {
        loaded = before;
    }
    return accepted;
}

} // namespace cairn
