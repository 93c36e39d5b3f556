#pragma once

#include "catalog.hpp"

#include <algorithm>
#include <unordered_map>

namespace cairn {

/// What an asset was read from, and so when it must be read again.
struct Provenance {
    /// The catalog's entry for an ID. `file` is empty if it had none.
    struct Lookup {
        const AssetType* type;
        std::string id;
        std::filesystem::path file;
        Value settings;

        bool operator==(const Lookup&) const = default;
    };

    std::vector<Lookup> lookups;
    /// Stamped before they were read.
    std::vector<std::pair<std::filesystem::path, FileStamp>> files;
    /// For what it took from a file that it does not otherwise depend on: whether that is now different.
    std::vector<std::function<bool()>> changes;
    /// A dependency was missing, so every reload reads the asset again.
    bool incomplete = false;

    static Lookup look_up(const Catalog& catalog, const AssetType& type, const std::string& id) {
        const AssetFile* file = catalog.get(type, id);
        const bool there = file != nullptr && !file->entry->is_missing;
        return there ? Lookup{&type, id, file->location(), file->entry->import} : Lookup{&type, id};
    }

    void note(const std::filesystem::path& file) { files.emplace_back(file, stamp_of(file)); }

    void add(const Provenance& other) {
        lookups.append_range(other.lookups);
        files.append_range(other.files);
        changes.append_range(other.changes);
        incomplete |= other.incomplete;
    }

    bool is_stale(const Catalog& catalog) const {
        return incomplete || std::ranges::any_of(changes, [](const auto& has_changed) { return has_changed(); }) ||
               std::ranges::any_of(lookups,
                                   [&](const Lookup& old) { return old != look_up(catalog, *old.type, old.id); }) ||
               std::ranges::any_of(files, [](const auto& file) { return stamp_of(file.first) != file.second; });
    }
};

/// The loaded assets of one type, by ID. It does not keep them alive.
template <class T>
class AssetCache {
public:
    struct Slot {
        std::weak_ptr<T> asset;
        Provenance provenance;
        /// The error of the last attempt to read it.
        std::optional<Error> error;
        /// It has never been read successfully.
        bool placeholder = false;
        /// The number of the last reload that has looked at it.
        std::uint64_t reload = 0;
    };

    /// Null if it is not loaded.
    Slot* find(const std::string& id) {
        const auto found = slots_.find(id);
        return found == slots_.end() || found->second.asset.expired() ? nullptr : &found->second;
    }

    std::shared_ptr<T> put(const std::string& id, std::shared_ptr<T> asset, Slot slot = {}) {
        if (slots_.size() >= sweep_at_) {
            std::erase_if(slots_, [](const auto& entry) { return entry.second.asset.expired(); });
            sweep_at_ = 2 * slots_.size() + 16;
        }
        slot.asset = asset;
        slots_.insert_or_assign(id, std::move(slot));
        return asset;
    }

    void forget(const std::string& id) { slots_.erase(id); }

    void hold_all(std::vector<std::shared_ptr<const T>>& held) const {
        for (const auto& [id, slot] : slots_) {
            held.push_back(slot.asset.lock());
        }
    }

    /// The IDs of the loaded assets, sorted.
    std::vector<std::string> ids() const {
        std::vector<std::string> loaded;
        for (const auto& [id, slot] : slots_) {
            if (!slot.asset.expired()) {
                loaded.push_back(id);
            }
        }
        std::ranges::sort(loaded);
        return loaded;
    }

private:
    std::unordered_map<std::string, Slot> slots_;
    std::size_t sweep_at_ = 0;
};

} // namespace cairn
