#include "physics_world.hpp"
#include "trigger_system.hpp"

#include <cairn/schema/field.hpp>

namespace cairn {
namespace {

std::vector<Entity> inside(const Self& self) {
    return PhysicsWorld::of(self.world).triggers().inside(self.entity);
}

} // namespace

const Record& Trigger::schema() {
    static const Record record{
        "Trigger",
        "A volume that blocks nothing. It and the characters and moving bodies that cross it get `on_trigger_enter` "
        "and "
        "`on_trigger_exit`.",
        {
            field<&Trigger::shapes>("shapes", "As a Body's, but with no `mesh`. One box of side 1 if not given."),
            field<&Trigger::layer>("layer",
                                   "Its collision layer. It does not detect the layers that this layer ignores."),
        },
    };
    return record;
}

std::vector<Function> Trigger::methods() {
    return {getter<inside>("inside", "The entities that have entered and not left, oldest first.")};
}

Status Trigger::init(const Self& self) {
    return PhysicsWorld::of(self.world).triggers().build(self.entity);
}

Status Trigger::shutdown(const Self& self) {
    return is_rewinding(self) ? Status() : PhysicsWorld::of(self.world).triggers().remove(self.entity);
}

Status Trigger::changed(const Self& self, FieldId field) {
    return PhysicsWorld::of(self.world).triggers().build(self.entity, field);
}

Status Trigger::check_scale(const Self& self) {
    return PhysicsWorld::of(self.world).sync_if_started(store_of<Trigger>(self.world), self.entity);
}

} // namespace cairn
