#include "core/store/search/effectsql.h"

#include "core/effects/program.h"

namespace tw {
namespace {

/// `src/a.py`, `a.py` and `/app/src` all find /app/src/a.py.
bool holdsNames(const std::string &path, std::string_view wanted)
{
    wanted.remove_suffix(wanted.ends_with('/') ? 1 : 0);
    const std::string run = std::string(wanted) + '/';
    return wanted.empty() || wanted.starts_with('/') ? (path + '/').starts_with(run)
                                                     : contains('/' + path + '/', '/' + run);
}

bool fitsPath(const std::string &path, std::string_view wanted, bool isPattern)
{
    return isPattern ? matchesWildcard(wanted, path) || matchesWildcard("*/" + std::string(wanted), path)
                     : holdsNames(path, wanted);
}

} // namespace

std::string effectColumns(const Database &database)
{
    return std::string(database.columnOrNull("effects"))
           + ", function, target_tags, cwd, CAST(input AS BLOB)";
}

Strings indexKeysOf(QueryField field, const std::string &folded)
{
    return field == queryField("path") ? effects::splitAt(folded, "/") : Strings{folded};
}

void defineEffectFunctions(Database &database)
{
    database.define("has_effect", [](const SqlArguments &arguments) {
        const std::string_view wanted = arguments.text(0);
        const std::string_view member = arguments.text(1);
        const Effects effects = effectsOfColumns([&](int column) { return arguments.text(3 + column); });
        return std::ranges::any_of(valuesIn(effects, member), [&](const std::string &value) {
            const std::string folded = foldCase(value);
            const bool isPattern = arguments.integer(2) != 0;
            if (member == "path")
                return fitsPath(folded, wanted, isPattern);
            return isPattern ? matchesWildcard(wanted, folded) : folded == wanted;
        });
    });
    database.define("fits_path", [](const SqlArguments &arguments) {
        return !arguments.isNull(2)
               && fitsPath(foldCase(arguments.text(2)), arguments.text(0), arguments.integer(1) != 0);
    });
}

} // namespace tw
