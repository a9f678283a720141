#include "core/store/search/auditsearch.h"
#include "core/store/search/indexer.h"
#include "tests/fuzz/fuzzing.h"

/// Any text is refused with a cause, or is a search that SQLite and the index accept.
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size)
{
    using namespace tw;
    static fuzz::Scratch scratch;
    [[maybe_unused]] static const std::int64_t indexed = fuzz::must(Indexer(scratch.store).update({}));

    const Result<Query> query = parseQuery({data, size});
    if (!query) {
        fuzz::require(!query.error().message.empty(), "a refusal names its cause");
        return 0;
    }
    AuditSearch search(scratch.store);
    fuzz::require(fuzz::must(search.count(*query))
                      == std::ssize(fuzz::must(search.find(*query, {.limit = 10})).matching),
                  "a count agrees with the rows");
    return 0;
}
