#include <cairn/visuals/trail.hpp>

#include <cairn/schema/field.hpp>

namespace cairn {
namespace {

/// In m/s. A faster move is taken for a teleport, which leaves no trail.
constexpr double max_trail_speed = 1500;

void mark_trail_changed(const Self& self) {
    NativeStore<Trail>& store = store_of<Trail>(self.world);
    store.mark_state_changed(store.slot_of(self.entity));
}

void clear_trail(const Self& self) {
    Trail& trail = part_of<Trail>(self);
    trail.points.clear();
    trail.times.clear();
    trail.sides.clear();
    trail.is_attached = false;
    mark_trail_changed(self);
}

int count_points(const Self& self) {
    return static_cast<int>(part_of<Trail>(self).point_count());
}

} // namespace

const Record& Trail::schema() {
    constexpr FieldOptions length{.unit = "m", .range = Range{0, 1e4}};
    constexpr FieldOptions state{.role = Role::state};
    static const Record record{
        "Trail",
        "A ribbon along the way that its entity has come.",
        {
            field<&Trail::emitting>("emitting", "While false it adds nothing, and what is there fades."),
            field<&Trail::lifetime>("lifetime", "How long each stretch lasts.",
                                    {.unit = "s", .range = Range{0.01, 1e4}}),
            field<&Trail::width>("width", "At the entity.", length),
            field<&Trail::end_width>("end_width", "At the end of its lifetime.", length),
            field<&Trail::color>("color", "At the entity."),
            field<&Trail::end_color>("end_color", "At the end of its lifetime."),
            field<&Trail::texture>("texture",
                                   "An image, whose left is at the entity. If empty, a band with soft edges."),
            field<&Trail::flat>("flat", "Whether it lies along the entity's X, as a tyre's mark or a sword's sweep "
                                        "does. Otherwise it faces the camera."),
            field<&Trail::lit>("lit", "Whether the light around it multiplies its colours."),
            field<&Trail::additive>("additive", "Whether it adds to what is behind it, as a glow does."),
            field<&Trail::spacing>("spacing", "The least distance between its points, of which it has at most 1,024.",
                                   length),
            field<&Trail::points>("_points", "", state),
            field<&Trail::times>("_times", "", state),
            field<&Trail::sides>("_sides", "", state),
            field<&Trail::is_attached>("_attached", "", state),
        },
    };
    return record;
}

std::vector<Function> Trail::methods() {
    return {function<clear_trail>("clear", {}, Effect::writes, "Removes what it has left, as after a teleport."),
            getter<count_points>("point_count", "How many points it has now.")};
}

void Trail::init(const Self& self) {
    // A clone has not come the way that its original has.
    if (!self.world.loading && point_count() > 0) {
        clear_trail(self);
    }
}

void Trail::late_update(const Self& self, double dt) {
    World& world = self.world;
    const double now = world.game_ticks * world.tick_length;
    const std::size_t count = point_count();
    if (count == 0 && !emitting) {
        return;
    }
    mark_trail_changed(self);
    points.resize(count);
    times.resize(count);
    const Vec3 position = world.transforms.world_position(self.entity);
    const Vec3 side = world.transforms.world_rotation(self.entity) * Vec3(1, 0, 0);
    sides.resize(flat ? count : 0, side);

    // The newest point that has expired stays, so that the ribbon can end part of the way to it.
    const auto is_gone = [&](std::size_t point) {
        const bool leads_on = point + 1 < count && !starts_piece(point + 1);
        const double time = leads_on ? time_of(point + 1) : time_of(point);
        return count - point >= max_points || now - time >= lifetime || time > now;
    };
    std::size_t gone = 0;
    while (gone < count && is_gone(gone)) {
        ++gone;
    }
    const auto drop_gone = [&](auto& list) { list.erase(list.begin(), list.begin() + std::min(gone, list.size())); };
    drop_gone(points);
    drop_gone(times);
    drop_gone(sides);

    const double moved = points.empty() ? 0 : glm::distance(points.back(), position);
    const bool continues = is_attached && !points.empty() && moved <= spacing + max_trail_speed * dt;
    // A blade that turns about its hilt moves its edge, and not its middle.
    const double swept = continues && flat ? glm::distance(sides.back(), side) * width / 2 : 0;
    if (continues ? !emitting || moved + swept >= spacing : emitting) {
        points.push_back(position);
        times.push_back(continues ? now : -now - 1);
        sides.resize(flat ? points.size() : 0, side);
    }
    is_attached = emitting;
}

} // namespace cairn
