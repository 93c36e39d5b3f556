#pragma once

#include "luajit.hpp"

#include <bitset>
#include <vector>

namespace cairn::lj {

using Slots = std::bitset<256>;

/// How a function called the frame above its own.
enum class CallKind : std::uint8_t {
    /// No coroutine that can be saved waits at this instruction.
    none,
    call,
    // Metamethods, by what is done with the result.
    stored,
    ignored,
    tested,
};

/// What a frame holds while one of its instructions is under way.
struct CallSite {
    CallKind kind = CallKind::none;
    std::uint8_t slot_count = 0;
    /// The slots that will be read. Compiled code leaves anything at all in the others.
    Slots live;
    /// The variables that closures may share.
    Slots captured;
    /// The slots whose type the interpreter takes on trust.
    Slots numbers;
    Slots tables;
    /// What a save holds of the code that a coroutine waits in. The high half is a hash of the whole function but for
    /// its literals. The low half is one of the function as far as this instruction, and of the slots that are live.
    std::uint64_t resume_key = 0;

    /// Whether a frame that was saved with that key may go on here.
    bool resumes(std::uint64_t saved_key) const {
        const std::uint64_t difference = saved_key ^ resume_key;
        return difference >> 32U == 0 || difference << 32U == 0;
    }
};

/// A local variable, with the instructions in which it is in scope.
struct Variable {
    /// Empty for one that a `for` loop uses.
    std::string_view name;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::uint8_t slot = 0;
};

/// A copy of a function's instructions from before it first ran, since the compiler rewrites them.
class Bytecode {
public:
    /// Also turns the function's `pairs` loops into ordinary ones. LuaJIT would as it first entered each, on finding
    /// that a game's `pairs` is not its own; but a loaded coroutine may resume inside a loop that was never entered.
    explicit Bytecode(Prototype& prototype);

    /// Equal for functions that do the same, wherever their lines are and whatever the functions within them do.
    std::uint64_t hash() const;
    std::vector<std::string> upvalue_names() const;

    struct Child {
        Prototype* prototype = nullptr;
        /// The instruction that makes its closures.
        std::uint32_t made_at = 0;
    };
    /// In the order of the source.
    std::vector<Child> children() const;

    std::vector<Variable> variables() const;
    /// The variable in a slot when a child captures it. Null if there is none.
    static const Variable* captured_variable(std::span<const Variable> variables, const Child& child,
                                             std::uint8_t slot);
    /// Whether the variable is in scope until the function's end.
    bool is_outermost(const Variable& variable) const;

    int call_count() const;

    /// By instruction: its line where a debugger stops before it, and otherwise zero. Those are the first instruction
    /// of each line, and for a loop, one instruction in each round.
    std::vector<int> stopping_lines() const;

    /// For the instruction before `next`. Any number is safe.
    const CallSite& call_site(std::uint32_t next) const;

private:
    void find_call_sites() const;
    void find_resume_keys() const;

    Prototype* prototype_;
    std::vector<std::uint32_t> code_;
    /// By instruction: its index in `sites_`, of which the first is no call. Filled when first needed.
    mutable std::vector<std::uint32_t> site_indices_;
    mutable std::vector<CallSite> sites_;
};

bool is_call(std::uint32_t instruction);

/// The slot of the function that a call instruction calls.
inline std::uint8_t called_slot(std::uint32_t instruction) {
    return static_cast<std::uint8_t>(instruction >> 8U);
}

/// The part of `Bytecode::hash` that comes from the names of upvalues. An exclusive or takes it out again.
std::uint64_t hash_of_names(std::span<const std::string> names);

} // namespace cairn::lj
