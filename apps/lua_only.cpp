#include <cairn/game.hpp>

/// `cairn` itself is the tool of a game that has no C++.
cairn::Status set_up_game(cairn::World& /*world*/) {
    return {};
}
