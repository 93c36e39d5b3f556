#include "made_table.hpp"

#include "loader.hpp"

#include <cairn/schema/archive.hpp>

#include <unordered_set>

namespace cairn {
namespace {

AssetOwner& owner_of(const std::shared_ptr<void>& asset) {
    return *std::get_deleter<AssetOwner>(asset);
}

auto find_retained(auto& retained, const std::string& id, const void* asset) {
    const auto [first, last] = retained.equal_range(id);
    const auto found = std::find_if(first, last, [&](const auto& entry) { return entry.second.get() == asset; });
    return found != last ? found : retained.end();
}

} // namespace

std::string made_asset_bytes(AssetLoader& loader, const AssetType& type, const void* asset) {
    Archive archive;
    // Writing changes nothing, and cannot fail.
    std::ignore = type.serialize(archive, loader, const_cast<void*>(asset));
    return archive.take_bytes();
}

std::shared_ptr<const MadeAssets> MadeTable::Latest::get() {
    const std::scoped_lock lock(mutex);
    return snapshot;
}

void MadeTable::Latest::set(std::shared_ptr<const MadeAssets> next) {
    // The old one is freed after the lock, since that may free assets, which calls this again.
    const std::scoped_lock lock(mutex);
    snapshot.swap(next);
}

MadeTable::Key MadeTable::key_of(const AssetType& type, const std::string& id) {
    return {std::ranges::find(asset_types(), &type) - asset_types().begin(), id};
}

std::string MadeTable::add(const AssetType& type, std::shared_ptr<void> asset, Side side) {
    if (side == Side::local) {
        std::string id = fmt("made:local:{}", ++local_count_);
        retain(id, loader_.cache(type).put(id, std::move(asset)), side);
        return id;
    }
    const bool is_planned = ids_.planned && ids_.next_planned < ids_.planned->size();
    std::string id = fmt("made:{}", is_planned ? (*ids_.planned)[ids_.next_planned++] : ++ids_.count);
    // An old save may hold IDs beyond its count.
    for (const AssetType* other : asset_types()) {
        if (loader_.is_loaded(*other, id)) {
            drop(*other, id, records_[key_of(*other, id)]);
        }
    }
    retain(id, put(type, id, std::move(asset)), side);
    return id;
}

void MadeTable::retain(const std::string& id, Asset<void> asset, Side side) {
    if (side == Side::shared && !is_local_asset(id)) {
        set_retained(id, asset, true);
    } else if ((is_local_asset(id) || !is_made_asset(id)) &&
               find_retained(retained_locally_, id, asset.get()) == retained_locally_.end()) {
        retained_locally_.emplace(id, std::move(asset));
    }
}

bool MadeTable::release(const std::string& id, Side side) {
    // Shared code ends a local hold too, or that would decide how long an edit lasts.
    const bool was_retained_locally = retained_locally_.erase(id) > 0;
    if (side == Side::local || is_local_asset(id)) {
        return was_retained_locally;
    }
    if (retained_.erase(id) == 0) {
        return false;
    }
    latest_->set(nullptr);
    return true;
}

void MadeTable::set_retained(const std::string& id, const Asset<void>& asset, bool is_retained) {
    const auto found = find_retained(retained_, id, asset.get());
    if (is_retained == (found != retained_.end())) {
        return;
    }
    if (is_retained) {
        retained_.emplace(id, asset);
    } else {
        retained_.erase(found);
    }
    latest_->set(nullptr);
}

bool MadeTable::has(const AssetType& type, const std::string& id) {
    const auto found = records_.find(key_of(type, id));
    return found != records_.end() && !found->second.is_dropped && !found->second.asset.expired();
}

void MadeTable::set_ids(MadeIds ids) {
    ids_ = std::move(ids);
    latest_->set(nullptr);
}

MadeTable::Record& MadeTable::track(const AssetType& type, const std::string& id, const std::shared_ptr<void>& asset) {
    if (records_.size() >= sweep_at_) {
        std::erase_if(records_, [](const auto& entry) { return entry.second.asset.expired(); });
        sweep_at_ = 2 * records_.size() + 16;
    }
    Record& record = records_[key_of(type, id)];
    if (record.asset.expired()) {
        record = {asset};
        owner_of(asset).on_unused = [weak = std::weak_ptr(latest_)] {
            if (const std::shared_ptr<Latest> latest = weak.lock()) {
                latest->set(nullptr);
            }
        };
    }
    record.is_dropped = false;
    if (!loader_.is_loaded(type, id)) {
        loader_.cache(type).put(id, asset);
    }
    latest_->set(nullptr);
    return record;
}

void MadeTable::begin_change(const AssetType& type, const std::string& id) {
    const auto found = records_.find(key_of(type, id));
    if (found == records_.end() || found->second.version.expired()) {
        return;
    }
    // First, so that nothing is copied for a snapshot that only this table holds.
    latest_->set(nullptr);
    const std::shared_ptr<AssetVersion> version = std::exchange(found->second.version, {}).lock();
    if (version && version->contents.get() == found->second.asset.lock().get()) {
        std::shared_ptr<void> copy = type.copy(version->contents.get());
        const std::scoped_lock lock(version->mutex);
        version->contents = std::move(copy);
    }
}

void MadeTable::end_edit(const AssetType& type, const std::string& id, const std::shared_ptr<void>& asset) {
    if (type.can_be_made() && !is_local_asset(id)) {
        track(type, id, asset);
    }
    retain(id, asset, Side::shared);
}

void MadeTable::forget_edit(const AssetType& type, const std::string& id) {
    begin_change(type, id);
    if (records_.erase(key_of(type, id)) > 0) {
        latest_->set(nullptr);
    }
}

void MadeTable::drop(const AssetType& type, const std::string& id, Record& record) {
    record.is_dropped = true;
    loader_.cache(type).forget(id);
    set_retained(id, record.asset.lock(), false);
    latest_->set(nullptr);
}

std::shared_ptr<void> MadeTable::find_or_load(const AssetType& type, const std::string& id) {
    const auto found = records_.find(key_of(type, id));
    std::shared_ptr<void> asset = found != records_.end() ? found->second.asset.lock() : nullptr;
    return asset || is_made_asset(id) ? asset : loader_.load(type, id, IfMissing::fail).value_or(nullptr);
}

std::shared_ptr<void> MadeTable::put(const AssetType& type, const std::string& id, std::shared_ptr<void> fresh) {
    std::shared_ptr<void> asset = find_or_load(type, id);
    if (!asset) {
        asset = std::move(fresh);
    } else if (made_asset_bytes(loader_, type, asset.get()) != made_asset_bytes(loader_, type, fresh.get())) {
        begin_change(type, id);
        type.overwrite(asset.get(), fresh.get());
        ++loader_.revision;
    }
    track(type, id, asset);
    return asset;
}

Result<std::shared_ptr<void>> MadeTable::put_version(const std::shared_ptr<AssetVersion>& version) {
    const AssetType& type = *version->type;
    const auto found = records_.find(key_of(type, version->id));
    std::shared_ptr<void> asset = found != records_.end() ? found->second.asset.lock() : nullptr;
    if (asset && found->second.version.lock() == version) {
        if (found->second.is_dropped) {
            track(type, version->id, asset);
        }
        return asset;
    }
    const bool needs_copy = asset || type.has_detach() || !is_made_asset(version->id);
    std::shared_ptr<void> fresh = share_contents(needs_copy ? type.copy(version->contents.get()) : version->contents);
    CAIRN_TRY(type.attach(loader_, fresh.get()));
    asset = put(type, version->id, std::move(fresh));
    // An equal asset is left in place, and another version may still be that very object.
    begin_change(type, version->id);
    records_[key_of(type, version->id)].version = version;
    return asset;
}

void MadeTable::remove_unless(const std::function<bool(const AssetType&, const std::string&, const void*)>& stays) {
    std::vector<Key> edited;
    for (auto& [key, record] : records_) {
        const AssetType& type = *asset_types()[key.first];
        const std::shared_ptr<void> asset = record.asset.lock();
        if (!asset || record.is_dropped || stays(type, key.second, asset.get())) {
            continue;
        }
        if (is_made_asset(key.second)) {
            drop(type, key.second, record);
        } else {
            edited.push_back(key);
        }
    }
    for (const auto& [index, id] : edited) {
        const AssetType& type = *asset_types()[index];
        const std::shared_ptr<void> asset = records_[{index, id}].asset.lock();
        forget_edit(type, id);
        if (!asset) {
            continue;
        }
        set_retained(id, asset, false);
        Provenance unused;
        const Result<std::shared_ptr<void>> original = type.read(loader_, id, unused);
        if (original) {
            type.overwrite(asset.get(), original->get());
            ++loader_.revision;
        } else {
            // Its file has gone, as a patch may decide.
            loader_.cache(type).forget(id);
        }
    }
}

std::shared_ptr<const MadeAssets> MadeTable::snapshot() {
    if (std::shared_ptr<const MadeAssets> latest = latest_->get()) {
        return latest;
    }
    const auto taken = std::make_shared<MadeAssets>();
    taken->ids = ids_;
    for (auto& [key, record] : records_) {
        const std::shared_ptr<void> asset = record.asset.lock();
        if (!asset || record.is_dropped) {
            continue;
        }
        std::shared_ptr<AssetVersion> version = record.version.lock();
        if (!version) {
            const AssetType& type = *asset_types()[key.first];
            record.version = version = std::make_shared<AssetVersion>(&type, key.second);
            version->contents = type.has_detach() ? type.detach(asset.get()) : owner_of(asset).contents;
        }
        taken->items.push_back({version, find_retained(retained_, key.second, asset.get()) != retained_.end()});
    }
    for (const std::string& id : std::views::keys(retained_)) {
        if (!is_made_asset(id) && (taken->retained_files.empty() || taken->retained_files.back() != id)) {
            taken->retained_files.push_back(id);
        }
    }
    latest_->set(taken);
    return taken;
}

void MadeTable::retain_files(std::span<const std::string> ids) {
    std::erase_if(retained_, [&](const auto& entry) {
        return !is_made_asset(entry.first) && !std::ranges::binary_search(ids, entry.first);
    });
    for (const std::string& id : ids) {
        // A game can tell that an unedited file is retained, but not whether it is loaded.
        if (!retained_.contains(id)) {
            retained_.emplace(id, nullptr);
        }
    }
}

Result<std::vector<Asset<void>>> MadeTable::rewind(const MadeAssets& target) {
    std::vector<Asset<void>> held;
    if (latest_->get().get() == &target) {
        for (const MadeAssets::Item& item : target.items) {
            if (!item.is_retained) {
                held.push_back(find_or_load(*item.version->type, item.version->id));
            }
        }
        return held;
    }
    std::unordered_set<const void*> wanted;
    for (const MadeAssets::Item& item : target.items) {
        Result<std::shared_ptr<void>> asset = put_version(item.version);
        if (!asset) {
            return in_field(std::move(asset.error()), item.version->id);
        }
        set_retained(item.version->id, *asset, item.is_retained);
        wanted.insert(asset->get());
        held.push_back(std::move(*asset));
    }
    remove_unless([&](const AssetType&, const std::string&, const void* asset) { return wanted.contains(asset); });
    retain_files(target.retained_files);
    set_ids(target.ids);
    return held;
}

} // namespace cairn
