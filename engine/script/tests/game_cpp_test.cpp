// The mistakes that a game's own C++ makes, and the values that it writes unchecked.
#include "test_game.hpp"

#include <cairn/scene/spawn.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/state/save.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {
namespace {

/// With a weight, it is as it was before a patch.
template <bool HasWeight>
struct Ware {
    int count = 1;
    int weight = 0;

    static const Record& schema() {
        static const Record record = [] {
            Record made{"Ware", "", {field<&Ware::count>("count", "")}};
            if (HasWeight) {
                made.fields.push_back(field<&Ware::weight>("weight", ""));
            }
            return made;
        }();
        return record;
    }
};

template <bool IsOld>
struct Trader {
    double health = 10;
    int gold = IsOld ? 0 : 77;
    std::vector<Ware<IsOld>> wares;
    std::string throws_in;

    static const Record& schema() {
        static const Record record{
            "Trader",
            "",
            {field<&Trader::health>("health", "", {.range = Range{0, 100}}), field<&Trader::gold>("gold", ""),
             field<&Trader::wares>(IsOld ? "stock" : "wares", "", {.renamed_from = IsOld ? "" : "stock"}),
             field<&Trader::throws_in>("throws_in", "")}};
        return record;
    }

    void throw_if(std::string_view callback) const {
        if (throws_in == callback) {
            throw std::runtime_error("no change");
        }
    }
    void init(const Self& /*self*/) const { throw_if("init"); }
    void update(const Self& /*self*/, double /*dt*/) const { throw_if("update"); }
    void changed(const Self& /*self*/, FieldId /*field*/) const { throw_if("changed"); }
};

class GamesCpp : public testing::Test {
protected:
    template <bool IsOld>
    static void start(TestGame& started) {
        ok(register_part<Trader<IsOld>>(started.world));
        ok(started.load());
    }

    Entity add_trader(Map fields = {}) {
        return ok(spawn(game.world, Map{{"name", "Bo"}, {"Trader", std::move(fields)}}));
    }
    NativeStore<Trader<true>>& traders() const { return store_of<Trader<true>>(game.world); }

    TestGame game{{{"main.lua", ""}}};
};

TEST_F(GamesCpp, AnExceptionIsAnErrorThatNamesThePart) {
    start<true>(game);
    const std::string expected = "entity \"Bo\": Trader";
    EXPECT_TRUE(
        contains(error_of(spawn(game.world, Map{{"name", "Bo"}, {"Trader", Map{{"throws_in", "init"}}}})), expected));
    const Entity trader = add_trader();
    EXPECT_TRUE(contains(error_of(set_field(game.world, trader, traders(), 3, "changed", {})), "no change"));
    EXPECT_EQ(traders().find(trader)->throws_in, "");
    traders().find(trader)->throws_in = "update";
    EXPECT_EQ(error_of(game.play(2)), expected + ": C++ threw an exception: no change");
}

TEST_F(GamesCpp, MayAddPartsWhileItVisitsThemAndFindsNoneByAStaleHandle) {
    start<true>(game);
    const Entity first = add_trader();
    add_trader();
    int visits = 0;
    traders().each([&](Entity, Trader<true>&) {
        ++visits;
        for (int more = 0; more < 100; ++more) {
            add_trader();
        }
    });
    EXPECT_EQ(visits, 2);
    EXPECT_EQ(traders().find({}), nullptr);
    destroy(game.world, first);
    ok(game.play(1));
    ASSERT_EQ(add_trader().index, first.index);
    EXPECT_EQ(traders().find(first), nullptr);
}

TEST_F(GamesCpp, ALoadGoesOnFromAValueOutOfRangeAndFromAStructThatHasLostAField) {
    start<true>(game);
    const Entity trader = add_trader();
    *traders().find(trader) = {.health = -5, .wares = {{3, 9}, {4, 9}}};
    const std::string bytes = ok(save_world(game.world));

    TestGame patched({{"main.lua", ""}});
    start<false>(patched);
    ok(load_world(patched.world, bytes));
    const Trader<false>& loaded = *store_of<Trader<false>>(patched.world).find(trader);
    EXPECT_EQ(loaded.health, -5);
    EXPECT_EQ(loaded.gold, 77);
    ASSERT_EQ(loaded.wares.size(), 2);
    EXPECT_EQ(loaded.wares[1].count, 4);
}

TEST_F(GamesCpp, APoseThatNoLoadWouldTakeIsNotSaved) {
    start<true>(game);
    game.world.transforms.edit(add_trader()).position.x = NAN;
    EXPECT_TRUE(contains(error_of(save_world(game.world)), "the entity \"Bo\" has the position"));
}

template <int Mistake>
struct Misdeclared {
    int first = 5;
    int second = 0;

    static const Record& schema() {
        static const Record record{"Odd",
                                   "",
                                   {field<&Misdeclared::first>("first", "", {.range = Range{0, Mistake == 0 ? 1 : 9}}),
                                    field<&Misdeclared::second>(Mistake == 1 ? "first" : "second", "")}};
        return record;
    }
};

void do_nothing(const Self& /*self*/) {}

TEST_F(GamesCpp, ATableThatContradictsItselfIsRefused) {
    EXPECT_TRUE(contains(error_of(register_part<Misdeclared<0>>(game.world)), "the default of Odd.first does not fit"));
    EXPECT_EQ(error_of(register_part<Misdeclared<1>>(game.world)), "Odd has the name 'first' twice");
    EXPECT_THROW(store_of<Misdeclared<2>>(game.world), std::logic_error);
    game.world.functions.push_back(function<do_nothing>("spawn", {}, Effect::reads, ""));
    EXPECT_EQ(error_of(game.load()), "there is already a function named 'cairn.spawn'");
}

} // namespace
} // namespace cairn
