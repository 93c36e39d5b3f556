#include <cairn/schema/field.hpp>

namespace cairn {

Field detail::make_field(std::string_view name, std::string_view doc, const FieldOptions& options, Type type,
                         const void* default_object, Value (*get)(const void*), void (*set)(void*, const Value&)) {
    type.range = options.range.value_or(type.range);
    return {
        .name = std::string(name),
        .doc = std::string(doc),
        .unit = std::string(options.unit),
        .type = std::move(type),
        .role = options.role,
        .initial = get(default_object),
        .is_late = options.is_late,
        .get = get,
        .set = set,
    };
}

} // namespace cairn
