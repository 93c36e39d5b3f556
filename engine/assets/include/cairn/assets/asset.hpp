#pragma once

#include <functional>
#include <memory>
#include <string_view>

namespace cairn {

/// A counted handle: there is one copy however many use it, and it is freed with its last user.
///
/// A reload or an edit changes an asset in place and raises its `revision`, so a
/// handle never goes stale. Several handles may share an owner, as the meshes of one file do: distinguish them by
/// address.
template <class T>
using Asset = std::shared_ptr<const T>;

/// A placeholder is only for what is shown: it must never reach the simulation.
enum class IfMissing { fail, placeholder };

inline bool is_made_asset(std::string_view id) {
    return id.starts_with("made:");
}

/// Whether local code made it, so that saves and snapshots leave it alone.
inline bool is_local_asset(std::string_view id) {
    return id.starts_with("made:local:");
}

/// The deleter of an asset's handles. A snapshot shares `contents` with it, and so is not counted as a user.
struct AssetOwner {
    std::shared_ptr<void> contents;
    /// Called when the last handle goes. May be empty.
    std::function<void()> on_unused;

    void operator()(const void* /*asset*/) {
        if (on_unused) {
            on_unused();
        }
        contents.reset();
    }
};

/// The first handle of an asset.
template <class T>
std::shared_ptr<T> share_contents(std::shared_ptr<T> contents) {
    T* address = contents.get();
    return {address, AssetOwner{std::move(contents)}};
}

template <class T>
std::shared_ptr<T> share_asset(T asset) {
    return share_contents(std::make_shared<T>(std::move(asset)));
}

template <class T>
void overwrite_asset(T& asset, T fresh) {
    fresh.revision = asset.revision + 1;
    asset = std::move(fresh);
}

} // namespace cairn
