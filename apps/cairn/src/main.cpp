#include "commands.hpp"
#include "paths.hpp"

#include <cairn/app/test.hpp>
#include <cairn/core/log.hpp>

#include <CLI/CLI.hpp>

#include <charconv>

namespace cairn {
namespace {

constexpr int failure = 1;
constexpr int wrong_usage = 2;

/// CLI11's own reading takes "010" for 8, and lets a number that is too large become the largest.
template <class Number>
Number parse_number(const std::string& flag, const std::string& text, Number least, Number most) {
    Number number = 0;
    const char* end = text.data() + text.size();
    if (const auto parsed = std::from_chars(text.data(), end, number);
        parsed.ec != std::errc() || parsed.ptr != end || number < least || number > most) {
        throw CLI::ValidationError(flag, fmt("expected a whole number from {} to {}, got '{}'", least, most, text));
    }
    return number;
}

template <class Number>
void add_number(CLI::App& command, const std::string& flag, auto& target, Number least, Number most,
                const std::string& help) {
    const auto read = [=, &target](const std::string& text) { target = parse_number(flag, text, least, most); };
    command.add_option_function<std::string>(flag, read, help)->type_name("N");
}

glm::ivec2 parse_size(const std::string& text) {
    const std::size_t cross = text.find_first_of("xX");
    if (cross == std::string::npos) {
        throw CLI::ValidationError("--size", fmt("expected a width and a height, as in 1280x720, got '{}'", text));
    }
    return {parse_number("--size", text.substr(0, cross), 1, Image::longest_side),
            parse_number("--size", text.substr(cross + 1), 1, Image::longest_side)};
}

void add_engine_flags(CLI::App& run, RunOptions& options) {
    add_number(run, "--threads", options.threads, 1, 256, "Threads to work on (default: one for each core)");
    const std::map<std::string, ScriptOptions::Jit> modes{
        {"on", ScriptOptions::Jit::on}, {"off", ScriptOptions::Jit::off}, {"log", ScriptOptions::Jit::log}};
    run.add_option_function<std::string>(
           "--jit", [modes, &options](const std::string& mode) { options.jit = modes.at(mode); },
           "Compile Lua, interpret it, or compile it and list the traces (default: on)")
        ->check(CLI::IsMember({"on", "off", "log"}))
        ->type_name("");
}

void add_recording_flags(CLI::App& run, RunOptions& options) {
    CLI::Option* record =
        run.add_option("--record", options.record, "Write all that is needed to play this run again")->type_name("F");
    add_number(run, "--hash-every", options.hash_every, 1, INT_MAX,
               "With --record: ticks between state hashes (default: a second's)");
    CLI::Option* random =
        run.add_flag("--random-input", options.random_input, "Press keys and move the mouse at random, by --seed");
    run.add_option_function<std::string>(
           "--saves", [&](const std::string& folder) { options.saves = folder; },
           "Keep saves here (default: in the user's data folder)")
        ->type_name("DIR");
    CLI::Option* load =
        run.add_option("--load", options.load, "Load this save before the first tick")->type_name("SLOT");
    CLI::Option* replay = run.add_option("--replay", options.replay, "Play a recording, and exit 1 where it diverges")
                              ->type_name("F")
                              ->excludes(record, random, load);
    run.add_flag("--unchecked", options.unchecked, "With --replay: only warn where it diverges")->needs(replay);
}

void add_run_flags(CLI::App& run, RunOptions& options) {
    run.add_flag("--headless", options.headless, "No window, and as fast as the machine can");
    run.add_flag("--render", options.render, "With --headless: draw every tick, not only for a screenshot");
    add_number<std::int64_t>(run, "--ticks", options.ticks, 0, INT64_MAX, "Stop after this many ticks");
    add_number<std::uint64_t>(run, "--seed", options.seed, 0, UINT64_MAX, "Seeds math.random (default: 0)");
    add_engine_flags(run, options);
    run.add_option_function<std::string>(
           "--size", [&](const std::string& text) { options.size = parse_size(text); },
           "The picture's size in pixels (default: from cairn.json)")
        ->type_name("WxH");
    run.add_option("--screenshot", options.screenshot, "Write a picture of the last tick")
        ->check([](const std::string& file) {
            const std::filesystem::path extension = std::filesystem::path(file).extension();
            return extension.empty() || extension == ".png" || extension == ".PNG" ? ""
                                                                                   : "screenshots are written as .png";
        })
        ->type_name("F.png");
    run.add_option("--stats", options.stats, "Write the state hash, timings and draw counts")->type_name("F.json");
}

void add_paths_flags(CLI::App& paths, PathsOptions& options) {
    paths.add_option("MAP", options.map, "A MovingAI or plain text map")->required()->type_name("");
    paths.add_option("SCEN", options.scenario, "A MovingAI scenario for it")->required()->type_name("");
    add_number(paths, "--agents", options.agents, 1, INT_MAX, "Take the first N of the scenario (default: all)");
    paths.add_option("--time-limit", options.time_limit, "Seconds to find and improve a solution in (default: 10)")
        ->check([](const std::string& text) {
            const double seconds = std::strtod(text.c_str(), nullptr);
            return seconds > 0 && seconds <= 1e6 ? "" : "expected seconds, above 0 and up to 1000000";
        })
        ->type_name("S");
    paths.add_flag("--first", options.first, "Stop at the first solution");
    paths.add_option("--output", options.output, "Write the result and every path")->type_name("F.json");
    add_number<std::uint64_t>(paths, "--seed", options.seed, 0, UINT64_MAX, "Seeds the search (default: 0)");
    add_number(paths, "--threads", options.threads, 1, 256, "Threads to work on (default: one for each core)");
}

int exit_code_of(const Status& status) {
    if (!status) {
        log::error(describe(status.error()));
    }
    return status ? 0 : failure;
}

int run_tool(int argument_count, char** arguments) {
    CLI::App tool("Cairn, a code-first 3D game engine.", "cairn");
    tool.set_version_flag("--version", "cairn " CAIRN_VERSION);
    tool.require_subcommand(0, 1);
    tool.footer("Exit codes: 0 success, 1 the game or its content failed, 2 wrong usage.");

    std::filesystem::path new_folder;
    CLI::App& create = *tool.add_subcommand("new", "Make a small working game, with editor completion set up");
    create.add_option("DIR", new_folder, "A folder that is missing or empty")->required()->type_name("");

    RunOptions options;
    CLI::App& run = *tool.add_subcommand("run", "Play a game, in a window or headless");
    run.add_option("DIR", options.folder, "The game's folder (default: this one)")->type_name("");
    add_run_flags(run, options);
    add_recording_flags(run, options);

    TestOptions tests;
    CLI::App& test = *tool.add_subcommand("test", "Run a game's tests/*_test.lua, each test in a fresh world");
    test.add_option("DIR", tests.run.folder, "The game's folder (default: this one)")->type_name("");
    test.add_option("--filter", tests.filter, "Only the tests with this in their name or their file's")
        ->type_name("TEXT");
    test.add_flag("--update", tests.update, "Store the screenshots that differ, instead of failing");
    test.add_option("--junit", tests.junit, "Write the results as JUnit XML")->type_name("F.xml");
    add_engine_flags(test, tests.run);

    std::filesystem::path file;
    CLI::App& view =
        *tool.add_subcommand("view", "Show a model, an image, a material or a heightmap, with an orbit camera");
    view.add_option("FILE", file, "Shown again whenever it is saved")->required()->type_name("");
    std::string clip;
    view.add_option("--clip", clip, "The clip to play first (default: one named idle, else the first)")
        ->type_name("NAME");
    add_run_flags(view, options);

    bool json = false;
    CLI::App& info = *tool.add_subcommand("info", "Print what a model, an image, a material or a heightmap holds");
    info.add_option("FILE", file, "Lengths are in metres, after any import settings")->required()->type_name("");
    info.add_flag("--json", json, "Print it as JSON");

    std::string import;
    for (CLI::App* command : {&view, &info}) {
        command->add_option("--import", import, "Import settings, as in assets.json")->type_name("JSON");
    }

    bool prune = false;
    CLI::App& check =
        *tool.add_subcommand("check", "List every error in a game's settings, assets, scenes and scripts");
    check.add_option("DIR", options.folder, "The game's folder (default: this one)")->type_name("");
    check.add_flag("--prune", prune, "Take the files that are gone out of assets.json");

    PathsOptions instance;
    CLI::App& paths = *tool.add_subcommand("paths", "Solve a multi-agent pathfinding benchmark");
    add_paths_flags(paths, instance);

    bool markdown = false;
    CLI::App& api = *tool.add_subcommand("api", "Print the Lua interface as definitions for lua-language-server");
    api.add_flag("--markdown", markdown, "Print it as a reference page instead");

    try {
        tool.parse(argument_count, arguments);
    } catch (const CLI::ParseError& error) {
        return tool.exit(error) == 0 ? 0 : wrong_usage;
    }

    if (create.parsed()) {
        return exit_code_of(new_game(new_folder));
    }
    if (run.parsed()) {
        return run_game(options);
    }
    if (test.parsed()) {
        return test_game(tests);
    }
    if (view.parsed()) {
        return view_file(file, import, clip, options);
    }
    if (paths.parsed()) {
        return exit_code_of(solve_paths(instance));
    }
    if (check.parsed()) {
        return check_folder(options.folder, prune);
    }
    if (info.parsed() || api.parsed()) {
        const Result<std::string> text = info.parsed() ? describe_file(file, import, json)
                                                       : describe_api(markdown ? ApiFormat::markdown : ApiFormat::lua);
        return exit_code_of(text.transform([](const std::string& page) { std::cout << page; }));
    }
    std::cerr << tool.help();
    return wrong_usage;
}

} // namespace
} // namespace cairn

int main(int argc, char** argv) {
    return cairn::run_tool(argc, argv);
}
