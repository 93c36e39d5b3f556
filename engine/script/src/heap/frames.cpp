// A frame is its function, a link and its slots. A function with `...` has two: its arguments stay in the first. Below
// the frame of a metamethod lie the address at which the interpreter goes on, and the caller's next instruction.
#include "frames.hpp"

#include <lua.hpp>

#include <ranges>

namespace cairn {
namespace {

using lj::CallKind;
using lj::Link;
using lj::Word;

constexpr std::string_view continuation_probe = R"(
    local yield = coroutine.yield
    local object = setmetatable({}, { __index = yield, __newindex = yield, __lt = yield })
    local function suspended(body)
        local thread = coroutine.create(body)
        coroutine.resume(thread)
        return thread
    end
    return pcall, xpcall, yield,
        suspended(function() return object.key end),
        suspended(function() object.key = 1 end),
        suspended(function() if not (object < object) then return 1 end end),
        suspended(function() if object < object then return 1 end end))";

Link link_of(Word word) {
    const auto link = static_cast<Link>(word.bits & 7U);
    return link == Link::lua_odd ? Link::lua : link;
}

Word make_link(Link link, std::size_t distance) {
    return {distance * sizeof(Word) | std::to_underlying(link)};
}

/// Compiled code calls `coroutine.yield` through a continuation, under which it has put itself. This leaves the call as
/// the interpreter would have made it.
void remove_trace(std::vector<Word>& words) {
    const std::size_t size = words.size();
    if (link_of(words[size - 1]) == Link::continuation && words[size - 5].tag() == lj::Tag::trace) {
        // The slot may hold a trace that an earlier call left, so the instruction must be a call to that slot.
        const std::size_t base = size - words[size - 1].bits / sizeof(Word);
        const std::uint32_t instruction = reinterpret_cast<const std::uint32_t*>(words[size - 3].bits)[-1];
        if (lj::is_call(instruction) && base + lj::called_slot(instruction) == size - 5) {
            words[size - 5] = words[size - 2];
            words[size - 4] = words[size - 3];
            words.resize(size - 3);
        }
    }
}

bool has_trusted_types(const lj::CallSite& site, std::span<const Word> slots) {
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        if ((site.numbers[slot] && slots[slot].tag() != lj::Tag::number) ||
            (site.tables[slot] && slots[slot].tag() != lj::Tag::table)) {
            return false;
        }
    }
    return true;
}

} // namespace

Result<StackFormat> StackFormat::probe(lua_State* state) {
    const int top = lua_gettop(state);
    if (luaL_loadbuffer(state, continuation_probe.data(), continuation_probe.size(), "=probe") != 0 ||
        lua_pcall(state, 0, 7, 0) != 0) {
        return fail("LuaJIT's coroutines cannot be examined: {}", lua_tostring(state, -1));
    }
    StackFormat format;
    format.pcall_ = lj::at(state, -7);
    format.xpcall_ = lj::at(state, -6);
    format.yield_ = lj::at(state, -5);
    bool matches = true;
    int index = -4;
    for (std::uint64_t* address :
         {&format.store_result_, &format.ignore_result_, &format.jump_if_true_, &format.jump_if_false_}) {
        const lj::Thread& thread = *lj::at(state, index++).as<lj::Thread>();
        matches = matches && link_of(thread.base[-1]) == Link::continuation && thread.base[-2] == format.yield_ &&
                  thread.stack[lj::Thread::bottom + 1] == make_link(Link::resume, 2);
        *address = thread.base[-4].bits;
    }
    lua_settop(state, top);
    if (!matches || format.jump_if_true_ == format.jump_if_false_) {
        return fail("this build of LuaJIT lays out its stacks otherwise than Cairn expects");
    }
    return format;
}

std::uint64_t StackFormat::continuation_of(CallKind kind, bool negates) const {
    if (kind == CallKind::tested) {
        return negates ? jump_if_false_ : jump_if_true_;
    }
    return kind == CallKind::stored ? store_result_ : kind == CallKind::ignored ? ignore_result_ : 0;
}

bool StackFormat::describe(const CodeIndex& code, StackFrame& frame, std::uint64_t return_address,
                           std::uint64_t continuation, bool is_innermost) const {
    if (is_innermost || return_address == 0) {
        return is_innermost ? frame.function == yield_ : frame.function == pcall_ || frame.function == xpcall_;
    }
    frame.info = code.find(*frame.function.as<lj::Function>());
    if (frame.info == nullptr) {
        return false;
    }
    frame.next_instruction = static_cast<std::uint32_t>(reinterpret_cast<const std::uint32_t*>(return_address) -
                                                        frame.info->prototype->code());
    frame.site = &frame.info->bytecode.call_site(frame.next_instruction);
    frame.negates = continuation == jump_if_false_;
    return frame.site->kind != CallKind::none && frame.slot_count == frame.site->slot_count &&
           continuation == continuation_of(frame.site->kind, frame.negates);
}

bool StackFormat::read(const CodeIndex& code, std::vector<Word>& words, std::vector<StackFrame>& frames) const {
    remove_trace(words);
    frames.clear();
    std::uint64_t return_address = 0;
    std::uint64_t continuation = 0;
    for (std::size_t base = words.size(), end = base; base > lj::Thread::bottom;) {
        StackFrame frame{.function = words[base - 2], .first_slot = base, .slot_count = end - base};
        if (!describe(code, frame, return_address, continuation, frames.empty())) {
            return false;
        }
        for (std::size_t slot = 0; frame.site != nullptr && slot < frame.slot_count; ++slot) {
            words[base + slot] = frame.site->live[slot] ? words[base + slot] : Word();
        }
        if (link_of(words[base - 1]) == Link::vararg) {
            frame.first_argument = base - words[base - 1].bits / sizeof(Word);
            frame.argument_count = base - 2 - frame.first_argument;
            base = frame.first_argument;
            std::fill_n(&words[base],
                        std::min<std::size_t>(frame.argument_count, frame.info->prototype->parameter_count), Word());
        }
        frames.push_back(frame);

        const Word link = words[base - 1];
        const bool is_metamethod = link_of(link) == Link::continuation;
        end = base - (is_metamethod ? 4 : 2);
        return_address = link_of(link) == Link::lua ? link.bits : is_metamethod ? words[base - 3].bits : 0;
        continuation = is_metamethod ? words[base - 4].bits : 0;
        base -= link_of(link) == Link::lua ? 2 + lj::called_slot(reinterpret_cast<const std::uint32_t*>(link.bits)[-1])
                                           : link.bits / sizeof(Word);
    }
    std::ranges::reverse(frames);
    return true;
}

std::optional<StackFormat::Stack> StackFormat::write(const CodeIndex& code, std::span<const Graph::Frame> frames,
                                                     std::span<const Word> values) const {
    // LuaJIT's limit on a stack, less room for the innermost functions.
    constexpr std::size_t most_words = 65000;
    Stack stack{std::vector<Word>(lj::Thread::bottom)};
    std::vector<Word>& words = stack.words;
    const auto take = [&](std::size_t count) {
        const std::span<const Word> taken = values.subspan(stack.shareable.size(), count);
        stack.shareable.resize(stack.shareable.size() + count);
        words.append_range(taken);
        return taken;
    };
    Word link = make_link(Link::resume, 2);
    for (const Graph::Frame& frame : frames) {
        const Word function = take(1).front();
        words.push_back(link);
        if (&frame == &frames.back() || function == pcall_ || function == xpcall_) {
            const bool has_handler = function == xpcall_;
            if ((function == yield_) != (&frame == &frames.back()) || frame.argument_count != 0 ||
                frame.slot_count != (has_handler ? 1 : 0) ||
                (has_handler && take(1).front().tag() != lj::Tag::function)) {
                return std::nullopt;
            }
            link = make_link(Link::pcall, frame.slot_count + 2);
            continue;
        }
        const FunctionInfo* info =
            function.tag() == lj::Tag::function ? code.find(*function.as<lj::Function>()) : nullptr;
        if (info == nullptr) {
            return std::nullopt;
        }
        const lj::CallSite& site = info->bytecode.call_site(frame.next_instruction);
        const bool is_vararg = info->prototype->is_vararg();
        const bool is_same_code = info->chunk->description->functions[info->number].code_hash == frame.code_key;
        if (site.kind == CallKind::none || !(is_same_code || site.resumes(frame.code_key)) ||
            frame.slot_count != site.slot_count || (!is_vararg && frame.argument_count != 0)) {
            return std::nullopt;
        }
        if (is_vararg) {
            take(frame.argument_count);
            words.insert(words.end(), {function, make_link(Link::vararg, frame.argument_count + 2)});
        }
        const std::size_t base = words.size();
        if (!has_trusted_types(site, take(frame.slot_count))) {
            return std::nullopt;
        }
        for (std::size_t slot = 0; slot < frame.slot_count; ++slot) {
            stack.shareable[stack.shareable.size() - frame.slot_count + slot] = site.captured[slot] ? base + slot : 0;
        }
        link = {reinterpret_cast<std::uint64_t>(info->prototype->code() + frame.next_instruction)};
        if (site.kind != CallKind::call) {
            words.insert(words.end(), {Word{continuation_of(site.kind, frame.negates)}, link});
            link = make_link(Link::continuation, words.size() + 2 - base);
        }
    }
    return words.size() <= most_words ? std::optional(std::move(stack)) : std::nullopt;
}

} // namespace cairn
