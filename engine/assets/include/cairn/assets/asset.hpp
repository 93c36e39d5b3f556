#pragma once

#include <memory>

namespace cairn {

/// A counted handle: there is one copy however many use it, and it is freed with its last user.
///
/// A reload or an edit changes an image, a shader, a material or a model in place and raises its `revision`, so a
/// handle never goes stale. Several handles may share an owner, as the meshes of one file do: tell them apart by
/// address.
template <class T>
using Asset = std::shared_ptr<const T>;

} // namespace cairn
