#include "spirv.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <optional>
#include <set>

namespace cairn::gpu {
namespace {

// The numbers and the layouts of instructions are from the SPIR-V specification, sections 2.3 and 3.
constexpr std::size_t header_words = 5;
constexpr std::size_t id_count_word = 3;

enum class Op : std::uint8_t {
    constant_true = 41,
    constant_false = 42,
    constant = 43,
    constant_composite = 44,
    spec_constant = 50,
    spec_constant_composite = 51,
    function_end = 56,
    store = 62,
    decorate = 71,
    composite_extract = 81,
    image_write = 99,
    logical_or = 166,
    logical_and = 167,
    logical_not = 168,
    select = 169,
    equal = 170,
    not_equal = 171,
    shift_right = 194,
    bitwise_and = 199,
    phi = 245,
    loop_merge = 246,
    selection_merge = 247,
    label = 248,
    branch = 249,
    branch_conditional = 250,
    branch_switch = 251,
    unreachable = 255,
    /// Stands for every larger number.
    other = 0,
};

using Id = std::uint32_t;
/// Its first word is its length and its opcode. If it has a result, the second is its type and the third its ID.
using Instruction = std::span<const std::uint32_t>;

Op op_of(Instruction instruction) {
    const std::uint32_t number = instruction[0] & 0xFFFFU;
    return number <= 0xFFU ? static_cast<Op>(number) : Op::other;
}

std::vector<Instruction> instructions_of(const Spirv& code) {
    std::vector<Instruction> instructions;
    for (std::size_t at = header_words; at < code.size(); at += code[at] >> 16U) {
        instructions.emplace_back(&code[at], code[at] >> 16U);
    }
    return instructions;
}

/// The values that are the same in every invocation, as far as the tests of features need them.
class KnownValues {
public:
    explicit KnownValues(std::size_t id_count) : values_(id_count) {}

    /// A number's bits, or 0 or 1 for a bool.
    std::optional<std::uint32_t> scalar(Id id) const {
        return values_[id] && values_[id]->size == 1 ? std::optional(values_[id]->words[0]) : std::nullopt;
    }

    void learn_from(Instruction instruction) {
        if (const std::optional<Value> value = evaluate(instruction)) {
            values_[instruction[2]] = value;
        }
    }

private:
    struct Value {
        std::array<std::uint32_t, 4> words{};
        std::size_t size = 1;

        bool operator==(const Value&) const = default;
    };

    static Value from_bool(bool truth) { return {{truth ? 1U : 0U}}; }

    std::optional<Value> vector_of(std::span<const Id> members) const {
        Value vector{.size = members.size()};
        if (members.size() < 2 || members.size() > vector.words.size()) {
            return std::nullopt;
        }
        for (std::size_t index = 0; index < members.size(); ++index) {
            const std::optional<std::uint32_t> member = scalar(members[index]);
            if (!member) {
                return std::nullopt;
            }
            vector.words.at(index) = *member;
        }
        return vector;
    }

    /// `entries` are pairs of a value and the block that it comes from.
    std::optional<Value> common_to(std::span<const Id> entries) const {
        for (std::size_t at = 2; at < entries.size(); at += 2) {
            if (values_[entries[at]] != values_[entries[0]]) {
                return std::nullopt;
            }
        }
        return values_[entries[0]];
    }

    std::optional<Value> combine(Instruction instruction, auto operation) const {
        const std::optional<std::uint32_t> left = scalar(instruction[3]);
        const std::optional<std::uint32_t> right = scalar(instruction.back());
        return left && right ? std::optional(Value{{static_cast<std::uint32_t>(operation(*left, *right))}})
                             : std::nullopt;
    }

    std::optional<Value> evaluate(Instruction instruction) const {
        switch (op_of(instruction)) {
        case Op::constant_true:
            return from_bool(true);
        case Op::constant_false:
            return from_bool(false);
        case Op::constant:
        case Op::spec_constant:
            return instruction.size() == 4 ? std::optional(Value{{instruction[3]}}) : std::nullopt;
        case Op::constant_composite:
        case Op::spec_constant_composite:
            return vector_of(instruction.subspan(3));
        case Op::composite_extract:
            return values_[instruction[3]].transform(
                [&](const Value& vector) { return Value{{vector.words.at(instruction[4])}}; });
        case Op::select:
            return scalar(instruction[3]).and_then([&](std::uint32_t truth) {
                return values_[instruction[truth != 0 ? 4 : 5]];
            });
        case Op::phi:
            return common_to(instruction.subspan(3));
        case Op::logical_not:
            return scalar(instruction[3]).transform([](std::uint32_t truth) { return from_bool(truth == 0); });
        case Op::logical_or:
            return combine(instruction, std::bit_or());
        case Op::logical_and:
        case Op::bitwise_and:
            return combine(instruction, std::bit_and());
        case Op::equal:
            return combine(instruction, std::equal_to());
        case Op::not_equal:
            return combine(instruction, std::not_equal_to());
        case Op::shift_right:
            return combine(instruction, [](std::uint32_t bits, std::uint32_t count) { return bits >> (count & 31U); });
        default:
            return std::nullopt;
        }
    }

    std::vector<std::optional<Value>> values_;
};

/// Copies the blocks that can be reached, in one pass: glslang puts each block after all that lead to it, except by a
/// loop's way back.
class LiveBlocks {
public:
    explicit LiveBlocks(const Spirv& code)
        : known_(code[id_count_word]), ids_(code[id_count_word]), out_(code.begin(), code.begin() + header_words) {
        const std::vector<Instruction> instructions = instructions_of(code);
        for (std::size_t at = 0; at < instructions.size(); ++at) {
            const Instruction instruction = instructions[at];
            const Op op = op_of(instruction);
            if (op == Op::label) {
                begin_block(instruction[1]);
            } else if (!is_live_ && op != Op::function_end) {
                remove(instruction);
            } else if (const std::optional<Id> arm =
                           op == Op::selection_merge ? decided_arm(instructions[at + 1]) : std::nullopt) {
                branch_to(*arm);
                write(Op::branch, {*arm});
                ++at;
            } else {
                copy(instruction);
            }
        }
    }

    /// Nothing if it refers to a block that is gone.
    std::optional<Spirv> result() const {
        if (std::ranges::any_of(ids_, [](const Use& id) { return id.is_needed && id.is_removed; })) {
            return std::nullopt;
        }
        Spirv result(out_.begin(), out_.begin() + header_words);
        for (const Instruction instruction : instructions_of(out_)) {
            if (op_of(instruction) != Op::decorate || !ids_[instruction[1]].is_removed) {
                result.insert(result.end(), instruction.begin(), instruction.end());
            }
        }
        return result;
    }

private:
    struct Use {
        bool is_passed = false;
        bool is_reached = false;
        /// A construct ends at this block, which must therefore exist even if nothing reaches it.
        bool is_merge = false;
        bool is_needed = false;
        bool is_removed = false;
    };

    std::optional<Id> decided_arm(Instruction branch) const {
        if (op_of(branch) != Op::branch_conditional) {
            return std::nullopt;
        }
        return known_.scalar(branch[1]).transform([&](std::uint32_t truth) { return branch[truth != 0 ? 2 : 3]; });
    }

    void write(Op op, const std::vector<std::uint32_t>& operands) {
        out_.push_back(static_cast<std::uint32_t>((operands.size() + 1) << 16U) | static_cast<std::uint32_t>(op));
        out_.insert(out_.end(), operands.begin(), operands.end());
    }

    void begin_block(Id label) {
        Use& use = ids_[label];
        is_live_ = use.is_reached || block_ == 0;
        use.is_passed = true;
        use.is_removed = !is_live_;
        block_ = label;
        if (is_live_ || use.is_merge) {
            write(Op::label, {label});
        }
        if (!is_live_ && use.is_merge) {
            write(Op::unreachable, {});
        }
    }

    void branch_to(Id label) {
        ids_[label].is_reached = true;
        ids_[label].is_needed = true;
        edges_.emplace(block_, label);
    }

    void remove(Instruction instruction) {
        const Op op = op_of(instruction);
        // Of the instructions that a vertex or fragment stage can have, only these lack a result.
        if (instruction.size() > 2 && op != Op::store && op != Op::image_write && op < Op::loop_merge) {
            ids_[instruction[2]].is_removed = true;
        }
    }

    /// Keeps the entries from blocks that still lead here.
    void copy_phi(Instruction phi) {
        std::vector<std::uint32_t> operands{phi[1], phi[2]};
        for (std::size_t at = 3; at < phi.size(); at += 2) {
            const Id from = phi[at + 1];
            if (!ids_[from].is_passed || from == block_ || edges_.contains({from, block_})) {
                ids_[from].is_needed = true;
                operands.insert(operands.end(), {phi[at], from});
            }
        }
        write(Op::phi, operands);
        known_.learn_from(std::span(out_).last(operands.size() + 1));
    }

    void copy(Instruction instruction) {
        switch (op_of(instruction)) {
        case Op::phi:
            copy_phi(instruction);
            return;
        case Op::function_end:
            block_ = 0;
            is_live_ = true;
            break;
        case Op::loop_merge:
            ids_[instruction[2]].is_needed = true;
            [[fallthrough]];
        case Op::selection_merge:
            ids_[instruction[1]].is_merge = true;
            break;
        case Op::branch:
            branch_to(instruction[1]);
            break;
        case Op::branch_conditional:
            branch_to(instruction[2]);
            branch_to(instruction[3]);
            break;
        case Op::branch_switch:
            for (std::size_t at = 2; at < instruction.size(); at += 2) {
                branch_to(instruction[at]);
            }
            break;
        default:
            known_.learn_from(instruction);
        }
        out_.insert(out_.end(), instruction.begin(), instruction.end());
    }

    KnownValues known_;
    std::vector<Use> ids_;
    std::set<std::pair<Id, Id>> edges_;
    Spirv out_;
    /// Zero before a function's first block.
    Id block_ = 0;
    bool is_live_ = true;
};

} // namespace

Spirv with_constants(std::span<const std::byte> spirv, std::span<const std::uint32_t> constants) {
    Spirv code(spirv.size() / sizeof(std::uint32_t));
    std::memcpy(code.data(), spirv.data(), spirv.size());
    for (const Instruction instruction : instructions_of(code)) {
        if (op_of(instruction) == Op::spec_constant) {
            code[&instruction[3] - code.data()] = constants[instruction[3]];
        }
    }
    return code;
}

Spirv without_dead_branches(const Spirv& code) {
    return LiveBlocks(code).result().value_or(code);
}

} // namespace cairn::gpu
