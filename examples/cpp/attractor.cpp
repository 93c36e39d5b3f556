// A part in C++. Lua, scenes, saves, the inspector and the editor's completion all learn of it from its schema.
#include <cairn/game.hpp>

#include <cmath>

using namespace cairn;

namespace {

struct Attractor {
    double strength = 100;
    std::vector<Entity> satellites;

    static const Record& schema() {
        static const Record record{
            "Attractor",
            "Pulls bodies towards its entity, by the inverse square of their distance.",
            {
                field<&Attractor::strength>("strength", "The acceleration at 1 m.",
                                            {.unit = "m³/s²", .range = Range{0, 1e9}}),
                field<&Attractor::satellites>("satellites", "The entities with a Body that it pulls."),
            },
        };
        return record;
    }

    static double circling_speed(const Self& self, double distance) {
        return std::sqrt(part_of<Attractor>(self).strength / std::max(distance, 1e-3));
    }

    static std::vector<Function> methods() {
        return {function<circling_speed>("circling_speed", {"distance"}, Effect::reads,
                                         "The speed of a round orbit, in m/s.")};
    }

    Status update(const Self& self, double dt) {
        World& world = self.world;
        std::erase_if(satellites, [&](Entity satellite) { return !world.entities.alive(satellite); });
        const Vec3 centre = world.transforms.world_position(self.entity);
        for (const Entity satellite : satellites) {
            const Vec3 way = centre - world.transforms.world_position(satellite);
            const double distance = std::max(glm::length(way), 0.1);
            const Result<Value> mass = get(world, satellite, "Body.mass");
            CAIRN_TRY(mass);
            const Vec3 impulse = way * (mass->as<double>() * strength * dt / (distance * distance * distance));
            CAIRN_TRY(call(world, satellite, "Body.apply_impulse", {impulse}));
        }
        return {};
    }
};

} // namespace

Status set_up_game(World& world) {
    return register_part<Attractor>(world);
}
