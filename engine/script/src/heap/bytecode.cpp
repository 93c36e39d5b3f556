// An instruction has its operation in the low byte, then A, then either C and B or the 16 bits of D.
#include "bytecode.hpp"

#include <cairn/core/bytes.hpp>
#include <cairn/core/error.hpp>
#include <cairn/core/hash.hpp>

#include <cstring>
#include <ranges>
#include <set>

namespace cairn::lj {
namespace {

/// LuaJIT's names for the operations. Those left out lie between these, or are written only by the compiler.
enum Op : std::uint8_t {
    isnev = 5,
    isnes = 7,
    isnen = 9,
    isnep = 11,
    istc = 12,
    isf = 15,
    mov = 18,
    unm = 20,
    len = 21,
    addvn = 22,
    addvv = 32,
    pow = 37,
    cat = 38,
    kstr = 39,
    kshort = 41,
    knum = 42,
    kpri = 43,
    knil = 44,
    uget = 45,
    usetv = 46,
    usets = 47,
    usetn = 48,
    usetp = 49,
    uclo = 50,
    fnew = 51,
    tnew = 52,
    tdup = 53,
    gget = 54,
    gset = 55,
    tgetv = 56,
    tgets = 57,
    tgetb = 58,
    tsetv = 60,
    tsets = 61,
    tsetb = 62,
    tsetm = 63,
    callm = 65,
    call = 66,
    callmt = 67,
    callt = 68,
    iterc = 69,
    itern = 70,
    varg = 71,
    isnext = 72,
    retm = 73,
    ret = 74,
    ret0 = 75,
    ret1 = 76,
    fori = 77,
    forl = 79,
    iterl = 82,
    jmp = 88,
};

struct Instruction {
    explicit Instruction(std::uint32_t word)
        : op(static_cast<Op>(word)), a(word >> 8U & 0xFFU), b(word >> 24U), c(word >> 16U & 0xFFU), d(word >> 16U) {}

    Op op;
    unsigned a;
    unsigned b;
    unsigned c;
    unsigned d;
};

/// From `first` up to, but without, `end`.
Slots slots_in(unsigned first, unsigned end = 256) {
    return end <= first ? Slots() : (~Slots() >> (256 - (end - first))) << first;
}

Slots one_slot(unsigned slot) {
    return Slots().set(slot);
}

Slots reads_of(Instruction in) {
    const Op op = in.op;
    if (op <= isnep) {
        return one_slot(in.a) | (op <= isnev ? one_slot(in.d) : Slots());
    }
    if (op <= len || op == usetv) {
        return one_slot(in.d);
    }
    if (op <= pow || (op >= tgetv && op <= tsetb)) {
        const bool reads_c = (op >= addvv && op <= pow) || op == tgetv || op == tsetv;
        return one_slot(in.b) | (reads_c ? one_slot(in.c) : Slots()) | (op >= tsetv ? one_slot(in.a) : Slots());
    }
    switch (op) {
    case cat:
        return slots_in(in.b, in.c + 1);
    case gset:
    case ret1:
    case iterl:
        return one_slot(in.a);
    case tsetm:
        return slots_in(in.a - 1);
    case callm:
    case callmt:
        return one_slot(in.a) | slots_in(in.a + 2);
    case call:
    case callt:
        return one_slot(in.a) | slots_in(in.a + 2, in.a + in.c + 1);
    case iterc:
        return slots_in(in.a - 3, in.a);
    case retm:
        return slots_in(in.a);
    case ret:
        return slots_in(in.a, in.a + in.d - 1);
    case fori:
    case forl:
        return slots_in(in.a, in.a + 3);
    default:
        return {};
    }
}

Slots writes_of(Instruction in) {
    const Op op = in.op;
    if (op == knil) {
        return slots_in(in.a, in.d + 1);
    }
    if ((op >= mov && op <= uget) || (op >= fnew && op <= gget) || (op >= tgetv && op <= tgetb)) {
        return one_slot(in.a);
    }
    if (op == callm || op == call || op == iterc || op == varg) {
        return op == varg && in.b != 0 ? slots_in(in.a, in.a + in.b - 1) : slots_in(in.a);
    }
    return op == fori || op == forl ? one_slot(in.a + 3) : Slots();
}

CallKind call_kind_of(Op op) {
    if (op == callm || op == call || op == iterc) {
        return CallKind::call;
    }
    if ((op >= unm && op <= pow) || op == gget || (op >= tgetv && op <= tgetb)) {
        return CallKind::stored;
    }
    if (op == gset || (op >= tsetv && op <= tsetb)) {
        return CallKind::ignored;
    }
    return op <= isnev ? CallKind::tested : CallKind::none;
}

/// What the rest of a function needs of its slots.
struct Needs {
    Slots live;
    Slots numbers;
    Slots tables;

    Needs operator|(const Needs& other) const {
        return {live | other.live, numbers | other.numbers, tables | other.tables};
    }
    Needs without(const Slots& slots) const { return {live & ~slots, numbers & ~slots, tables & ~slots}; }
    bool operator==(const Needs&) const = default;
};

/// What is needed after an instruction, given what is needed before each.
Needs needs_after(std::span<const std::uint32_t> code, std::size_t at, std::span<const Needs> before) {
    const Instruction in(code[at]);
    const std::size_t target = at + 1 + in.d - 0x8000;
    if (in.op <= isf) {
        // A test is followed by a jump, which it may skip. One that also copies its operand does so when it jumps.
        const bool copies = in.op == istc || in.op == istc + 1;
        return before[at + 1].without(copies ? one_slot(in.a) : Slots()) | before[at + 2];
    }
    if (in.op == jmp || in.op == uclo) {
        return before[target];
    }
    if (in.op == fori || in.op == forl || in.op == iterl) {
        return before[target] | before[at + 1];
    }
    const bool returns = in.op == callmt || in.op == callt || (in.op >= retm && in.op <= ret1);
    return returns ? Needs() : before[at + 1];
}

Needs own_needs(Instruction in) {
    return {reads_of(in), in.op == forl ? reads_of(in) : Slots(), in.op == tsetm ? one_slot(in.a - 1) : Slots()};
}

std::uint64_t hash_of_constant(Word value) {
    return value.tag() == Tag::string ? hash_bytes(value.as<String>()->text()) : value.is_object() ? 0 : value.bits;
}

/// A table's template holds only constants. The order of its nodes differs from run to run.
std::uint64_t hash_of_template(const Table& table) {
    std::uint64_t sum = 0;
    const auto add = [&](std::uint64_t key, Word value) {
        const std::array pair{key, hash_of_constant(value)};
        sum += value.is_nil() ? 0 : hash_bytes({reinterpret_cast<const char*>(pair.data()), sizeof pair});
    };
    for (const auto& [index, item] : std::views::enumerate(table.items())) {
        add(index, item);
    }
    for (const Node& node : table.entries()) {
        add(node.value.is_nil() ? 0 : hash_of_constant(node.key), node.value);
    }
    return sum;
}

std::uint64_t hash_of_object(const Prototype& prototype, std::uint32_t index) {
    Header* constant = prototype.object_constant(index);
    return constant->tag == Tag::table ? hash_of_template(*reinterpret_cast<Table*>(constant))
                                       : hash_of_constant(Word::of(constant->tag, constant));
}

/// An instruction with its constants' values in place of their numbers, which other lines can shift.
struct Meaning {
    /// What it does, with which slots and names.
    std::array<std::uint64_t, 4> action{};
    std::uint64_t literal = 0;
    std::uint64_t jump = 0;
};

Meaning meaning_of(const Prototype& prototype, std::span<const std::string> upvalues, Instruction in) {
    const auto object = [&](unsigned index) { return hash_of_object(prototype, index); };
    const auto number = [&](unsigned index) { return prototype.constants[index].bits; };
    if (in.op > isnev && in.op <= isnep) {
        return {{in.op, in.a}, in.op <= isnes ? object(in.d) : in.op <= isnen ? number(in.d) : in.d};
    }
    if (in.op >= addvn && in.op < addvv) {
        return {{in.op, in.a, in.b}, number(in.c)};
    }
    if (in.op >= kstr && in.op <= kpri) {
        return {{kstr, in.a}, in.op + (in.op < kshort ? object(in.d) : in.op == knum ? number(in.d) : in.d << 8U)};
    }
    if (in.op >= usetv && in.op <= usetp) {
        const std::uint64_t value = in.op == usets ? object(in.d) : in.op == usetn ? number(in.d) : in.d;
        return {{in.op, hash_bytes(upvalues[in.a]), in.op == usetv ? in.d : 0}, value};
    }
    if (in.op == uclo || in.op >= fori) {
        return {.action = {in.op, in.a}, .jump = in.d};
    }
    switch (in.op) {
    case uget:
        return {{in.op, in.a, hash_bytes(upvalues[in.d])}};
    case gget:
    case gset:
        return {{in.op, in.a, object(in.d)}};
    case tgets:
    case tsets:
        return {{in.op, in.a, in.b, object(in.c)}};
    case tdup:
        return {{tnew, in.a}, object(in.d)};
    case tnew:
    case fnew:
    case tsetm:
        return {{in.op, in.a}};
    default:
        return {{in.op, in.a, in.d}};
    }
}

std::uint64_t hash_on(std::uint64_t hash, const std::array<std::uint64_t, 4>& words, std::uint64_t more) {
    const std::array all{hash, words[0], words[1], words[2], words[3], more};
    return hash_bytes({reinterpret_cast<const char*>(all.data()), sizeof all});
}

std::uint64_t hash_on(std::uint64_t hash, const CallSite& site) {
    return hash_bytes(fmt("{} {} {}", hash, site.live.to_string(), site.captured.to_string()));
}

} // namespace

bool is_call(std::uint32_t instruction) {
    return call_kind_of(Instruction(instruction).op) == CallKind::call;
}

Bytecode::Bytecode(Prototype& prototype) : prototype_(&prototype) {
    for (std::uint32_t& word : std::span(prototype.code(), prototype.code_size)) {
        if (const Op op = Instruction(word).op; op == isnext || op == itern) {
            word = (word & ~0xFFU) | (op == isnext ? jmp : iterc);
        }
        code_.push_back(word);
    }
}

std::uint64_t Bytecode::hash() const {
    Hasher hasher;
    hasher.add(prototype_->parameter_count);
    for (const std::uint32_t word : code_) {
        hasher.add(word);
    }
    for (const Word number : std::span(prototype_->constants, prototype_->number_constant_count)) {
        hasher.add(number.bits);
    }
    for (std::uint32_t index = 0; index < prototype_->object_constant_count; ++index) {
        Header* constant = prototype_->object_constant(index);
        if (constant->tag == Tag::prototype) {
            // Which of this function's variables it captures.
            const auto& child = *reinterpret_cast<Prototype*>(constant);
            for (const std::uint16_t capture : std::span(child.captures, child.upvalue_count)) {
                hasher.add((capture & Prototype::captures_slot) != 0 ? capture & 0xFF : -1);
            }
        } else {
            hasher.add(hash_of_object(*prototype_, index));
        }
    }
    return hasher.finish() ^ hash_of_names(upvalue_names());
}

std::vector<std::string> Bytecode::upvalue_names() const {
    std::vector<std::string> names;
    for (const char* name = prototype_->upvalue_names; names.size() < prototype_->upvalue_count;) {
        name += names.emplace_back(name).size() + 1;
    }
    return names;
}

std::uint64_t hash_of_names(std::span<const std::string> names) {
    return hash_bytes(join(names));
}

std::vector<Bytecode::Child> Bytecode::children() const {
    std::vector<Child> found;
    for (std::uint32_t at = 0; at < code_.size(); ++at) {
        if (const Instruction in(code_[at]); in.op == fnew) {
            found.push_back({reinterpret_cast<Prototype*>(prototype_->object_constant(in.d)), at});
        }
    }
    return found;
}

std::vector<Variable> Bytecode::variables() const {
    // Each is a name that ends with a zero, or one byte for a loop's own variable; then how far its scope begins after
    // the last one's, and how long it is.
    constexpr unsigned char first_letter = 7;
    std::vector<Variable> all;
    std::vector<std::uint32_t> open_ends;
    const char* end = reinterpret_cast<const char*>(prototype_) + prototype_->size;
    ByteReader in({prototype_->variables, end});
    for (std::uint32_t begin = 0; in.left() > 0 && *(end - in.left()) != 0;) {
        const char* text = end - in.left();
        Variable variable{static_cast<unsigned char>(*text) < first_letter ? "" : text};
        in.take(variable.name.size() + 1);
        variable.begin = begin += static_cast<std::uint32_t>(in.get_count());
        variable.end = begin + static_cast<std::uint32_t>(in.get_count());
        while (!open_ends.empty() && open_ends.back() <= begin) {
            open_ends.pop_back();
        }
        variable.slot = static_cast<std::uint8_t>(open_ends.size());
        open_ends.push_back(variable.end);
        all.push_back(variable);
    }
    return all;
}

const Variable* Bytecode::captured_variable(std::span<const Variable> variables, const Child& child,
                                            std::uint8_t slot) {
    // The scope of a `local function` begins just after its closure is made.
    const auto found = std::ranges::find_if(variables, [&](const Variable& variable) {
        return variable.slot == slot && variable.begin <= child.made_at + 1 && child.made_at < variable.end;
    });
    return found != variables.end() ? &*found : nullptr;
}

bool Bytecode::is_outermost(const Variable& variable) const {
    // After the last return come only copies of earlier ones.
    return std::ranges::all_of(code_ | std::views::drop(variable.end - 1), [](std::uint32_t word) {
        const Op op = Instruction(word).op;
        return op == callmt || op == callt || (op >= retm && op <= ret1);
    });
}

std::vector<int> Bytecode::stopping_lines() const {
    // Each instruction but the function's header has an offset from the first line, as wide as the largest needs.
    const auto line_of = [&](std::size_t index) {
        const std::size_t width = prototype_->line_count < 256 ? 1 : prototype_->line_count < 65536 ? 2 : 4;
        std::int32_t offset = 0;
        std::memcpy(&offset, static_cast<const char*>(prototype_->lines) + (index - 1) * width, width);
        return prototype_->first_line + offset;
    };
    std::vector<int> lines(code_.size());
    std::set<int> seen;
    for (std::size_t index = 1; index < code_.size(); ++index) {
        const Instruction in(code_[index]);
        // A test runs the jump after it as part of itself.
        if (in.op == jmp && index > 1 && Instruction(code_[index - 1]).op <= isf) {
            continue;
        }
        // LuaJIT gives the making of a function the line of its `end`, where a breakpoint is meant for its return.
        const int line = in.op == fnew
                             ? reinterpret_cast<const Prototype*>(prototype_->object_constant(in.d))->first_line
                             : line_of(index);
        if (seen.insert(line).second || in.op == forl || in.op == iterc || in.op == itern) {
            lines[index] = line;
        }
    }
    return lines;
}

int Bytecode::call_count() const {
    return static_cast<int>(std::ranges::count_if(
        code_, [](std::uint32_t word) { return Instruction(word).op >= callm && Instruction(word).op <= callt; }));
}

void Bytecode::find_call_sites() const {
    // Liveness analysis, backwards until nothing changes.
    std::vector<Needs> before(code_.size() + 2);
    for (bool has_changed = true; std::exchange(has_changed, false);) {
        for (std::size_t at = code_.size() - 1; at > 0; --at) {
            const Instruction in(code_[at]);
            Needs needs = needs_after(code_, at, before).without(writes_of(in)) | own_needs(in);
            // The start of a loop checks and converts its three numbers.
            needs.numbers &= in.op == fori ? ~reads_of(in) : ~Slots();
            has_changed |= std::exchange(before[at], needs) != needs;
        }
    }
    const std::vector<Variable> all = variables();
    std::vector<const Variable*> captured;
    for (const Child& child : children()) {
        for (const std::uint16_t capture : std::span(child.prototype->captures, child.prototype->upvalue_count)) {
            if ((capture & Prototype::captures_slot) != 0) {
                captured.push_back(captured_variable(all, child, static_cast<std::uint8_t>(capture)));
            }
        }
    }
    std::erase(captured, nullptr);

    sites_.resize(1);
    site_indices_.resize(code_.size());
    for (std::uint32_t at = 1; at < code_.size(); ++at) {
        const Instruction in(code_[at]);
        CallSite site{call_kind_of(in.op)};
        if (site.kind == CallKind::none) {
            continue;
        }
        site.slot_count = static_cast<std::uint8_t>(site.kind == CallKind::call ? in.a : prototype_->frame_size);
        for (const Variable* variable : captured) {
            site.captured[variable->slot] =
                site.captured[variable->slot] || (variable->begin <= at && at < variable->end);
        }
        const Needs needs = needs_after(code_, at, before).without(writes_of(in));
        site.live = needs.live | site.captured;
        site.numbers = needs.numbers;
        site.tables = needs.tables;
        site_indices_[at] = static_cast<std::uint32_t>(sites_.size());
        sites_.push_back(site);
    }
}

void Bytecode::find_resume_keys() const {
    const std::vector<std::string> upvalues = upvalue_names();
    std::uint64_t shape = prototype_->parameter_count;
    std::uint64_t so_far = shape;
    for (std::uint32_t at = 1; at < code_.size(); ++at) {
        const Meaning meaning = meaning_of(*prototype_, upvalues, Instruction(code_[at]));
        shape = hash_on(shape, meaning.action, meaning.jump);
        so_far = hash_on(so_far, meaning.action, meaning.literal);
        if (site_indices_[at] != 0) {
            sites_[site_indices_[at]].resume_key = so_far;
        }
    }
    for (CallSite& site : std::span(sites_).subspan(1)) {
        site.resume_key = hash_on(shape, site) << 32U | hash_on(site.resume_key, site) >> 32U;
    }
}

const CallSite& Bytecode::call_site(std::uint32_t next) const {
    if (sites_.empty()) {
        find_call_sites();
        find_resume_keys();
    }
    return sites_[next - 1 < site_indices_.size() ? site_indices_[next - 1] : 0];
}

} // namespace cairn::lj
