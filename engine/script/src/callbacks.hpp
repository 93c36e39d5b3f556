#pragma once

#include <optional>
#include <string_view>

namespace cairn {

/// The callback that a method's name looks like a slip for, as `lateUpdate` does for `late_update`.
std::optional<std::string_view> callback_meant_by(std::string_view method);

} // namespace cairn
