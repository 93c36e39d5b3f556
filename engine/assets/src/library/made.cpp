#include <cairn/assets/made.hpp>

#include "loader.hpp"

#include <cairn/assets/types/heightmap.hpp>
#include <cairn/schema/archive.hpp>
#include <cairn/schema/field.hpp>

#include <unordered_set>

namespace cairn {
namespace {

/// A save without this key holds no edits of files' assets, and no heightmap above `max_heights_in_old_saves`.
constexpr std::string_view complete_key = "complete";
/// The IDs of files that the game retains. A load of a save without it leaves them as they are.
constexpr std::string_view retained_key = "retained";
constexpr std::size_t max_heights_in_old_saves = 2049UZ * 2049;

Result<Asset<void>> restore_one(AssetLoader& loader, const AssetType& type, const std::string& id,
                                const std::string& bytes) {
    if (loader.made.has(type, id)) {
        std::shared_ptr<void> present = loader.cache(type).find(id)->asset.lock();
        if (made_asset_bytes(loader, type, present.get()) == bytes) {
            return present;
        }
    }
    std::shared_ptr<void> asset = type.make_empty();
    Archive archive(bytes);
    CAIRN_TRY(type.serialize(archive, loader, asset.get()));
    if (!archive.ok()) {
        return fail("is damaged");
    }
    return loader.made.put(type, id, std::move(asset));
}

/// `saved` has, by ID, whether the game still retains it, and its bytes.
Status restore_made(AssetLoader& loader, const AssetType& type, const Value* saved, std::vector<Asset<void>>& held) {
    const Map* entries = saved != nullptr ? saved->get_if<Map>() : nullptr;
    for (const Entry& entry : entries != nullptr ? std::span(*entries) : std::span<const Entry>()) {
        const auto* key = entry.key.get_if<std::string>();
        const auto* pair = entry.value.get_if<List>();
        if (key == nullptr || is_local_asset(*key) || pair == nullptr || pair->size() != 2 ||
            pair->back().get_if<std::string>() == nullptr) {
            return fail("is damaged");
        }
        const std::string id = is_made_asset(*key) ? *key : loader.canonical(type, *key);
        Result<Asset<void>> asset = restore_one(loader, type, id, pair->back().as<std::string>());
        if (!asset) {
            return in_field(std::move(asset.error()), id);
        }
        loader.made.set_retained(id, *asset, pair->front() == Value(true));
        held.push_back(std::move(*asset));
    }
    return {};
}

bool is_left_out_of_old_saves(const AssetType& type, const std::string& id, const void* asset) {
    return !is_made_asset(id) || (&type == &Heightmap::asset_type() &&
                                  static_cast<const Heightmap*>(asset)->samples.size() > max_heights_in_old_saves);
}

} // namespace

std::shared_ptr<const MadeAssets> snapshot_made_assets(AssetLibrary& library) {
    return library.loader().made.snapshot();
}

Result<std::vector<Asset<void>>> rewind_made_assets(AssetLibrary& library, const MadeAssets& snapshot) {
    return library.loader().made.rewind(snapshot);
}

Value to_value(const MadeAssets& snapshot) {
    // Only reading uses one, and the library's belongs to its own thread.
    AssetLoader unused;
    Map saved{{"count", static_cast<double>(snapshot.ids.count)}, {std::string(complete_key), true}};
    saved.push_back({std::string(retained_key), List(std::from_range, snapshot.retained_files)});
    for (const AssetType* type : asset_types()) {
        Map section;
        for (const auto& [version, is_retained] : snapshot.items) {
            if (version->type == type) {
                List pair{is_retained};
                const std::scoped_lock lock(version->mutex);
                pair.emplace_back(made_asset_bytes(unused, *type, version->contents.get()));
                section.push_back({version->id, std::move(pair)});
            }
        }
        if (type->can_be_made()) {
            saved.push_back({type->section(), std::move(section)});
        }
    }
    return saved;
}

Result<std::vector<Asset<void>>> restore_made_assets(AssetLibrary& library, const Value& saved) {
    const double* count = saved.find("count") != nullptr ? saved.find("count")->get_if<double>() : nullptr;
    if (count == nullptr || std::isnan(*count) || *count < 0 || *count > 0x1p53) {
        return fail("is damaged");
    }
    AssetLoader& loader = library.loader();
    std::vector<Asset<void>> held;
    for (const AssetType* type : asset_types()) {
        if (type->can_be_made()) {
            CAIRN_TRY(restore_made(loader, *type, saved.find(type->section()), held));
        }
    }
    const std::unordered_set<const void*> wanted(
        std::from_range, std::views::transform(held, [](const Asset<void>& asset) { return asset.get(); }));
    const bool is_complete = saved.find(complete_key) != nullptr;
    loader.made.remove_unless([&](const AssetType& type, const std::string& id, const void* asset) {
        return wanted.contains(asset) || (!is_complete && is_left_out_of_old_saves(type, id, asset));
    });
    if (const Value* retained = saved.find(retained_key)) {
        std::vector ids = decode<std::vector<std::string>>(*retained).value_or(std::vector<std::string>());
        std::erase_if(ids, [](const std::string& id) { return is_made_asset(id); });
        std::ranges::sort(ids);
        loader.made.retain_files(ids);
    }
    loader.made.set_ids({.count = static_cast<std::uint64_t>(*count)});
    return held;
}

void plan_made_ids(AssetLibrary& library, std::vector<std::uint64_t> numbers, std::uint64_t count) {
    library.loader().made.set_ids(
        {.planned = std::make_shared<const std::vector<std::uint64_t>>(std::move(numbers)), .count = count});
}

} // namespace cairn
