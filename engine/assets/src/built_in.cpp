#include "built_in.hpp"

#include <cairn/assets/mesh_tools.hpp>

#include <ranges>

namespace cairn {
namespace {

const std::map<std::string, Mesh (*)()>& mesh_makers() {
    static const std::map<std::string, Mesh (*)()> makers{
        {"core:box", make_box},           {"core:capsule", make_capsule}, {"core:cone", make_cone},
        {"core:cylinder", make_cylinder}, {"core:plane", make_plane},     {"core:sphere", make_sphere},
    };
    return makers;
}

} // namespace

std::vector<std::string> built_in_ids(AssetKind kind) {
    if (kind != AssetKind::model) {
        return {};
    }
    return std::views::keys(mesh_makers()) | std::ranges::to<std::vector>();
}

std::optional<Mesh> make_built_in_mesh(const std::string& id) {
    const auto maker = mesh_makers().find(id);
    if (maker == mesh_makers().end()) {
        return std::nullopt;
    }
    Mesh mesh = maker->second();
    generate_tangents(mesh);
    return mesh;
}

Image placeholder_image() {
    constexpr int side = 64;
    constexpr int square = 16;
    Image image{side, side};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const std::uint8_t level = (x / square + y / square) % 2 == 0 ? 255 : 0;
            image.pixels.insert(image.pixels.end(), {level, 0, level, 255});
        }
    }
    return image;
}

LoadedMaterial placeholder_material() {
    static_assert(map_slots.front().map == &Material::texture);
    return {.material = {.shading = Shading::unlit, .double_sided = true},
            .maps = {std::make_shared<Image>(placeholder_image())}};
}

LoadedModel placeholder_model() {
    LoadedModel model{{{std::make_shared<Mesh>(make_box()), std::make_shared<LoadedMaterial>(placeholder_material())}}};
    compute_bounds(model);
    return model;
}

} // namespace cairn
