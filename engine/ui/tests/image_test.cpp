#include "ui_fixture.hpp"

namespace cairn::ui {
namespace {

class Images : public UiTest {
protected:
    /// An Image of 40 x 20 pixels, alone or in a container.
    void show(std::string_view fields, std::string_view container = "") {
        const std::string image = fmt(R"({{"name": "image", "Image": {{"asset": "{}", {}}}}})", id, fields);
        make(container.empty() ? image : fmt(R"({{{}, "children": [{}]}})", container, image));
    }

    /// The rectangle that is drawn, which must equal `rect`, and the region of the image in fractions of its size.
    std::string drawn() {
        const Sprite sprite = std::get<Sprite>(painted().back().shape);
        const auto& [from, to] = sprite.region;
        EXPECT_EQ(rect("image"), fmt("{} {} {} {}", sprite.rect.from.x, sprite.rect.from.y, sprite.rect.size().x,
                                     sprite.rect.size().y));
        return fmt("{}: {:.3} {:.3} to {:.3} {:.3}", rect("image"), from.x, from.y, to.x, to.y);
    }

    const std::string id = assets.add(Image{40, 20, std::vector<std::uint8_t>(40 * 20 * 4)});
};

TEST_F(Images, AGrowingImageFillsThePictureAndKeepsItsProportions) {
    show(R"("grow": 1, "offset": [0, 0])");
    EXPECT_EQ(drawn(), "0 0 800 600: 0.167 0 to 0.833 1");
    get<ImageWidget>("image").fit = Fit::stretch;
    EXPECT_EQ(drawn(), "0 0 800 600: 0 0 to 1 1");
    get<ImageWidget>("image").fit = Fit::contain;
    EXPECT_EQ(drawn(), "0 100 800 400: 0 0 to 1 1");
}

TEST_F(Images, AnImageWithBothSizesStretchesByDefault) {
    show(R"("width": 100, "height": 100)");
    EXPECT_EQ(drawn(), "16 16 100 100: 0 0 to 1 1");
    get<ImageWidget>("image").fit = Fit::cover;
    EXPECT_EQ(drawn(), "16 16 100 100: 0.25 0 to 0.75 1");
    get<ImageWidget>("image").fit = Fit::contain;
    EXPECT_EQ(drawn(), "16 41 100 50: 0 0 to 1 1");
}

TEST_F(Images, InAColumnItLiesInTheMiddleOfItsRow) {
    show(R"("height": 30)", R"("Column": {"offset": [0, 0], "width": 200})");
    EXPECT_EQ(drawn(), "70 0 60 30: 0 0 to 1 1");
    get<ImageWidget>("image").fit = Fit::cover;
    EXPECT_EQ(drawn(), "0 0 200 30: 0 0.35 to 1 0.65");
}

TEST_F(Images, AFloatingImageThatGrowsCoversItsContainerFromItsRegion) {
    show(R"("floating": true, "grow": 1, "offset": [0, 0], "region": {"position": [20, 0, 0], "size": [20, 20, 0]})",
         R"("Column": {"offset": [0, 0], "width": 200, "height": 100})");
    EXPECT_EQ(drawn(), "0 0 200 100: 0.5 0.25 to 1 0.75");
}

TEST_F(Images, RoundingTheHeightDoesNotShrinkTheWidth) {
    show(R"("width": 13, "region": {"position": [0, 0, 0], "size": [40, 4, 0]})");
    EXPECT_EQ(drawn(), "16 16 13 1: 0 0 to 1 0.2");
}

} // namespace
} // namespace cairn::ui
