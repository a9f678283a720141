#pragma once

#include "core/policy/rules.h"
#include "core/store/search/auditsearch.h"
#include "core/store/storefolder.h"

namespace tw {

enum class ExportFormat { JsonLines, Csv, Json };

template<>
struct EnumNames<ExportFormat> {
    static constexpr std::array<std::string_view, 3> names{"jsonl", "csv", "json"};
};

/// CSV for a name that ends in .csv, and otherwise JSON Lines.
ExportFormat exportFormatFor(std::string_view path);

using ExportProgress = std::function<void(std::int64_t rows)>;

/// Streams the entries that `each` visits, and returns how many there were. The path "-" is
/// standard output. A file appears only once it is whole, so a failure leaves any earlier one alone.
Result<std::int64_t> exportEntries(const StoreFolder &folder,
                                   const std::function<Result<>(const Trail::EntryVisitor &)> &each,
                                   ExportFormat format, const std::string &path,
                                   const ExportProgress &progress = {});

enum class RulesFormat { Toolwarden, AgentField };

template<>
struct EnumNames<RulesFormat> {
    static constexpr std::array<std::string_view, 2> names{"toolwarden", "agentfield"};
};

/// Writes the policies, allowlists and settings in the same way.
Result<> exportRules(const StoreFolder &folder, const Rules &rules, const std::string &path,
                     RulesFormat format = RulesFormat::Toolwarden);

/// As a bare array, whose import leaves allowlists and settings alone.
Result<> exportPolicies(const StoreFolder &folder, const std::vector<StoredPolicy> &policies,
                        const std::string &path);

} // namespace tw
