#include <cairn/api/api.hpp>

#include <cairn/scene/spawn.hpp>
#include <cairn/world/entity_members.hpp>

namespace cairn {
namespace {

Status add_named_part(const Self& self, const std::string& name, Value fields) {
    const Result<PartStore*> store = self.world.parts.find(name);
    if (self.entity.is_local() && self.world.rerunning && store && (*store)->has(self.entity)) {
        // The tick's first run has added it.
        return {};
    }
    return add_part(self.world, self.entity, name, std::move(fields));
}

Status remove_named_part(const Self& self, const std::string& name) {
    Result<PartStore*> store = self.world.parts.find(name);
    CAIRN_TRY(store);
    return remove_part(self.world, self.entity, **store);
}

Result<Entity> clone_self(const Self& self) {
    return clone(self.world, self.entity);
}

void destroy_self(const Self& self) {
    destroy(self.world, self.entity);
}

std::vector<Function> lifetime_methods() {
    using enum Effect;
    return {
        function<add_named_part>("add_part", {"name", "fields"}, runs_parts, "Adds a part and runs its `init`."),
        function<remove_named_part>("remove_part", {"name"}, runs_parts,
                                    "Runs a part's `shutdown` and removes it at once."),
        function<clone_self>(
            "clone", {}, runs_parts,
            "A copy of it and its children, under the same parent. References among them lead to the copies."),
        function<destroy_self>(
            "destroy", {}, writes,
            "It and its children stop running now, and are shut down and removed at the end of the tick."),
    };
}

} // namespace

const std::vector<Function>& entity_members() {
    static const std::vector<Function> members = [] {
        std::vector<Function> all = entity_properties();
        all.append_range(entity_methods());
        all.append_range(lifetime_methods());
        return all;
    }();
    return members;
}

} // namespace cairn
