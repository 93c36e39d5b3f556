#pragma once

#include <memory>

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

/// Not `std::make_shared`, whose block would stay allocated for as long as a cache's weak pointer does.
template <class T>
std::shared_ptr<T> share_asset(T asset) {
    return std::make_unique<T>(std::move(asset));
}

template <class T>
void overwrite_asset(T& asset, T fresh) {
    fresh.revision = asset.revision + 1;
    asset = std::move(fresh);
}

} // namespace cairn
