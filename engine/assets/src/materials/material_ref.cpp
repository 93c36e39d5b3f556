#include <cairn/assets/library.hpp>

namespace cairn {

Type Codec<MaterialRef>::type() {
    return {
        .kind = Kind::record, .optional = true, .record = &Material::schema(), .or_asset = true, .is_reference = true};
}

Value Codec<MaterialRef>::encode(const MaterialRef& ref) {
    if (ref.in_place) {
        return cairn::encode(*ref.in_place);
    }
    return ref.id.empty() ? Value() : Value(ref.id);
}

MaterialRef Codec<MaterialRef>::decode(const Value& value) {
    if (const auto* id = value.get_if<std::string>()) {
        return {.id = *id};
    }
    return {.in_place = value.is_nil() ? nullptr : std::make_shared<Material>(Codec<Material>::decode(value))};
}

Status Codec<MaterialRef>::load_assets(MaterialRef& ref, AssetLibrary& library) {
    if (!ref.in_place && ref.id.empty()) {
        return {};
    }
    Result<Asset<LoadedMaterial>> loaded = ref.in_place ? library.inline_material(*ref.in_place)
                                                        : library.load<LoadedMaterial>(ref.id, IfMissing::placeholder);
    CAIRN_TRY(loaded);
    ref.handle = std::move(*loaded);
    if (ref.in_place) {
        // So that many equal ones take the room of one.
        ref.in_place = {ref.handle, &ref.handle->material};
    }
    return {};
}

} // namespace cairn
