#include <cairn/assets/importers.hpp>

#include <cairn/schema/field.hpp>

namespace cairn {

namespace {

constexpr FieldOptions seconds{.unit = "s", .range = Range{0, 1e6}};

} // namespace

const Record& ClipEvent::schema() {
    static const Record record{
        "ClipEvent",
        "A moment in a clip at which the entity's parts get a message.",
        {field<&ClipEvent::time>("time", "From the clip's start.", seconds),
         field<&ClipEvent::name>("name", "What `on_animation_event` is given.")},
    };
    return record;
}

const Record& ClipSettings::schema() {
    static const Record record{
        "ClipSettings",
        "One of a model's clips, or a new one that is cut from it.",
        {
            field<&ClipSettings::from>("from", "The file's clip to cut it from, if not the one of the same name."),
            field<&ClipSettings::start>("start", "Where in that it starts.", seconds),
            field<&ClipSettings::end>("end", "Where it ends, if not with that.", seconds),
            field<&ClipSettings::events>("events", "In any order."),
        },
    };
    return record;
}

const Record& ModelSettings::schema() {
    static const Record record{
        "ModelSettings",
        "The `import` of a model in `assets.json`. It applies after the file's own units and axes are converted.",
        {
            field<&ModelSettings::scale>("scale", "0.01 mends a model that is a hundred times too large.",
                                         {.range = Range{1e-9, 1e9}}),
            field<&ModelSettings::up>("up", "Where its top points now. `+z` stands up one that lies on its back."),
            field<&ModelSettings::front>("front", "Where it faces once upright; it is turned to face -Z, an "
                                                  "entity's `forward`. glTF characters need `+z`."),
            field<&ModelSettings::lods>("lods", "Whether to make simpler meshes for the distance."),
            field<&ModelSettings::materials>("materials", "For a material's name in the file, the ID of one to use."),
            field<&ModelSettings::hide>("hide", "Nodes whose meshes are left out, such as spare weapons."),
            field<&ModelSettings::clips>("clips", "Events and cuts, by the clip's name."),
        },
    };
    return record;
}

} // namespace cairn
