#include <cairn/assets/made.hpp>

#include "loader.hpp"

#include <cairn/schema/archive.hpp>

namespace cairn {
namespace {

std::string made_asset_bytes(AssetLoader& loader, const AssetType& type, void* asset) {
    Archive archive;
    // Only reading can fail.
    std::ignore = type.serialize(archive, loader, asset);
    return archive.take_bytes();
}

/// By ID: whether the game still retains it, and its bytes.
Map save_made(AssetLoader& loader, const AssetType& type) {
    Map saved;
    for (const std::string& id : loader.cache(type).ids()) {
        const std::shared_ptr<void> asset = loader.cache(type).find(id)->asset.lock();
        if (id.starts_with("made:") && !type.too_large_to_save(asset.get())) {
            saved.push_back({id, List{loader.retained.contains(id), made_asset_bytes(loader, type, asset.get())}});
        }
    }
    return saved;
}

Result<Asset<void>> restore_one(AssetLoader& loader, const AssetType& type, const std::string& id,
                                const std::string& bytes) {
    const auto* slot = loader.cache(type).find(id);
    std::shared_ptr<void> present = slot != nullptr ? slot->asset.lock() : nullptr;
    if (present && made_asset_bytes(loader, type, present.get()) == bytes) {
        return present;
    }
    std::shared_ptr<void> asset = type.make_empty();
    Archive archive(bytes);
    CAIRN_TRY(type.serialize(archive, loader, asset.get()));
    if (!archive.ok()) {
        return fail("is damaged");
    }
    if (!present) {
        return loader.cache(type).put(id, std::move(asset));
    }
    type.overwrite(present.get(), asset.get());
    ++loader.revision;
    return present;
}

Status restore_made(AssetLibrary& library, const AssetType& type, const Value* saved, std::vector<Asset<void>>& held) {
    const Map* entries = saved != nullptr ? saved->get_if<Map>() : nullptr;
    for (const Entry& entry : entries != nullptr ? std::span(*entries) : std::span<const Entry>()) {
        const auto* id = entry.key.get_if<std::string>();
        const auto* pair = entry.value.get_if<List>();
        if (id == nullptr || !id->starts_with("made:") || pair == nullptr || pair->size() != 2 ||
            pair->back().get_if<std::string>() == nullptr) {
            return fail("is damaged");
        }
        Result<Asset<void>> asset = restore_one(library.loader(), type, *id, pair->back().as<std::string>());
        if (!asset) {
            return in_field(std::move(asset.error()), *id);
        }
        library.release(*id);
        if (pair->front() == Value(true)) {
            library.retain(*id, *asset);
        }
        held.push_back(std::move(*asset));
    }
    return {};
}

} // namespace

class MadeAssets {
public:
    Value saved;
};

std::shared_ptr<const MadeAssets> snapshot_made_assets(AssetLibrary& library) {
    AssetLoader& loader = library.loader();
    Map saved{{"count", static_cast<double>(loader.made_count)}};
    for (const AssetType* type : asset_types()) {
        if (type->can_be_made()) {
            saved.push_back({type->section(), save_made(loader, *type)});
        }
    }
    return std::make_shared<const MadeAssets>(std::move(saved));
}

Status rewind_made_assets(AssetLibrary& library, const MadeAssets& snapshot) {
    CAIRN_TRY(restore_made_assets(library, snapshot.saved));
    return {};
}

Value to_value(const MadeAssets& snapshot) {
    return snapshot.saved;
}

Result<std::vector<Asset<void>>> restore_made_assets(AssetLibrary& library, const Value& saved) {
    const double* count = saved.find("count") != nullptr ? saved.find("count")->get_if<double>() : nullptr;
    if (count == nullptr || std::isnan(*count) || *count < 0 || *count > 0x1p53) {
        return fail("is damaged");
    }
    std::vector<Asset<void>> held;
    for (const AssetType* type : asset_types()) {
        if (type->can_be_made()) {
            CAIRN_TRY(restore_made(library, *type, saved.find(type->section()), held));
        }
    }
    library.loader().made_count = static_cast<std::uint64_t>(*count);
    return held;
}

} // namespace cairn
