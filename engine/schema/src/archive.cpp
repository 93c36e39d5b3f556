#include <cairn/schema/archive.hpp>

namespace cairn {

void Archive::transfer(bool& flag) {
    if (is_reading_) {
        flag = reader_.get<bool>();
    } else {
        writer_.put(flag);
    }
}

void Archive::transfer(double& number) {
    if (layout_ != Layout::save) {
        raw(&number, sizeof number);
    } else if (is_reading_) {
        number = get_number(reader_);
    } else {
        put_number(writer_, number);
    }
    expect(layout_ == Layout::asset || std::isfinite(number));
}

void Archive::transfer(std::string& text) {
    const std::size_t size = length(text.size());
    if (is_reading_) {
        text = reader_.take(size);
    } else {
        writer_.bytes += text;
    }
}

void Archive::transfer(Value& value) {
    if (is_reading_) {
        value = get_value(reader_);
    } else {
        put_value(writer_, value);
    }
}

} // namespace cairn
