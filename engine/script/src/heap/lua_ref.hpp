#pragma once

#include "luajit.hpp"

#include <memory>

namespace cairn {

/// Keeps a Lua value alive. It may outlive the Lua state, but must be destroyed on that state's thread.
class LuaRef {
public:
    LuaRef() = default;
    /// `idle` is a coroutine that never runs, whose stack is therefore always safe to use.
    LuaRef(const std::shared_ptr<lua_State>& idle, lj::Word value);

    /// Nil for an empty one.
    lj::Word get() const { return held_ ? value_ : lj::Word(); }

private:
    lj::Word value_;
    std::shared_ptr<void> held_;
};

} // namespace cairn
