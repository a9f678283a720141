#include "core/effects/stream.h"

namespace tw::effects {
namespace {

/// The limit keeps a line that doubles a stream again and again from filling the memory.
template<class Item>
void appendUpToLimit(std::vector<Item> &items, std::vector<Item> &more)
{
    constexpr std::size_t limit = 1000;
    const std::size_t room = limit - std::min(items.size(), limit);
    std::move(more.begin(), more.begin() + std::ptrdiff_t(std::min(more.size(), room)),
              std::back_inserter(items));
}

} // namespace

void Stream::append(Stream more)
{
    if (!more.isConnected)
        return;
    if (!isConnected) {
        *this = std::move(more);
        return;
    }
    constexpr std::size_t longestText = 1 << 20;
    if (text && more.text && text->text.size() < longestText) {
        text->append("\n", shell::Word::Quoted);
        text->text += more.text->text;
        text->origins += more.text->origins;
    } else {
        text.reset();
    }
    appendUpToLimit(names, more.names);
    appendUpToLimit(files, more.files);
    appendUpToLimit(secrets, more.secrets);
    origin = origin ? origin : more.origin;
    isSetup &= more.isSetup;
    isEnvironment &= more.isEnvironment;
}

Stream Stream::filtered() const
{
    return {true, std::nullopt, names, files, secrets, origin, false, isEnvironment};
}

} // namespace tw::effects
