#include <cairn/world/entity_members.hpp>

#include <cairn/schema/field.hpp>

#include <algorithm>

namespace cairn {
namespace {

/// Keeps the products of a few positions and scales finite. The script runtime's quick path stays inside it.
constexpr double largest_coordinate = 1e12;

Status check_size(const Vec3& vector) {
    static const Type bounded{.kind = Kind::vec3, .range = {-largest_coordinate, largest_coordinate}};
    Value value = vector;
    return conform(bounded, value);
}

std::string name(const Self& self) {
    return self.world.entities.name(self.entity);
}

void set_name(const Self& self, std::string name) {
    self.world.entities.set_name(self.entity, std::move(name));
}

double id(const Self& self) {
    return self.world.entities.id(self.entity);
}

bool local_only(const Self& self) {
    return self.entity.is_local();
}

bool alive(const Self& self) {
    return self.world.entities.alive(self.entity);
}

bool visible(const Self& self) {
    return self.world.hierarchy.visible(self.entity);
}

void set_visible(const Self& self, bool shown) {
    if (self.world.frame_undo) {
        self.world.frame_undo->emplace_back(
            [self, old = visible(self)] { self.world.hierarchy.set_visible(self.entity, old); });
    }
    self.world.hierarchy.set_visible(self.entity, shown);
}

Entity parent(const Self& self) {
    return self.world.hierarchy.parent(self.entity);
}

struct ParentOptions {
    bool keep_world = false;

    static const Record& schema() {
        static const Record record{
            "ParentOptions",
            "Options of `set_parent`.",
            {field<&ParentOptions::keep_world>("keep_world",
                                               "Change the local pose so that the entity stays in place.")},
        };
        return record;
    }
};

Status set_parent(const Self& self, Entity parent, std::optional<ParentOptions> options) {
    if (!alive(self) || (parent && !self.world.entities.alive(parent))) {
        // Local things end in their own time, which shared code cannot know when it runs again.
        if (self.entity.is_local() && self.world.access == Access::shared &&
            (self.world.rerunning || self.world.deferred != nullptr)) {
            const AccessScope scope(self.world, Access::local);
            destroy(self.world, self.entity);
            return {};
        }
        return fail("a destroyed entity can neither take a parent nor be one");
    }
    return self.world.transforms.set_parent(self.entity, parent, options && options->keep_world);
}

Status assign_parent(const Self& self, Entity parent) {
    return set_parent(self, parent, {});
}

std::vector<Entity> children(const Self& self) {
    std::vector<Entity> living = self.world.hierarchy.children(self.entity);
    std::erase_if(living, [&](Entity child) {
        return (alive(self) && !self.world.entities.alive(child)) || !can_read(self.world, child);
    });
    return living;
}

Entity find(const Self& self, const std::string& name) {
    Entity found;
    self.world.hierarchy.walk(self.entity, [&](Entity below) {
        if (!found && below != self.entity && self.world.entities.alive(below) && can_read(self.world, below) &&
            self.world.entities.name(below) == name) {
            found = below;
        }
        return !found;
    });
    return found;
}

Vec3 position(const Self& self) {
    return self.world.transforms.local(self.entity).position;
}

Status set_position(const Self& self, const Vec3& position) {
    CAIRN_TRY(check_size(position));
    self.world.transforms.edit(self.entity).position = position;
    return {};
}

Quat rotation(const Self& self) {
    return self.world.transforms.local(self.entity).rotation;
}

void set_rotation(const Self& self, const Quat& rotation) {
    self.world.transforms.edit(self.entity).rotation = rotation;
}

Vec3 scale(const Self& self) {
    return self.world.transforms.local(self.entity).scale;
}

Status set_scale(const Self& self, const Vec3& scale) {
    CAIRN_TRY(check_size(scale));
    const Vec3 old = std::exchange(self.world.transforms.edit(self.entity).scale, scale);
    for (const auto& store : self.world.parts.registered()) {
        if (Status accepted = store->has(self.entity) ? store->check_scale(store->slot_of(self.entity)) : Status();
            !accepted) {
            self.world.transforms.edit(self.entity).scale = old;
            return accepted;
        }
    }
    return {};
}

Vec3 world_position(const Self& self) {
    return self.world.transforms.world_position(self.entity);
}

Status set_world_position(const Self& self, const Vec3& position) {
    CAIRN_TRY(check_size(position));
    return self.world.transforms.set_world_position(self.entity, position);
}

Quat world_rotation(const Self& self) {
    return self.world.transforms.world_rotation(self.entity);
}

void set_world_rotation(const Self& self, const Quat& rotation) {
    self.world.transforms.set_world_rotation(self.entity, rotation);
}

template <int X, int Y, int Z>
Vec3 world_direction(const Self& self) {
    return world_rotation(self) * Vec3(X, Y, Z);
}

Vec3 to_world(const Self& self, const Vec3& point) {
    return transform_point(self.world.transforms.world(self.entity), point);
}

Result<Vec3> to_local(const Self& self, const Vec3& point) {
    const Affine& transform = self.world.transforms.world(self.entity);
    if (!std::isnormal(glm::determinant(Mat3(transform)))) {
        return fail("an entity whose scale is zero has no local space");
    }
    return glm::inverse(Mat3(transform)) * (point - transform[3]);
}

Status translate(const Self& self, const Vec3& offset) {
    return set_position(self, position(self) + offset);
}

Status rotate(const Self& self, const Vec3& axis, double angle) {
    if (!std::isnormal(glm::length(axis))) {
        return fail("the axis has no direction: {}", describe(axis));
    }
    set_rotation(self, glm::normalize(glm::angleAxis(angle, glm::normalize(axis)) * rotation(self)));
    return {};
}

Status look_at(const Self& self, const Vec3& point, std::optional<Vec3> up) {
    CAIRN_TRY(check_size(point));
    if (up && !std::isnormal(glm::length(*up))) {
        return fail("up has no direction: {}", describe(*up));
    }
    // If the point is at the entity's position, the rotation is unchanged.
    if (const Vec3 direction = point - world_position(self); std::isnormal(glm::length(direction))) {
        set_world_rotation(self, look_rotation(direction, up.value_or(Vec3(0, 1, 0))));
    }
    return {};
}

Status teleport(const Self& self, const Vec3& position, std::optional<Quat> rotation) {
    CAIRN_TRY(set_world_position(self, position));
    if (rotation) {
        set_world_rotation(self, *rotation);
    }
    self.world.transforms.mark_teleported(self.entity);
    return {};
}

std::vector<std::string> tags(const Self& self) {
    return self.world.entities.tags(self.entity);
}

template <bool Present>
void set_tag(const Self& self, const std::string& tag) {
    self.world.entities.set_tag(self.entity, tag, Present);
}

void set_tags(const Self& self, const std::vector<std::string>& wanted) {
    for (const std::string& tag : tags(self)) {
        set_tag<false>(self, tag);
    }
    for (const std::string& tag : wanted) {
        set_tag<true>(self, tag);
    }
}

bool has_tag(const Self& self, const std::string& tag) {
    return self.world.entities.has_tag(self.entity, tag);
}

} // namespace

const std::vector<Function>& entity_properties() {
    using enum Effect;
    static const std::vector<Function> properties{
        getter<name>("name", "The name that `cairn.find` searches for. It need not be unique."),
        setter<set_name>("name", writes),
        getter<id>("id",
                   "Counts up from 1 as entities are made, and is never used twice. Local ones count down from -1."),
        getter<local_only>("local_only",
                           "Whether it belongs to this machine, outside saves, snapshots and the state hash."),
        getter<alive>("alive", "False once it is destroyed. It is the only property that can be read after that tick."),
        getter<visible>("visible", "False hides it and all under it."),
        setter<set_visible>("visible", poses),
        getter<parent>("parent", "Assigning keeps the local pose; `set_parent` can keep the world pose."),
        setter<assign_parent>("parent", writes),
        getter<children>("children", "In the order that they were attached."),
        getter<position>("position", "Relative to the parent, in metres."),
        setter<set_position>("position", poses),
        getter<rotation>("rotation", "Relative to the parent."),
        setter<set_rotation>("rotation", poses),
        getter<scale>("scale", "Relative to the parent. Negative mirrors."),
        setter<set_scale>("scale", poses),
        getter<world_position>("world_position", "In world space."),
        setter<set_world_position>("world_position", poses),
        getter<world_rotation>("world_rotation", "In world space."),
        setter<set_world_rotation>("world_rotation", poses),
        getter<world_direction<0, 0, -1>>("forward", "Its -Z, in world space."),
        getter<world_direction<1, 0, 0>>("right", "Its +X, in world space."),
        getter<world_direction<0, 1, 0>>("up", "Its +Y, in world space."),
        getter<tags>("tags", "Its tags, sorted."),
        setter<set_tags>("tags", writes),
    };
    return properties;
}

std::vector<Function> entity_methods() {
    using enum Effect;
    return {
        function<translate>("translate", {"offset"}, poses, "Adds to `position`."),
        function<rotate>("rotate", {"axis", "angle"}, poses,
                         "Turns it by radians about an axis in its parent's space."),
        function<look_at>("look_at", {"point", "up"}, poses, "Turns `forward` to a point in the world."),
        function<teleport>("teleport", {"position", "rotation"}, writes,
                           "Puts it at a place in the world, with no frames drawn on the way there."),
        function<to_world>("to_world", {"point"}, reads, "A point of its own space, in world space."),
        function<to_local>("to_local", {"point"}, reads, "A point of the world, in its own space."),
        function<set_parent>("set_parent", {"parent", "options"}, writes, "Moves it under another entity, or none."),
        function<find>("find", {"name"}, reads, "The first entity of that name under it, or nil."),
        function<set_tag<true>>("add_tag", {"tag"}, writes, "Gives it a tag."),
        function<set_tag<false>>("remove_tag", {"tag"}, writes, "Takes a tag away."),
        function<has_tag>("has_tag", {"tag"}, reads, "Whether it has the tag."),
    };
}

Status set_entity_property(const Self& self, const Function& setter, Value value, const EntityLookup& lookup) {
    const std::span argument(&value, 1);
    CAIRN_TRY(conform_arguments(setter, argument, lookup));
    if (Result<Value> set = setter.invoke(self, argument); !set) {
        return at(value, in_field(std::move(set.error()), setter.name));
    }
    return {};
}

} // namespace cairn
