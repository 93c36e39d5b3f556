// The program that libFuzzer drives. `--target=NAME` chooses the reader; libFuzzer ignores flags with two dashes.
#include "src/target.hpp"

#include <cairn/core/files.hpp>
#include <cairn/core/random.hpp>

#include <algorithm>
#include <iostream>

namespace cairn::fuzz {
namespace {

Target selected_target;

std::string flag(std::span<char*> arguments, std::string_view name) {
    const auto found = std::ranges::find_if(arguments, [&](std::string_view word) { return word.starts_with(name); });
    return found == arguments.end() ? "" : *found + name.size();
}

/// Without `--target` it lists the targets, and with `--seeds=FOLDER` it writes the target's seeds and findings there.
void start(std::span<char*> arguments) {
    const std::vector<Target> targets = all_targets();
    const auto found = std::ranges::find(targets, flag(arguments, "--target="), &Target::name);
    if (found == targets.end()) {
        std::ranges::for_each(targets, [](const Target& target) { std::cout << target.name << '\n'; });
        std::exit(0);
    }
    selected_target = *found;
    if (const std::filesystem::path folder = flag(arguments, "--seeds="); !folder.empty()) {
        Inputs inputs = selected_target.seeds();
        inputs.merge(selected_target.findings());
        for (const auto& [name, bytes] : inputs) {
            must(write_file(folder / name, bytes));
        }
        std::exit(0);
    }
}

/// The strings, numbers, lists and objects of a JSON text, roughly.
std::vector<std::string_view> values_in(std::string_view text) {
    std::vector<std::string_view> values;
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < text.size(); ++at) {
        std::size_t start = at;
        if (text[at] == '"') {
            at = std::min(text.find('"', at + 1), text.size() - 1);
        } else if (std::string_view("-0123456789").contains(text[at])) {
            at = std::min(text.find_first_not_of("-+.e0123456789", at), text.size()) - 1;
        } else if (text[at] == '[' || text[at] == '{') {
            open.push_back(at);
            continue;
        } else if ((text[at] == ']' || text[at] == '}') && !open.empty()) {
            start = open.back();
            open.pop_back();
        } else {
            continue;
        }
        values.push_back(text.substr(start, at + 1 - start));
    }
    return values;
}

/// Replaces one JSON value with an edge case or another value of the text. Most byte mutations only break the syntax.
std::string mutate_json_value(std::string_view input, Random random) {
    static constexpr std::array edges{"0",          "1",    "2",    "3",    "-1",    "0.5",  "1e-30", "1e-9",
                                      "0.001",      "255",  "1000", "1e4",  "65536", "1e6",  "-1e6",  "2147483647",
                                      "4294967296", "1e12", "1e15", "1e18", "-1e18", "1e38", "1e300", "-1e300",
                                      "null",       "true", "[]",   "{}",   "\"\""};
    const auto one_of = [&](const auto& items) -> std::string_view { return items[random.next_bits() % items.size()]; };
    const std::vector<std::string_view> values = values_in(split_at_zero(input).first);
    if (values.empty()) {
        return std::string(input);
    }
    const std::string_view old = one_of(values);
    std::string_view changed = one_of(edges);
    if (std::string_view("\"[{").contains(old.front()) && random.next() < 0.9) {
        std::vector<std::string_view> same_kind = values;
        std::erase_if(same_kind, [&](std::string_view value) { return value.front() != old.front(); });
        changed = one_of(same_kind);
    }
    return std::string(input).replace(old.data() - input.data(), old.size(), changed);
}

} // namespace
} // namespace cairn::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" {

std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t capacity);

int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    cairn::fuzz::start(std::span(*arguments, *count));
    return 0;
}

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const cairn::Status outcome = cairn::fuzz::selected_target.run({data, size});
    if (static const bool verbose = std::getenv("CAIRN_FUZZ_VERBOSE") != nullptr; verbose) {
        std::cout << (outcome ? "accepted" : summarize(outcome.error())) << '\n';
    }
    return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t capacity, unsigned seed) {
    if (!cairn::fuzz::selected_target.is_json || seed % 3 == 0) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    return cairn::fuzz::mutate_json_value({data, size}, {seed}).copy(data, capacity);
}
}
// NOLINTEND(readability-identifier-naming)
