#include <cairn/visuals/debug_lines.hpp>

#include <cairn/schema/field.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cairn {
namespace {

/// Further lines are dropped, so that a forgotten call with a long duration cannot exhaust the memory.
constexpr std::size_t max_debug_lines = 1'000'000;

struct DebugLineList {
    std::vector<DebugLine> lines;
    /// The tick in which expired lines were last removed.
    std::int64_t pruned_tick = 0;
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
                field<&DebugStyle::color>("color", "The colour of the lines."),
                field<&DebugStyle::seconds>("seconds", "How long the shape stays after this tick.",
                                            {.unit = "s", .range = Range{0, 1e9}}),
                field<&DebugStyle::on_top>("on_top", "Whether it shows through what is in front of it."),
            },
        };
        return record;
    }
};

using OptionalDebugStyle = std::optional<DebugStyle>;

void line(const Self& self, const Vec3& from, const Vec3& to, const OptionalDebugStyle& given) {
    const DebugStyle style = given.value_or(DebugStyle());
    World& world = self.world;
    add_debug_line(world,
                   {from, to, style.color, style.on_top, world.tick + std::llround(style.seconds / world.tick_length)});
}

void arrow(const Self& self, const Vec3& from, const Vec3& to, const OptionalDebugStyle& style) {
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
         const OptionalDebugStyle& style) {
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

void sphere(const Self& self, const Vec3& centre, double radius, const OptionalDebugStyle& style) {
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
    // The tick's first run has added its lines.
    if (world.rerunning) {
        return;
    }
    DebugLineList& list = world.ensure_service<DebugLineList>();
    if (const std::int64_t before = std::exchange(list.pruned_tick, world.tick); before != world.tick) {
        // After time has gone back, every line is from ticks that have not happened.
        std::erase_if(list.lines,
                      [&](const DebugLine& old) { return old.last_tick < world.tick || before > world.tick; });
    }
    if (list.lines.size() < max_debug_lines) {
        list.lines.push_back(line);
        if (world.frame_undo) {
            world.frame_undo->emplace_back([&list] { list.lines.pop_back(); });
        }
    }
}

std::span<const DebugLine> debug_lines(const World& world) {
    const auto* list = world.service<DebugLineList>();
    return list != nullptr ? std::span(list->lines) : std::span<const DebugLine>();
}

std::vector<Function> debug_functions() {
    std::vector<Function> functions{
        function<line>("debug.line", {"from", "to", "style"}, Effect::poses,
                       "Shows a line in the world until the next tick; from `frame_update`, for that frame."),
        function<arrow>("debug.arrow", {"from", "to", "style"}, Effect::poses,
                        "Shows a line with an arrowhead at `to`."),
        function<box>("debug.box", {"center", "size", "rotation", "style"}, Effect::poses, "Shows a box's edges."),
        function<sphere>("debug.sphere", {"center", "radius", "style"}, Effect::poses,
                         "Shows a sphere as three circles."),
    };
    std::ranges::transform(functions, functions.begin(), allow_local);
    return functions;
}

} // namespace cairn
