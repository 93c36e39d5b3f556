#pragma once

#include "code_index.hpp"

namespace cairn {

/// One function on the stack of a suspended coroutine. Its members index the words of that stack.
struct StackFrame {
    lj::Word function;
    /// These two are null for `pcall`, `xpcall` and `coroutine.yield`.
    const FunctionInfo* info = nullptr;
    const lj::CallSite* site = nullptr;
    std::uint32_t next_instruction = 0;
    bool negates = false;
    /// The `...` of a function that has it, after a nil for each named parameter.
    std::size_t first_argument = 0;
    std::size_t argument_count = 0;
    std::size_t first_slot = 0;
    std::size_t slot_count = 0;
};

/// Reads and writes the stacks of suspended coroutines.
class StackFormat {
public:
    /// Finds the library's own addresses by suspending a few coroutines.
    static Result<StackFormat> probe(lua_State* state);

    /// Finds the frames of a stack, outermost first. Returns false if a save could not name one of them. It first
    /// removes from `words` what only compiled code needs, and sets to nil the slots that will never be read.
    bool read(const CodeIndex& code, std::vector<lj::Word>& words, std::vector<StackFrame>& frames) const;

    /// The stack with these untrusted frames, whose `function`s, extra arguments and slots are `values` in turn.
    struct Stack {
        std::vector<lj::Word> words;
        /// For each of `values`: its index in `words` if it is a variable that closures may share, and otherwise zero.
        std::vector<std::size_t> shareable;
    };
    /// Nothing if the interpreter could not safely resume it.
    std::optional<Stack> write(const CodeIndex& code, std::span<const Graph::Frame> frames,
                               std::span<const lj::Word> values) const;

private:
    bool describe(const CodeIndex& code, StackFrame& frame, std::uint64_t return_address, std::uint64_t continuation,
                  bool is_innermost) const;
    std::uint64_t continuation_of(lj::CallKind kind, bool negates) const;

    lj::Word pcall_;
    lj::Word xpcall_;
    lj::Word yield_;
    /// Where the interpreter goes on after a metamethod.
    std::uint64_t store_result_ = 0;
    std::uint64_t ignore_result_ = 0;
    std::uint64_t jump_if_true_ = 0;
    std::uint64_t jump_if_false_ = 0;
};

} // namespace cairn
