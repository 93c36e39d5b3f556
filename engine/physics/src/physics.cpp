#include "joints.hpp"
#include "outlines.hpp"
#include "space.hpp"
#include "triggers.hpp"

#include <cairn/physics/character.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/visuals/camera.hpp>

namespace cairn {
namespace {

constexpr Range gravities{-1e4, 1e4};

using Options = std::optional<QueryOptions>;

Result<std::optional<RayHit>> cast_games_ray(const Self& self, const Vec3& origin, const Vec3& direction,
                                             Reach distance, Options options) {
    return raycast(self.world, origin, direction, distance.metres, std::move(options).value_or(QueryOptions()));
}

Result<std::optional<RayHit>> cast_games_shape(const Self& self, Shape shape, const Vec3& origin, const Vec3& direction,
                                               Reach distance, Options options) {
    return shapecast(self.world, std::move(shape), origin, direction, distance.metres,
                     std::move(options).value_or(QueryOptions()));
}

Result<std::vector<Entity>> overlap_games_shape(const Self& self, Shape shape, const Vec3& position, Options options) {
    return overlap(self.world, std::move(shape), position, std::move(options).value_or(QueryOptions()));
}

Result<std::optional<RayHit>> pick(const Self& self, const Vec3& pixel, Options options) {
    const Entity camera = current_camera(self.world);
    if (!camera) {
        return fail("there is no Camera to look through");
    }
    const std::span methods = store_of<Camera>(self.world).methods();
    Result<Value> ray = std::ranges::find(methods, "ray", &Function::name)->invoke({self.world, camera}, List{pixel});
    CAIRN_TRY(ray);
    return cast_games_ray(self, ray->find("origin")->as<Vec3>(), ray->find("direction")->as<Vec3>(),
                          {part_of<Camera>({self.world, camera}).far}, std::move(options));
}

bool shows_colliders(const Self& self) {
    return Space::of(self.world).shows_colliders;
}

void show_colliders(const Self& self, bool shown) {
    // At once, since the game may be halted between ticks.
    if (!std::exchange(Space::of(self.world).shows_colliders, shown) && shown) {
        outline_colliders(self.world);
    }
}

Vec3 gravity(const Self& self) {
    return Space::of(self.world).gravity();
}

Status set_gravity(const Self& self, const Vec3& gravity) {
    Value checked = gravity;
    CAIRN_TRY(conform({.kind = Kind::vec3, .range = gravities}, checked));
    Space::of(self.world).set_gravity(gravity);
    return {};
}

} // namespace

const Record& CollisionLayer::schema() {
    static const Record record{
        "CollisionLayer",
        "A kind of body, trigger or character.",
        {field<&CollisionLayer::ignore>("ignore", "The layers that it passes through, and that pass through it.")},
    };
    return record;
}

const Record& PhysicsSettings::schema() {
    static const Record record{
        "PhysicsSettings",
        "Gravity, layers, and the room that is set aside. Running out of room is an error.",
        {
            field<&PhysicsSettings::gravity>("gravity", "At the start.", {.unit = "m/s²", .range = gravities}),
            field<&PhysicsSettings::layers>("layers", "By name, up to 62 beside `default`."),
            field<&PhysicsSettings::max_bodies>("max_bodies", "At one time, with triggers and characters.",
                                                {.range = Range{1, 2e6}}),
            field<&PhysicsSettings::max_contacts>("max_contacts", "Pairs of touching solids in one tick.",
                                                  {.range = Range{16, 2e6}}),
        },
    };
    return record;
}

Status add_physics(World& world, const PhysicsSettings& settings, JobPool& jobs) {
    Result<NamedLayers> layers = NamedLayers::make(settings.layers);
    if (!layers) {
        return in_file(in_field(std::move(layers.error()), "physics.layers").error(), "cairn.json");
    }
    CAIRN_TRY(register_part<Body>(world, {.built_in = true}));
    CAIRN_TRY(register_part<Trigger>(world, {.built_in = true}));
    CAIRN_TRY(register_part<Joint>(world, {.built_in = true}));
    CAIRN_TRY(register_part<Character>(world, {.built_in = true}));
    world.add_service<Space>(world, settings, std::move(*layers), jobs);
    world.save_hooks.push_back({
        .name = "physics",
        .save = [](World& saved) { return Space::of(saved).save(); },
        .prepare = [](World& loaded, const SavedState& saved) { return Space::of(loaded).prepare(saved); },
        .restore = [](World& loaded, const SavedState& saved) { return Space::of(loaded).restore(saved); },
    });
    world.functions.append_range(std::array{
        function<cast_games_ray>("physics.raycast", {"origin", "direction", "distance", "options"}, Effect::reads,
                                 "The first surface that the ray enters, or nil."),
        function<cast_games_shape>("physics.shapecast", {"shape", "origin", "direction", "distance", "options"},
                                   Effect::reads, "The first surface that a moving shape meets, or nil."),
        function<overlap_games_shape>("physics.overlap", {"shape", "position", "options"}, Effect::reads,
                                      "The entities that a shape touches, oldest first."),
        function<pick>("physics.pick", {"pixel", "options"}, Effect::reads,
                       "The first surface at a place in the current camera's picture, or nil."),
        getter<shows_colliders>("debug.colliders",
                                "Whether colliders and joints within 100 m of the camera are outlined."),
        setter<show_colliders>("debug.colliders", Effect::poses),
        getter<gravity>("physics.gravity", "In m/s². Changing it wakes every body."),
        setter<set_gravity>("physics.gravity", Effect::writes),
    });
    return {};
}

Status sync_physics(World& world) {
    Space& space = Space::of(world);
    CAIRN_TRY(space.sync());
    if (space.engine() != nullptr) {
        space.engine()->settle();
    }
    if (space.shows_colliders) {
        outline_colliders(world);
    }
    return {};
}

Status step_physics(World& world) {
    return Space::of(world).step();
}

Status send_collisions(World& world) {
    Space& space = Space::of(world);
    CAIRN_TRY(space.touches().send_events());
    CAIRN_TRY(space.triggers().send_events());
    return space.joints().send_events();
}

} // namespace cairn
