#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace cairn {

/// The methods that the engine calls on a part.
std::vector<std::string_view> callback_names();

/// The callback that a method's name seems to be a misspelling of, such as `late_update` for `lateUpdate`.
std::optional<std::string_view> find_intended_callback(std::string_view method);

} // namespace cairn
