// What a game sees of particles.
#include "swarm.hpp"
#include <cairn/world/world.hpp>

#include <cairn/schema/field.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {
namespace {

constexpr int most_particles = 1'000'000;
constexpr double largest = 1e6;
constexpr FieldOptions length{.unit = "m", .range = Range{0, largest}};
constexpr FieldOptions number_options{.range = Range{0, most_particles}};
constexpr FieldOptions heading_options{.range = Range{-1e15, 1e15}};

struct EmitOptions {
    std::optional<Vec3> position;
    std::optional<Vec3> direction;

    static const Record& schema() {
        static const Record record{
            "EmitOptions",
            "For one burst, in world space.",
            {
                field<&EmitOptions::position>("position", "In place of the entity's.", {"m", heading_options.range}),
                field<&EmitOptions::direction>("direction", "In place of the emitter's.", heading_options),
            },
        };
        return record;
    }
};

Status emit(const Self& self, int count, std::optional<EmitOptions> options) {
    if (count < 0) {
        return fail("count: must be at least 0, got {}", count);
    }
    const EmitOptions given = options.value_or(EmitOptions());
    emit_at_once(part_of<Particles>(self), nozzle_of(self.world, self.entity), count, given.position, given.direction);
    wake_emitter(self);
    return {};
}

void clear(const Self& self) {
    part_of<Particles>(self).swarm.particles.clear();
}

int count(const Self& self) {
    return static_cast<int>(part_of<Particles>(self).swarm.particles.size());
}

Status check_key_count(std::size_t keys) {
    return keys <= Particles::most_keys ? Status()
                                        : fail("can have at most {} items, got {}", Particles::most_keys, keys);
}

Status check_keys(const Particles& part, FieldId field) {
    if (field.is<&Particles::color_over_life>()) {
        return check_key_count(part.color_over_life.size());
    }
    if (field.is<&Particles::size_over_life>()) {
        Value sizes = encode(part.size_over_life);
        const auto size = std::make_shared<Type>(Type{.kind = Kind::number, .range = *length.range});
        CAIRN_TRY(conform({.kind = Kind::list, .element = size}, sizes));
        return check_key_count(part.size_over_life.size());
    }
    return {};
}

} // namespace

const Record& EmitterShape::schema() {
    static const Record record{
        "EmitterShape",
        "Where particles are born, evenly. It is centred on the entity, and takes its scale.",
        {
            field<&EmitterShape::type>("type", "A `disc` lies across Y."),
            field<&EmitterShape::radius>("radius", "Of a `sphere` or a `disc`.", length),
            field<&EmitterShape::size>("size", "Of a `box`.", length),
            field<&EmitterShape::hollow>("hollow", "Only on its surface, or a disc's rim."),
        },
    };
    return record;
}

const Record& ParticleVariation::schema() {
    static const Record record{
        "ParticleVariation",
        "How much particles differ: 0.2 gives each from 80% to 120% of the emitter's value.",
        {
            field<&ParticleVariation::lifetime>("lifetime", "Of `lifetime`.", zero_to_one),
            field<&ParticleVariation::speed>("speed", "Of `speed`.", zero_to_one),
            field<&ParticleVariation::size>("size", "Of `size`.", zero_to_one),
            field<&ParticleVariation::brightness>("brightness", "Of `color`, without its alpha.", zero_to_one),
        },
    };
    return record;
}

const Record& Particles::schema() {
    constexpr FieldOptions cells{.range = Range{1, 64}};
    static const Record record{
        "Particles",
        "Many small pictures that face the camera, drawn in one call. They end with their entity.",
        {
            field<&Particles::emitting>("emitting", "Whether new ones are born. Turning it on starts afresh.",
                                        {.role = Role::state}),
            field<&Particles::rate>("rate", "How many are born in a second.", {.unit = "1/s", .range = Range{0, 1e7}}),
            field<&Particles::burst>("burst", "How many are born at once when it starts.", number_options),
            field<&Particles::duration>("duration", "If given, `emitting` turns false this long after that.",
                                        {.unit = "s", .range = Range{0, largest}}),
            field<&Particles::prewarm>("prewarm", "Whether it starts as if its rate had always held."),
            field<&Particles::limit>("limit", "None are born while there are this many.", number_options),
            field<&Particles::destroy_at_end>("destroy_at_end",
                                              "Whether the entity is destroyed once none are left or to come."),
            field<&Particles::shape>("shape", "Where they are born. Nil is the entity's origin."),
            field<&Particles::space>("space", "`world` leaves them behind, and `local` carries them along."),
            field<&Particles::lifetime>("lifetime", "How long each lasts.", {.unit = "s", .range = Range{1e-3, 3600}}),
            field<&Particles::direction>("direction", "Along the entity's axes. Zero is away from its origin.",
                                         heading_options),
            field<&Particles::spread_degrees>("spread_degrees", "How far from that they may head. 180 is anywhere.",
                                              {.range = Range{0, 180}}),
            field<&Particles::speed>("speed", "At birth.", {.unit = "m/s", .range = Range{-largest, largest}}),
            field<&Particles::inherit_velocity>(
                "inherit_velocity", "In `world` space: the share of the entity's velocity that the rate's get.",
                zero_to_one),
            field<&Particles::gravity>("gravity", "Their acceleration, in the world.",
                                       {.unit = "m/s²", .range = Range{-largest, largest}}),
            field<&Particles::drag>("drag", "Speed falls by `exp(-drag * seconds)`, towards `gravity / drag`.",
                                    {.unit = "1/s", .range = Range{0, 1e3}}),
            field<&Particles::variation>("variation", "How much they differ."),
            field<&Particles::size>("size", "The width and height of each.", length),
            field<&Particles::size_over_life>("size_over_life",
                                              "Multiplies it: up to 16 numbers, spaced evenly from birth to death."),
            field<&Particles::color>("color", "With alpha. Above 1 it glows."),
            field<&Particles::color_over_life>("color_over_life", "Multiplies it: up to 16 colours, spaced likewise."),
            field<&Particles::texture>("texture", "In sRGB, with alpha. Empty for a soft dot."),
            field<&Particles::columns>("columns", "If the texture is a sheet of frames, which a life plays once.",
                                       cells),
            field<&Particles::rows>("rows", "Likewise.", cells),
            field<&Particles::additive>("additive", "Whether they add light, as fire does, or cover what is behind."),
            field<&Particles::lit>("lit", "Whether the sun and the surroundings light them, as they do smoke."),
            field<&Particles::spin>("spin", "If above 0, each starts at any angle and turns up to this fast.",
                                    {.unit = "rad/s", .range = Range{0, 1e3}}),
            field<&Particles::stretch>("stretch", "If above 0, each is a streak as long as it moves in this time.",
                                       {.unit = "s", .range = Range{0, 100}}),
            field<&Particles::wander>("wander", "How far each sways from its path, as a snowflake does.", length),
        },
    };
    return record;
}

std::vector<Function> Particles::methods() {
    return {
        function<emit>("emit", {"count", "options"}, Effect::writes, "Adds so many now, `emitting` or not."),
        function<clear>("clear", {}, Effect::writes, "Removes all that there are."),
        getter<count>("count", "How many there are."),
    };
}

Status Particles::init(const Self& self) {
    static const std::array curves{FieldId::of<&Particles::color_over_life>(),
                                   FieldId::of<&Particles::size_over_life>()};
    for (const FieldId field : curves) {
        if (Status checked = check_keys(*this, field); !checked) {
            return in_field(std::move(checked.error()), field.name());
        }
    }
    was_emitting = emitting;
    swarm.space = space;
    swarm.random = {next_emitter_seed(self.world)};
    wake_emitter(self);
    return {};
}

void Particles::shutdown(const Self& self) {
    rest_emitter(self.world, *this);
}

Status Particles::changed(const Self& self, FieldId field) {
    CAIRN_TRY(check_keys(*this, field));
    if (std::exchange(was_emitting, emitting) != emitting) {
        swarm.elapsed = -1;
    }
    if (space != swarm.space) {
        change_space(swarm, space, nozzle_of(self.world, self.entity));
    }
    wake_emitter(self);
    return {};
}

} // namespace cairn
