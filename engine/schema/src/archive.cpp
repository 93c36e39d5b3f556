#include <cairn/schema/archive.hpp>

namespace cairn {

std::size_t Archive::length(std::size_t written, std::size_t item_size) {
    if (layout_ == Layout::asset) {
        std::uint64_t count = written;
        raw(&count, sizeof count);
        return expect(count <= reader_.left() / item_size) ? count : 0;
    }
    if (is_reading_) {
        return reader_.get_length(item_size);
    }
    writer_.put_count(written);
    return written;
}

void Archive::raw(void* data, std::size_t size) {
    const std::span bytes(static_cast<char*>(data), size);
    if (!is_reading_) {
        writer_.bytes.append(std::string_view(bytes));
    } else if (const std::string_view taken = reader_.take(size); ok()) {
        std::ranges::copy(taken, bytes.begin());
    } else {
        std::ranges::fill(bytes, 0);
    }
}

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
