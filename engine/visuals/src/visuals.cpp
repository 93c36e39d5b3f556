#include <cairn/visuals/visuals.hpp>

#include <cairn/visuals/camera.hpp>
#include <cairn/visuals/debug_lines.hpp>
#include <cairn/visuals/sprite.hpp>
#include <cairn/visuals/trail.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {

Status add_visuals(World& world) {
    constexpr PartTraits traits{.built_in = true, .cosmetic = true, .marks_changes = true};
    CAIRN_TRY(add_models(world));
    CAIRN_TRY(
        register_part<Camera>(world, {.built_in = true, .cosmetic = true, .real_time = true, .marks_changes = true}));
    CAIRN_TRY(register_part<Light>(world, traits));
    CAIRN_TRY(register_part<Environment>(world, traits));
    CAIRN_TRY(register_part<Decal>(world, traits));
    CAIRN_TRY(register_part<Outline>(world, traits));
    CAIRN_TRY(register_part<Sprite>(world, traits));
    // After the parts that move things in `late_update`.
    CAIRN_TRY(
        register_part<Trail>(world, {.order = 1'000'000, .built_in = true, .cosmetic = true, .marks_changes = true}));
    world.functions.append_range(camera_functions());
    world.functions.append_range(debug_functions());
    return {};
}

} // namespace cairn
