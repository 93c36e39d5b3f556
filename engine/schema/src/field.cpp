#include <cairn/schema/field.hpp>

#include <algorithm>

namespace cairn {
namespace {

bool holds_references(const Type& type) {
    const auto loads = [](const Field& field) { return field.load_assets != nullptr; };
    return type.is_reference || (type.element && holds_references(*type.element)) ||
           (type.record != nullptr && std::ranges::any_of(type.record->fields, loads));
}

/// The range of a list or a map holds for its items.
Type with_range(Type type, const Range& range) {
    type.range = range;
    if (type.element) {
        type.element = std::make_shared<Type>(with_range(*type.element, range));
    }
    return type;
}

} // namespace

Field detail::make_field(std::string_view name, std::string_view doc, const FieldOptions& options, Type type,
                         const void* default_object, const FieldAccessors& accessors) {
    if (options.range) {
        type = with_range(std::move(type), *options.range);
    }
    const bool loads = holds_references(type);
    return {
        .name = std::string(name),
        .doc = std::string(doc),
        .unit = std::string(options.unit),
        .renamed_from = std::string(options.renamed_from),
        .type = std::move(type),
        .role = options.role,
        .initial = accessors.get(default_object),
        .added_after_release = options.added_after_release,
        .resets = std::string(options.resets),
        .is_patched_after_load = options.is_patched_after_load,
        .get = accessors.get,
        .set = accessors.set,
        .write = accessors.write,
        .read = accessors.read,
        .member = accessors.member,
        .load_assets = loads ? accessors.load_assets : nullptr,
        .make_undo = loads ? accessors.make_undo : nullptr,
    };
}

FieldId FieldId::find(const Record& record, const void* member) {
    return FieldId(record.fields.at(std::ranges::find(record.fields, member, &Field::member) - record.fields.begin()));
}

} // namespace cairn
