#pragma once

#include <cairn/core/termination.hpp>

namespace cairn::ending {

using Patience = termination::GracefulExit;
using Whole = termination::UninterruptibleScope;
using LastWords = termination::AbortHandler;
inline constexpr auto listen = termination::install_handlers;
inline constexpr auto is_asked = termination::is_requested;
inline constexpr auto pass_on = termination::exit_if_requested;

} // namespace cairn::ending
