#include <cairn/assets/importers.hpp>

#include <cairn/schema/field.hpp>

namespace cairn {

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
        },
    };
    return record;
}

} // namespace cairn
