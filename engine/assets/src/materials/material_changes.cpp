#include <cairn/assets/materials/material_changes.hpp>

namespace cairn {

Result<Material> with_changes(const Material& material, Value changes) {
    Value fields = encode_changes(material);
    for (const MapSlot& slot : map_slots) {
        if (const TextureMap& map = material.*slot.map; !map.image.text.empty()) {
            merge(fields, Map{{std::string(slot.field), encode_changes(map)}});
        }
    }
    merge(fields, std::move(changes));
    return decode<Material>(std::move(fields));
}

} // namespace cairn
