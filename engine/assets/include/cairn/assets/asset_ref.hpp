#pragma once

#include <cairn/assets/asset.hpp>
#include <cairn/schema/codec.hpp>

namespace cairn {

class AssetType;

namespace detail {

/// Null for an empty ID.
Result<Asset<void>> load_reference(AssetLibrary& library, const AssetType& type, const std::string& id,
                                   IfMissing missing);

} // namespace detail

/// A field that names an asset of type `T` and holds it loaded. Scripts, scenes and saves see only the ID.
///
/// In a part's field, however deep in lists and structs, the engine loads it before `init` and whenever the field is
/// set. Anywhere else, call `load`.
template <class T, IfMissing Missing = IfMissing::fail>
struct AssetRef {
    /// Empty for none.
    std::string id;
    /// Null if `id` is empty, and until it is loaded.
    Asset<T> handle;

    explicit operator bool() const { return handle != nullptr; }
    const T* get() const { return handle.get(); }
    const T* operator->() const { return handle.get(); }
    const T& operator*() const { return *handle; }

    /// After an error the handle is as it was.
    Status load(AssetLibrary& library) {
        Result<Asset<void>> loaded = detail::load_reference(library, T::asset_type(), id, Missing);
        CAIRN_TRY(loaded);
        handle = std::static_pointer_cast<const T>(std::move(*loaded));
        return {};
    }
};

/// For an asset that is only drawn, so that a placeholder may stand in for it in a window.
template <class T>
using DrawnAssetRef = AssetRef<T, IfMissing::placeholder>;

template <class T, IfMissing Missing>
struct Codec<AssetRef<T, Missing>> {
    using Ref = AssetRef<T, Missing>;

    static Type type() { return {.kind = Kind::asset, .is_reference = true}; }
    static Value encode(const Ref& ref) { return ref.id; }
    static Ref decode(const Value& value) { return {value.as<std::string>()}; }
    static Status load_assets(Ref& ref, AssetLibrary& library) { return ref.load(library); }
};

} // namespace cairn
