#include "public_schema.hpp"

#include <cairn/api/api.hpp>

#include <ranges>

namespace cairn {
namespace {

struct RecordFinder {
    std::map<std::string, const Record*> found;

    void visit(const Type& type) {
        if (type.element) {
            visit(*type.element);
        }
        if (type.record != nullptr && found.emplace(type.record->name, type.record).second) {
            visit(*type.record);
        }
    }

    void visit(const Record& record) {
        for (const Field& field : record.fields) {
            visit(is_public(field) ? field.type : Type());
        }
    }

    void visit(std::span<const Function> functions) {
        for (const Function& function : functions) {
            for (const Parameter& parameter : function.parameters) {
                visit(parameter.type);
            }
            visit(function.result.value_or(Type()));
        }
    }
};

} // namespace

std::vector<Function> public_functions(const World& world) {
    std::vector functions = world.functions;
    std::erase_if(functions, [](const Function& function) { return function.name.starts_with("runtime."); });
    return functions;
}

std::vector<const Record*> records_in_use(const World& world, std::span<const Record* const> roots) {
    RecordFinder finder;
    for (const Record* root : roots) {
        finder.visit(Type{.kind = Kind::record, .record = root});
    }
    for (const auto& store : world.parts.registered()) {
        finder.visit(store->schema());
        finder.visit(store->methods());
    }
    finder.visit(public_functions(world));
    finder.visit(entity_members());
    return std::views::values(finder.found) | std::ranges::to<std::vector>();
}

std::string signature_of(const Function& function, bool mark_optional) {
    const auto name_of = [&](const Parameter& each) {
        return each.name + (mark_optional && each.type.optional ? "?" : "");
    };
    return fmt("{}({})", function.name, join(std::views::transform(function.parameters, name_of)));
}

} // namespace cairn
