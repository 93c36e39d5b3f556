#include <cairn/visuals/debug_lines.hpp>

#include <cairn/schema/field.hpp>

#include <cmath>
#include <numbers>

namespace cairn {
namespace {

/// More are dropped, so that a forgotten call with a long life cannot fill the memory.
constexpr std::size_t most_lines = 1'000'000;

struct Sketch {
    std::vector<DebugLine> lines;
    /// When the dead ones were last removed.
    std::int64_t swept_tick = 0;
};

struct DebugStyle {
    Color color{1, 1, 0};
    double seconds = 0;
    bool on_top = false;

    static const Record& schema() {
        static const Record record{
            "DebugStyle",
            "How a debug shape is drawn.",
            {
                field<&DebugStyle::color>("color", "Of its lines."),
                field<&DebugStyle::seconds>("seconds", "How long it stays after this tick.",
                                            {.unit = "s", .range = Range{0, 1e9}}),
                field<&DebugStyle::on_top>("on_top", "Whether it shows through what is in front of it."),
            },
        };
        return record;
    }
};

using Style = std::optional<DebugStyle>;

void line(const Self& self, const Vec3& from, const Vec3& to, const Style& given) {
    const DebugStyle style = given.value_or(DebugStyle());
    World& world = self.world;
    add_debug_line(world,
                   {from, to, style.color, style.on_top, world.tick + std::llround(style.seconds / world.tick_length)});
}

void arrow(const Self& self, const Vec3& from, const Vec3& to, const Style& style) {
    line(self, from, to, style);
    const double length = glm::distance(from, to);
    if (!std::isnormal(length)) {
        return;
    }
    const Quat aim = look_rotation(to - from);
    for (const Vec3 barb : {Vec3(1, 0, 3), Vec3(-1, 0, 3), Vec3(0, 1, 3), Vec3(0, -1, 3)}) {
        line(self, to, to + aim * barb * (length / 20), style);
    }
}

void box(const Self& self, const Vec3& centre, const Vec3& size, const std::optional<Quat>& rotation,
         const Style& style) {
    const auto corner = [&](int bits) {
        const Vec3 unit(bits & 1, (bits >> 1) & 1, bits >> 2);
        return centre + rotation.value_or(no_rotation) * ((unit - 0.5) * size);
    };
    for (int bits = 0; bits < 8; ++bits) {
        for (const int axis : {1, 2, 4}) {
            if ((bits & axis) == 0) {
                line(self, corner(bits), corner(bits | axis), style);
            }
        }
    }
}

void sphere(const Self& self, const Vec3& centre, double radius, const Style& style) {
    constexpr int segments = 32;
    for (int axis = 0; axis < 3; ++axis) {
        const auto point = [&](int segment) {
            const double angle = 2 * std::numbers::pi * segment / segments;
            Vec3 place = centre;
            place[axis] += radius * std::cos(angle);
            place[(axis + 1) % 3] += radius * std::sin(angle);
            return place;
        };
        for (int segment = 0; segment < segments; ++segment) {
            line(self, point(segment), point(segment + 1), style);
        }
    }
}

} // namespace

void add_debug_line(World& world, const DebugLine& line) {
    auto* found = world.service<Sketch>();
    Sketch& sketch = found != nullptr ? *found : world.add_service<Sketch>();
    if (std::exchange(sketch.swept_tick, world.tick) != world.tick) {
        std::erase_if(sketch.lines, [&](const DebugLine& old) { return old.last_tick < world.tick; });
    }
    if (sketch.lines.size() < most_lines) {
        sketch.lines.push_back(line);
        if (world.frame_undo) {
            world.frame_undo->emplace_back([&sketch] { sketch.lines.pop_back(); });
        }
    }
}

std::span<const DebugLine> debug_lines(const World& world) {
    const auto* sketch = world.service<Sketch>();
    return sketch != nullptr ? std::span(sketch->lines) : std::span<const DebugLine>();
}

std::vector<Function> debug_functions() {
    return {
        function<line>("debug.line", {"from", "to", "style"}, Effect::poses,
                       "Shows a line in the world until the next tick; from `frame_update`, for that frame."),
        function<arrow>("debug.arrow", {"from", "to", "style"}, Effect::poses, "The same, with a head at `to`."),
        function<box>("debug.box", {"center", "size", "rotation", "style"}, Effect::poses, "Shows a box's edges."),
        function<sphere>("debug.sphere", {"center", "radius", "style"}, Effect::poses, "Shows three circles."),
    };
}

} // namespace cairn
