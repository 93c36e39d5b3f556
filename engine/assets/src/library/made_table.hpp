#pragma once

#include <cairn/assets/asset_type.hpp>

#include <map>
#include <mutex>

namespace cairn {

/// The contents of a made or edited asset between two changes. It does not count as a user of any asset.
struct AssetVersion {
    const AssetType* type = nullptr;
    std::string id;
    /// Guards `contents` against a thread that is writing a save.
    std::mutex mutex;
    /// A detached copy if the type has those. Otherwise the asset itself, until that is about to change.
    std::shared_ptr<void> contents;
};

/// Which numbers the next shared `made:` IDs get.
struct MadeIds {
    /// Given first, from `next_planned` on. May be null.
    std::shared_ptr<const std::vector<std::uint64_t>> planned;
    std::size_t next_planned = 0;
    std::uint64_t count = 0;
};

class MadeAssets {
public:
    struct Item {
        std::shared_ptr<AssetVersion> version;
        bool is_retained = false;
    };

    /// By type and then by ID, so each comes after those that it uses.
    std::vector<Item> items;
    /// The retained IDs that are not `made:`, sorted.
    std::vector<std::string> retained_files;
    MadeIds ids;
};

/// What the game has done to its assets: which it has made, edited and retained.
class MadeTable {
public:
    explicit MadeTable(AssetLoader& loader) : loader_(loader) {}

    std::string add(const AssetType& type, std::shared_ptr<void> asset, Side side);
    void retain(const std::string& id, Asset<void> asset, Side side);
    bool release(const std::string& id, Side side);
    /// Whether it is a shared made asset, or an edited one from a file.
    bool has(const AssetType& type, const std::string& id);

    /// Call it before a loaded asset is changed in place.
    void begin_change(const AssetType& type, const std::string& id);
    /// Call it after the game has changed one. It is then retained.
    void end_edit(const AssetType& type, const std::string& id, const std::shared_ptr<void>& asset);
    /// Call it before one is read again from its file, which undoes any edit.
    void forget_edit(const AssetType& type, const std::string& id);

    std::shared_ptr<const MadeAssets> snapshot();
    /// Those that are not retained stay loaded while the result is held.
    Result<std::vector<Asset<void>>> rewind(const MadeAssets& target);

    // The steps of a load.

    void set_ids(MadeIds ids);
    /// Makes `fresh` the contents of that ID, in place if it is loaded, and returns the asset.
    std::shared_ptr<void> put(const AssetType& type, const std::string& id, std::shared_ptr<void> fresh);
    void set_retained(const std::string& id, const Asset<void>& asset, bool is_retained);
    /// Of the IDs that are not `made:`, retains just these, which are sorted.
    void retain_files(std::span<const std::string> ids);
    /// Drops each made asset, and undoes the edits of each other one, unless `stays` accepts it.
    void remove_unless(const std::function<bool(const AssetType&, const std::string&, const void*)>& stays);

private:
    /// The type's index in `asset_types`, and the ID.
    using Key = std::pair<std::size_t, std::string>;
    using Retained = std::multimap<std::string, Asset<void>>;

    struct Record {
        std::weak_ptr<void> asset;
        /// Of its present contents, while a snapshot has it.
        std::weak_ptr<AssetVersion> version;
        /// A load or a rewind has taken its ID away. A local entity may still use it, so it is changed in place if the
        /// ID is given again.
        bool is_dropped = false;
    };

    /// The snapshot of the present state, or null. The last user of an asset clears it, on whichever thread that is.
    struct Latest {
        std::mutex mutex;
        std::shared_ptr<const MadeAssets> snapshot;

        std::shared_ptr<const MadeAssets> get();
        void set(std::shared_ptr<const MadeAssets> next);
    };

    static Key key_of(const AssetType& type, const std::string& id);
    Record& track(const AssetType& type, const std::string& id, const std::shared_ptr<void>& asset);
    void drop(const AssetType& type, const std::string& id, Record& record);
    /// The asset that has or last had that ID. Null if there is none.
    std::shared_ptr<void> find_or_load(const AssetType& type, const std::string& id);
    Result<std::shared_ptr<void>> put_version(const std::shared_ptr<AssetVersion>& version);

    AssetLoader& loader_;
    std::map<Key, Record> records_;
    std::size_t sweep_at_ = 0;
    Retained retained_;
    Retained retained_locally_;
    MadeIds ids_;
    std::uint64_t local_count_ = 0;
    std::shared_ptr<Latest> latest_ = std::make_shared<Latest>();
};

/// As a save holds it.
std::string made_asset_bytes(AssetLoader& loader, const AssetType& type, const void* asset);

} // namespace cairn
