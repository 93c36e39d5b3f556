#include <cairn/visuals/visuals.hpp>

#include <cairn/schema/field.hpp>
#include <cairn/visuals/camera.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {

Status add_visuals(World& world) {
    constexpr PartTraits traits{.built_in = true, .cosmetic = true};
    CAIRN_TRY(register_part<Model>(world, traits));
    CAIRN_TRY(register_part<Camera>(world, traits));
    CAIRN_TRY(register_part<Light>(world, traits));
    CAIRN_TRY(register_part<Environment>(world, traits));
    world.functions.append_range(camera_functions());
    return {};
}

const Record& Model::schema() {
    static const Record record{
        "Model",
        "A mesh drawn at the entity. Models that share a mesh, a texture and a shading are drawn in one call.",
        {
            field<&Model::asset>("asset", "`core:box`, `core:sphere`, `core:cylinder`, `core:cone` or `core:plane`, "
                                          "each 1 m across, or `core:capsule`, 2 m high. Empty draws nothing."),
            field<&Model::material>("material", "A table, or the ID of a `.material.json` file."),
            field<&Model::cast_shadows>("cast_shadows", "Whether it blocks a light that has `shadows`."),
        },
    };
    return record;
}

Status Model::init(const Self& self) {
    for (const std::string_view field : {"asset", "material"}) {
        if (Status found = changed(self, field); !found) {
            return in_field(std::move(found.error()), field);
        }
    }
    return {};
}

Status Model::changed(const Self& self, std::string_view field) {
    AssetLibrary& assets = self.world.assets;
    if (field == "asset") {
        Result<Asset<Mesh>> mesh = asset.text.empty() ? nullptr : assets.mesh(asset.text);
        CAIRN_TRY(mesh);
        loaded.mesh = std::move(*mesh);
    } else if (field == "material") {
        Result<Asset<Material>> shared = material.id.empty() ? nullptr : assets.material(material.id);
        CAIRN_TRY(shared);
        const Material& surface = *shared ? **shared : material.in_place;
        Result<Asset<Image>> texture = surface.texture.text.empty() ? nullptr : assets.image(surface.texture.text);
        if (!texture) {
            return in_field(std::move(texture.error()), "texture");
        }
        loaded.material = surface;
        loaded.texture = std::move(*texture);
    }
    return {};
}

const Record& Light::schema() {
    static const Record record{
        "Light",
        "A light, along the entity's -Z. Hiding the entity turns it off.",
        {
            field<&Light::type>("type", "Like the sun, a bulb or a torch."),
            field<&Light::color>("color", "Multiplies the intensity."),
            field<&Light::intensity>("intensity",
                                     "1 shows a facing white matte surface as linear 1: anywhere for "
                                     "`directional`, and at 1 m for the others, which fade by the square.",
                                     {.range = Range{0, 1e9}}),
            field<&Light::range>("range", "For `point` and `spot`: where the light has faded to nothing.",
                                 {.unit = "m", .range = Range{1e-3, 1e7}}),
            field<&Light::angle_degrees>("angle_degrees", "For `spot`: from the beam's axis to its edge.",
                                         {.range = Range{0.1, 90}}),
            field<&Light::softness>("softness", "For `spot`: the share of that angle over which the edge fades.",
                                    {.range = Range{0, 1}}),
            field<&Light::shadows>("shadows", "Whether it casts shadows. So far only one directional light does."),
            field<&Light::shadow_distance>("shadow_distance", "How far from the camera its shadows reach.",
                                           {.unit = "m", .range = Range{0.1, 1e6}}),
        },
    };
    return record;
}

const Record& Environment::schema() {
    static const Record record{
        "Environment",
        "What surrounds the scene. The newest one that is not hidden counts.",
        {
            field<&Environment::ambient>("ambient", "Light from every direction: 1 shows a white matte surface as 1."),
            field<&Environment::background>("background", "Shown as it is where nothing is drawn."),
        },
    };
    return record;
}

} // namespace cairn
