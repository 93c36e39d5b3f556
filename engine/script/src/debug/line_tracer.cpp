// Compiled code calls no hook, and any call of a hook makes LuaJIT give up the trace that it is recording. So a
// function with a watched line is marked as not to be compiled, a hook on calls turns on a hook on instructions when
// one is entered, and both are muted while a trace is recorded. A recording ends where it would enter such a function.
#include <cairn/script/line_tracer.hpp>

#include "heap/lua_state.hpp"
#include "hook_layout.hpp"
#include "runtime/host.hpp"

#include <cairn/sim/storage.hpp>

#include <lua.hpp>

#include <chrono>
#include <ranges>

namespace cairn {
namespace {

void add_stopping_lines(lj::Prototype& prototype, std::set<int>& lines) {
    const lj::Bytecode code(prototype);
    lines.insert_range(code.stopping_lines());
    for (const lj::Bytecode::Child& child : code.children()) {
        add_stopping_lines(*child.prototype, lines);
    }
}

class HookTracer;
/// A hook has no argument to find it by.
thread_local HookTracer* hooked_tracer = nullptr;

class HookTracer final : public LineTracer {
public:
    HookTracer(World& world, Listener& listener, lj::HookLayout layout)
        : world_(world), listener_(listener), layout_(layout) {
        hooked_tracer = this;
        host_.on_return = [this] { returned(); };
        lua_.code.on_change = [this] {
            read_code();
            listener_.on_new_code();
        };
        read_code();
    }

    ~HookTracer() override {
        is_busy_ = true;
        HookTracer::watch(nothing_);
        set_hook(0);
        lua_.push_module("cairn.tools.debugger", "stop");
        std::ignore = host_.call_pushed(0, 0);
        host_.on_return = nullptr;
        host_.is_held = false;
        lua_.code.on_change = nullptr;
        hooked_tracer = nullptr;
    }

    Status start() {
        constexpr std::array functions{
            luaL_Reg{"on_recording", on_recording},
            luaL_Reg{"on_error", on_error},
            luaL_Reg{"threads", push_threads},
            luaL_Reg{"variables_at", push_variables_at},
            luaL_Reg{"file_variable", push_file_variable},
            luaL_Reg{"evaluate", evaluate},
            luaL_Reg{},
        };
        lua_getglobal(main_, "coroutine");
        lua_getfield(main_, -1, "resume");
        resume_ = lj::at(main_, -1);
        lua_pop(main_, 2);
        // This loads the module.
        CAIRN_TRY(host_.call_module("cairn.tools.debugger", "stop", {}));
        lua_.push_module("cairn.tools.debugger", "start");
        lua_newtable(main_);
        luaL_setfuncs(main_, functions.data(), 0);
        Status started = host_.call_pushed(1, 0);
        is_busy_ = false;
        set_hook(mask_);
        return started;
    }

    void watch(WatchedLines lines) override {
        if (lines != watched_ && (!lines || !watched_ || *lines != *watched_)) {
            watched_ = std::move(lines);
            exclude_from_compiler();
        }
    }

    const WatchedLines& watched() const override { return watched_; }

    int depth() const override {
        int count = 0;
        for (lua_State* thread = main_; thread != nullptr; thread = resumed_by(thread)) {
            each_function(thread, [&](const TracedFunction&) { ++count; });
        }
        return count;
    }

    void mark_coroutine() override {
        lua_State* thread = host_.state();
        marked_ = thread == main_ ? LuaRef() : lua_.hold(lj::Word::of(lj::Tag::thread, thread));
    }

    bool is_marked_coroutine_waiting() const override {
        return !marked_.get().is_nil() && marked_.get().as<lj::Thread>()->status == LUA_YIELD;
    }

    Result<Value> look(std::string_view function, List arguments) override {
        is_looking_ = true;
        return ask(function, std::move(arguments), Access::local);
    }

    Result<Value> change(int frame, const std::string& code) override {
        is_looking_ = false;
        Result<Value> result = ask("evaluate", {frame, code}, world_.access);
        // Compiled code may have a variable as a constant.
        luaJIT_setmode(host_.state(), 0, LUAJIT_MODE_FLUSH);
        return result;
    }

private:
    /// While code that the user has typed runs.
    struct Evaluation {
        std::chrono::steady_clock::time_point deadline;
        lj::Word chunk;
        /// The functions of Lua's libraries and the engine's that change a table.
        lj::Table* writers = nullptr;
        std::function<void()> undo;
    };

    Result<Value> ask(std::string_view function, List arguments, Access access) {
        const bool was_busy = std::exchange(is_busy_, true);
        auto& interceptor = world_.service<Storage>()->interceptor;
        auto outer = std::exchange(interceptor, nullptr);
        const Random local_random = world_.local_random;
        const Access outer_access = std::exchange(world_.access, access);
        Result<Value> answer = host_.call_module("cairn.tools.debugger", function, std::move(arguments));
        world_.access = outer_access;
        world_.local_random = local_random;
        interceptor = std::move(outer);
        host_.refresh_pointers();
        is_busy_ = was_busy;
        return answer;
    }

    struct TracedFunction {
        const FunctionInfo* info = nullptr;
        /// See `Bytecode::stopping_lines`.
        std::vector<int> lines;
        bool is_watched = false;
    };

    void read_code() {
        functions_.clear();
        for (const ChunkInfo& chunk : lua_.code.chunks()) {
            for (const FunctionInfo& function : chunk.functions) {
                if (chunk.file.ends_with(".lua")) {
                    functions_[function.prototype] = {&function, function.bytecode.stopping_lines()};
                }
            }
        }
        exclude_from_compiler();
    }

    void exclude_from_compiler() {
        lua_State* state = host_.state();
        lua_checkstack(state, LUA_MINSTACK);
        for (auto& [prototype, function] : functions_) {
            function.is_watched = !watched_ || std::ranges::any_of(function.lines, [&](int line) {
                return line != 0 && watched_->contains({function.info->chunk->file, line});
            });
            lj::push(state, lj::Word::of(lj::Tag::prototype, prototype));
            luaJIT_setmode(state, -1, LUAJIT_MODE_FUNC | (function.is_watched ? LUAJIT_MODE_OFF : LUAJIT_MODE_ON));
            lua_pop(state, 1);
        }
        luaJIT_setmode(state, 0, LUAJIT_MODE_ENGINE | (watched_ && compiles_ ? LUAJIT_MODE_ON : LUAJIT_MODE_OFF));
        luaJIT_setmode(state, 0, LUAJIT_MODE_FLUSH);
        // One of them may be under way.
        set_hook(host_.is_in_lua() ? LUA_MASKCOUNT : idle_mask());
    }

    int idle_mask() const { return !watched_ || !compiles_ ? LUA_MASKCOUNT : watched_->empty() ? 0 : LUA_MASKCALL; }

    void set_hook(int mask) {
        if (std::exchange(mask_, mask) != mask) {
            lua_sethook(main_, hook, mask, 1);
        }
        host_.is_held = is_busy_ || (mask == LUA_MASKCOUNT && idle_mask() != 0);
    }

    const TracedFunction* traced(lj::Word value) const {
        if (value.tag() != lj::Tag::function || !value.as<lj::Function>()->is_lua()) {
            return nullptr;
        }
        const auto found = functions_.find(value.as<lj::Function>()->prototype());
        return found != functions_.end() ? &found->second : nullptr;
    }

    void each_function(lua_State* thread, const auto& visit) const {
        lua_Debug frame{};
        for (int level = 0; lua_getstack(thread, level, &frame) != 0; ++level) {
            lua_getinfo(thread, "f", &frame);
            const TracedFunction* function = traced(lj::at(thread, -1));
            lua_pop(thread, 1);
            if (function != nullptr) {
                visit(*function);
            }
        }
    }

    /// The coroutine that the thread is resuming, or is about to.
    lua_State* resumed_by(lua_State* state) const {
        const lj::Thread& thread = lj::thread_of(state);
        const bool resumes = thread.base[-2] == resume_ && thread.base[0].tag() == lj::Tag::thread;
        return resumes ? thread.base[0].as<lua_State>() : nullptr;
    }

    void notify(lua_State* state, const auto& call) {
        const Host::ThreadScope scope(host_, state);
        is_busy_ = true;
        host_.is_held = true;
        call();
        is_busy_ = false;
        set_hook(mask_);
    }

    void before_call(lua_State* state) {
        const TracedFunction* called = traced(lj::thread_of(state).base[-2]);
        bool enters = called != nullptr && called->is_watched;
        if (lua_State* resumed = resumed_by(state)) {
            each_function(resumed, [&](const TracedFunction& function) { enters = enters || function.is_watched; });
        }
        if (enters) {
            set_hook(LUA_MASKCOUNT);
        }
    }

    void before_instruction(lua_State* state) {
        constexpr std::uint32_t instructions_between_reports = 1U << 16U;
        if (++instructions_ % instructions_between_reports == 0) {
            notify(state, [&] { listener_.on_progress(); });
        }
        const TracedFunction* function = traced(lj::thread_of(state).base[-2]);
        if (function == nullptr || !function->is_watched) {
            return;
        }
        const std::ptrdiff_t index = layout_.next_instruction(state) - function->info->prototype->code();
        if (function->lines[index] == 0 && watched_) {
            return;
        }
        const SourceLine line{function->lines[index] != 0 ? function->info->chunk->file : "", function->lines[index]};
        notify(state, [&] {
            if (!watched_) {
                listener_.on_instruction();
            }
            if (line.line != 0 && (!watched_ || watched_->contains(line))) {
                listener_.on_line(line, index == 1);
            }
        });
    }

    void returned() {
        if (!is_busy_) {
            has_reported_error_ = false;
            notify(host_.state(), [&] { listener_.on_return(); });
            set_hook(idle_mask());
        }
    }

    /// The values in the game's frames, which a snapshot would not reach.
    std::vector<lj::Word> local_values() const {
        std::vector<lj::Word> values;
        for (lua_State* thread = main_; thread != nullptr; thread = resumed_by(thread)) {
            lua_Debug frame{};
            for (int level = 0; lua_getstack(thread, level, &frame) != 0; ++level) {
                lua_checkstack(thread, 2);
                lua_getinfo(thread, "f", &frame);
                for (int index = 1;
                     traced(lj::at(thread, -1)) != nullptr && lua_getlocal(thread, &frame, index) != nullptr; ++index) {
                    values.append_range(std::array{lj::at(thread, -1), lj::at(thread, -2)});
                    lua_pop(thread, 1);
                }
                lua_pop(thread, 1);
            }
        }
        return values;
    }

    /// Returns why the evaluation must end, or null. The heap is copied only once something is called that can change
    /// it.
    const char* check(Evaluation& evaluation, lua_State* state, bool is_call) {
        const lj::Word function = lj::thread_of(state).base[-2];
        const lj::Function& closure = *function.as<lj::Function>();
        const bool is_users =
            traced(function) != nullptr ||
            (closure.is_lua() && closure.environment == evaluation.chunk.as<lj::Function>()->environment);
        if (!is_call) {
            return is_users && std::chrono::steady_clock::now() > evaluation.deadline ? "it was stopped after 3 seconds"
                                                                                      : nullptr;
        }
        if (is_looking_ && function == resume_) {
            return "only the console can resume a coroutine";
        }
        if (is_looking_ && !evaluation.undo && function != evaluation.chunk) {
            bool writes = is_users;
            each_entry(*evaluation.writers, [&](lj::Word /*index*/, lj::Word writer) { writes |= writer == function; });
            const Host::ThreadScope scope(host_, state);
            evaluation.undo = writes ? lua_.make_undo(local_values()) : nullptr;
        }
        return nullptr;
    }

    /// `(writers, chunk, ...)`: what `pcall(chunk, ...)` would return.
    static int evaluate(lua_State* state) {
        HookTracer& tracer = *hooked_tracer;
        Evaluation evaluation{std::chrono::steady_clock::now() + std::chrono::seconds(3), lj::at(state, 2),
                              lj::at(state, 1).as<lj::Table>()};
        tracer.evaluation_ = &evaluation;
        const bool was_in_hook = tracer.layout_.set_in_hook(state, false);
        lua_sethook(state, hook, LUA_MASKCOUNT | LUA_MASKCALL, 1);
        tracer.host_.is_looking = tracer.is_looking_;
        const int failed = lua_pcall(state, lua_gettop(state) - 2, LUA_MULTRET, 0);
        tracer.host_.is_looking = false;
        lua_sethook(state, hook, tracer.mask_, 1);
        tracer.layout_.set_in_hook(state, was_in_hook);
        tracer.evaluation_ = nullptr;
        if (evaluation.undo) {
            const Host::ThreadScope scope(tracer.host_, state);
            evaluation.undo();
        }
        lua_checkstack(state, 1);
        lua_pushboolean(state, failed == 0 ? 1 : 0);
        lua_replace(state, 1);
        return lua_gettop(state);
    }

    static void hook(lua_State* state, lua_Debug* event) {
        if (Evaluation* evaluation = hooked_tracer->evaluation_) {
            if (const char* problem = hooked_tracer->check(*evaluation, state, event->event == LUA_HOOKCALL)) {
                lua_pushstring(state, problem);
                lua_error(state);
            }
        }
        if (hooked_tracer->is_busy_) {
            return;
        }
        if (event->event == LUA_HOOKCALL) {
            hooked_tracer->before_call(state);
        } else {
            hooked_tracer->before_instruction(state);
        }
    }

    /// `(is_recording)`
    static int on_recording(lua_State* state) {
        const bool is_muted = lua_toboolean(state, 1) != 0 && hooked_tracer->evaluation_ == nullptr;
        hooked_tracer->layout_.replace_hook(state, is_muted ? nullptr : hook);
        return 0;
    }

    /// `(message)`. An error is raised anew at each call through C++ that it passes.
    static int on_error(lua_State* state) {
        HookTracer& tracer = *hooked_tracer;
        if (!tracer.is_busy_ && !std::exchange(tracer.has_reported_error_, true)) {
            // LuaJIT marks a thread whose error handler is running, and would lose the message of any further error.
            const std::uint8_t status = std::exchange(lj::thread_of(state).status, LUA_OK);
            tracer.notify(state, [&] { tracer.listener_.on_error(lua_tostring(state, 1)); });
            lj::thread_of(state).status = status;
        }
        return 0;
    }

    /// `()`: the main thread, and each coroutine that the one before it has resumed.
    static int push_threads(lua_State* state) {
        int count = 0;
        for (lua_State* thread = hooked_tracer->main_; thread != nullptr; thread = hooked_tracer->resumed_by(thread)) {
            lua_checkstack(state, 2);
            lj::push(state, lj::Word::of(lj::Tag::thread, thread));
            ++count;
        }
        return count;
    }

    /// `(function, line)`: the names of the variables in scope there, by their slots from 1.
    static int push_variables_at(lua_State* state) {
        lua_newtable(state);
        if (const TracedFunction* function = hooked_tracer->traced(lj::at(state, 1))) {
            const auto index = std::ranges::find(function->lines, lua_tointeger(state, 2)) - function->lines.begin();
            for (const lj::Variable& variable : function->info->bytecode.variables()) {
                if (variable.begin <= index && index < variable.end && !variable.name.empty()) {
                    lua_pushlstring(state, variable.name.data(), variable.name.size());
                    lua_rawseti(state, -2, variable.slot + 1);
                }
            }
        }
        return 1;
    }

    /// `(function, name)`: a closure from the same file that holds that file-level variable, and its upvalue's number.
    static int push_file_variable(lua_State* state) {
        const TracedFunction* asking = hooked_tracer->traced(lj::at(state, 1));
        if (asking == nullptr) {
            return 0;
        }
        const std::string wanted = fmt("{}:{}", asking->info->chunk->file, std::string_view(lua_tostring(state, 2)));
        const auto number_in = [&](const FunctionInfo& info) -> std::size_t {
            const auto found = std::ranges::find(info.upvalues, wanted, &FunctionInfo::Upvalue::file_variable);
            return found != info.upvalues.end() ? found - info.upvalues.begin() + 1 : 0;
        };
        if (std::ranges::none_of(asking->info->chunk->functions, number_in)) {
            return 0;
        }
        // The list below may hold closures that are garbage.
        lua_gc(state, LUA_GCCOLLECT, 0);
        int count = 0;
        lj::each_closure(state, [&](const lj::Function& closure) {
            const FunctionInfo* info = count == 0 ? hooked_tracer->lua_.code.find(closure) : nullptr;
            if (info != nullptr && info->chunk == asking->info->chunk && number_in(*info) != 0) {
                lj::push(state, lj::Word::of(lj::Tag::function, &closure));
                lua_pushinteger(state, static_cast<lua_Integer>(number_in(*info)));
                count = 2;
            }
        });
        return count;
    }

    World& world_;
    Listener& listener_;
    lj::HookLayout layout_;
    Host& host_ = Host::of(world_);
    LuaState& lua_ = LuaState::of(world_);
    lua_State* main_ = host_.state();
    bool compiles_ = host_.options().jit != ScriptOptions::Jit::off;
    lj::Word resume_;
    WatchedLines nothing_ = std::make_shared<const std::set<SourceLine>>();
    WatchedLines watched_ = nothing_;
    std::unordered_map<lj::Prototype*, TracedFunction> functions_;
    LuaRef marked_;
    int mask_ = 0;
    std::uint32_t instructions_ = 0;
    /// The listener is running, or Lua is on its behalf.
    bool is_busy_ = true;
    bool has_reported_error_ = false;
    bool is_looking_ = true;
    Evaluation* evaluation_ = nullptr;
};

} // namespace

Result<std::set<int>> stopping_lines(std::string_view source) {
    const std::unique_ptr<lua_State, void (*)(lua_State*)> state(luaL_newstate(), lua_close);
    if (luaL_loadbufferx(state.get(), source.data(), source.size(), "=line", "t") != 0) {
        return fail("{}", lua_tostring(state.get(), -1));
    }
    std::set<int> lines;
    add_stopping_lines(*lj::at(state.get(), -1).as<lj::Function>()->prototype(), lines);
    lines.erase(0);
    return lines;
}

Result<std::unique_ptr<LineTracer>> LineTracer::create(World& world, Listener& listener) {
    const Result<lj::HookLayout> layout = lj::HookLayout::probe();
    CAIRN_TRY(layout);
    auto tracer = std::make_unique<HookTracer>(world, listener, *layout);
    CAIRN_TRY(tracer->start());
    return tracer;
}

} // namespace cairn
