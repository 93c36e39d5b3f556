#include "lua_ref.hpp"

#include <lua.hpp>

namespace cairn {

LuaRef::LuaRef(const std::shared_ptr<lua_State>& idle, lj::Word value) : value_(value) {
    lj::push(idle.get(), value);
    const int reference = luaL_ref(idle.get(), LUA_REGISTRYINDEX);
    held_ = {idle.get(), [weak = std::weak_ptr(idle), reference](void* /*state*/) {
                 if (const std::shared_ptr<lua_State> state = weak.lock()) {
                     luaL_unref(state.get(), LUA_REGISTRYINDEX, reference);
                 }
             }};
}

} // namespace cairn
