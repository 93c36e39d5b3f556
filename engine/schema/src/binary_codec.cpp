#include <cairn/schema/binary_codec.hpp>

namespace cairn {

void detail::put_text(ByteWriter& out, std::string_view text) {
    out.put(ValueTag::text);
    out.put_all(text);
}

std::string_view detail::get_text(ByteReader& in) {
    in.get<ValueTag>();
    return in.get_text();
}

void detail::put_record(ByteWriter& out, const Record& record, const void* object) {
    out.put(ValueTag::map);
    out.put_count(record.fields.size());
    for (const Field& field : record.fields) {
        put_text(out, field.name);
        field.write(object, out);
    }
}

void detail::get_record(ByteReader& in, const Record& record, void* object) {
    get_size(in);
    for (const Field& field : record.fields) {
        get_text(in);
        field.read(object, in);
    }
}

} // namespace cairn
