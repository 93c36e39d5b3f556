#include <cairn/cli/command_line.hpp>
#include <cairn/game.hpp>

int main(int argc, char** argv) {
    return cairn::run_command_line(argc, argv, set_up_game);
}
