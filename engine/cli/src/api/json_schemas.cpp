#include "json_schemas.hpp"

#include <cairn/api/api.hpp>
#include <cairn/assets/types/heightmap.hpp>
#include <cairn/schema/json.hpp>
#include <cairn/sim/settings.hpp>

#include <cmath>

namespace cairn {
namespace {

Map of_type(const char* name) {
    return {{"type", name}};
}

Map any_of(List choices) {
    return {{"anyOf", std::move(choices)}};
}

Map list_of(Map items, int min_items, int max_items) {
    return {{"type", "array"}, {"items", std::move(items)}, {"minItems", min_items}, {"maxItems", max_items}};
}

Map table_of(Value values) {
    return {{"type", "object"}, {"additionalProperties", std::move(values)}};
}

Map object_of(Map properties) {
    return {{"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
}

Map reference_to(const std::string& name) {
    return {{"$ref", "#/definitions/" + name}};
}

Map number_in(const Range& range, const char* name = "number") {
    Map schema = of_type(name);
    for (const auto& [key, limit] : {std::pair("minimum", range.min), {"maximum", range.max}}) {
        if (std::abs(limit) < 1e15) {
            schema.push_back({key, limit});
        }
    }
    return schema;
}

class JsonSchemaWriter {
public:
    std::string document(const std::string& title, Map properties, Map patterns = {}) {
        properties.push_back({"$schema", of_type("string")});
        properties.push_back({"version", number_in({1, 1}, "integer")});
        Map schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
        schema.append_range(object_of(std::move(properties)));
        if (!patterns.empty()) {
            schema.push_back({"patternProperties", std::move(patterns)});
        }
        Map all;
        for (auto& [name, definition] : definitions) {
            all.push_back({name, std::move(definition)});
        }
        schema.push_back({"definitions", std::move(all)});
        return to_json(schema);
    }

    Map properties_of(const Record& record) {
        Map properties;
        for (const Field& field : record.fields) {
            if (field.role != Role::derived && !field.name.starts_with('_')) {
                properties.push_back({field.name, field_schema(field)});
            }
        }
        return properties;
    }

    Map field_schema(const Field& field) {
        Map schema = schema_of(field.type);
        if (field.type.optional || field.type.kind == Kind::entity) {
            schema = any_of({schema, of_type("null")});
        }
        schema.push_back({"description", field.unit.empty() ? field.doc : fmt("{} In {}.", field.doc, field.unit)});
        const auto* number = field.initial.get_if<double>();
        if (number != nullptr ? std::isfinite(*number)
                              : field.initial.get_if<bool>() != nullptr || field.type.kind == Kind::choice) {
            schema.push_back({"default", field.initial});
        }
        return schema;
    }

    Map record(const Record& record) {
        // The name is registered before the fields are visited, since a record may contain itself.
        if (definitions.try_emplace(record.name).second) {
            Map schema = object_of(properties_of(record));
            schema.push_back({"description", record.doc});
            definitions[record.name] = std::move(schema);
        }
        return reference_to(record.name);
    }

    std::map<std::string, Map> definitions;

private:
    Map schema_of(const Type& type) {
        switch (type.kind) {
        case Kind::any:
            return {};
        case Kind::boolean:
            return of_type("boolean");
        case Kind::integer:
            return number_in(type.range, "integer");
        case Kind::number:
            return number_in(type.range);
        case Kind::string:
        case Kind::asset:
        case Kind::entity:
            return of_type("string");
        case Kind::choice:
            return {{"enum", List(std::from_range, type.choices)}};
        case Kind::pair:
            return list_of(number_in(type.range), 2, 2);
        case Kind::vec3:
            return list_of(number_in(type.range), 3, 3);
        case Kind::quat:
            return list_of(of_type("number"), 4, 4);
        case Kind::color:
            return any_of({Map{{"type", "string"}, {"format", "color-hex"}}, list_of(of_type("number"), 3, 4)});
        case Kind::list:
            return {{"type", "array"}, {"items", schema_of(*type.element)}};
        case Kind::map:
            return table_of(schema_of(*type.element));
        case Kind::record:
            return type.or_asset ? any_of({record(*type.record), of_type("string")}) : record(*type.record);
        }
        return {};
    }
};

std::string scene_schema(const World& world) {
    JsonSchemaWriter writer;
    const auto or_false = [](Map schema) { return any_of({std::move(schema), Map{{"const", false}}}); };
    Map keys;
    for (const Function& getter : entity_members()) {
        if (getter.form == Form::getter && getter.result && is_writable(getter, entity_members())) {
            keys.push_back(
                {getter.name, writer.field_schema({.name = getter.name, .doc = getter.doc, .type = *getter.result})});
        }
    }
    const auto add = [&](const char* name, Map schema, const char* doc) {
        schema.push_back({"description", doc});
        keys.push_back({name, std::move(schema)});
    };
    add("rotation_degrees", list_of(of_type("number"), 3, 3), "Pitch, yaw and roll, in place of `rotation`.");
    add("look_at", list_of(of_type("number"), 3, 3), "A point in the world to face, in place of `rotation`.");
    add("children", {{"type", "array"}, {"items", Map{{"$ref", "#"}}}}, "The entities under it.");
    add("prefab", of_type("string"), "The ID of a scene or a model to start from.");
    add("overrides", table_of(or_false({{"$ref", "#"}})), "Changes under the prefab's root, by paths of names.");
    for (const PartStore* store : *world.parts.ordered()) {
        keys.push_back({store->name(), or_false(writer.record(store->schema()))});
    }
    return writer.document("A Cairn scene", std::move(keys), {{"^[A-Z]", or_false(of_type("object"))}});
}

std::string assets_schema() {
    JsonSchemaWriter writer;
    Map sections{{"package", of_type("string")}};
    for (const AssetType* type : asset_types()) {
        Map pin{{"file", of_type("string")}, {"hash", of_type("string")}, {"backup_of", of_type("string")}};
        if (type->settings != nullptr) {
            pin.push_back({"import", writer.record(*type->settings)});
        }
        sections.push_back({type->section(), table_of(object_of(std::move(pin)))});
    }
    return writer.document("The assets of a Cairn package", std::move(sections));
}

} // namespace

const std::vector<std::string>& schema_names() {
    static const std::vector<std::string> names{"cairn", "assets", "scene", "material"};
    return names;
}

std::string json_schema(const World& world, const std::string& name) {
    JsonSchemaWriter writer;
    if (name == "cairn") {
        return writer.document("A Cairn game's settings", writer.properties_of(Settings::schema()));
    }
    if (name == "material") {
        return writer.document("A Cairn material", writer.properties_of(Material::schema()));
    }
    return name == "scene" ? scene_schema(world) : assets_schema();
}

} // namespace cairn
