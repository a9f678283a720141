#include "ui/workspace/suggestions.h"

#include "core/base/unicode.h"
#include "ui/look/plaintext.h"

namespace tw::ui {
namespace {

void extend(QStringList &names, const Strings &more)
{
    // A name with hidden characters is not one to offer.
    for (const std::string &name : more) {
        if (visible(name) == name)
            names.append(toQString(name));
    }
}

Suggestions tidied(Suggestions suggestions)
{
    for (QStringList *names : {&suggestions.tags, &suggestions.functions, &suggestions.agents}) {
        names->removeDuplicates();
        names->sort(Qt::CaseInsensitive);
    }
    return suggestions;
}

} // namespace

void loadSuggestions(JobQueue &jobs, const Rules &rules,
                     const std::function<void(const Suggestions &)> &ready)
{
    Suggestions known;
    extend(known.tags, {"shell", "file-read", "file-write", "web", "mcp", "other"});
    for (const StoredPolicy &stored : rules.policies) {
        extend(known.tags, stored.rule.callerTags);
        extend(known.tags, stored.rule.targetTags);
        extend(known.functions, stored.rule.allowFunctions);
        extend(known.functions, stored.rule.denyFunctions);
    }
    for (const Agent &agent : rules.agents) {
        extend(known.tags, agent.approvedTags);
        extend(known.agents, {agent.id});
    }
    ready(tidied(known));

    jobs.run(
        [known](Backend &backend) mutable -> Result<Suggestions> {
            TrailBackend &search = backend.trail();
            TW_ASSIGN(const Strings tags, search.recentTags());
            TW_ASSIGN(const Strings functions, search.recentValues(queryField("tool")));
            TW_ASSIGN(const Strings agents, search.recentValues(queryField("agent")));
            extend(known.tags, tags);
            extend(known.functions, functions);
            extend(known.agents, agents);
            return tidied(known);
        },
        [ready](const Result<Suggestions> &all) {
            if (all)
                ready(*all);
        });
}

} // namespace tw::ui
