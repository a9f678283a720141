#include "core/store/trail/exporter.h"

#include "core/audit/entryformat.h"
#include "core/base/unicode.h"
#include "core/json/write.h"
#include "core/platform/outputfile.h"
#include "core/rules/agentfield.h"
#include "core/rules/policyfile.h"
#include "core/store/store.h"

namespace tw {

ExportFormat exportFormatFor(std::string_view path)
{
    return lowered(path).ends_with(".csv") ? ExportFormat::Csv : ExportFormat::JsonLines;
}

Result<std::int64_t> exportEntries(const StoreFolder &folder,
                                   const std::function<Result<>(const Trail::EntryVisitor &)> &each,
                                   ExportFormat format, const std::string &path,
                                   const ExportProgress &progress)
{
    TW_TRY(folder.checkExportTarget(path));
    TW_ASSIGN(OutputFile file, OutputFile::open(path));
    // Spreadsheets read a file as UTF-8 only if it has a byte order mark; a pipe is better without.
    if (format == ExportFormat::Csv)
        TW_TRY(file.write(std::string(path == "-" ? "" : byteOrderMark) + csvHeader()));
    std::int64_t rows = 0;
    TW_TRY(each([&](const Entry &entry) -> Result<> {
        if (++rows % 1000 == 0 && progress)
            progress(rows);
        if (format == ExportFormat::Json)
            return file.write((rows == 1 ? "[\n" : ",\n") + toJsonLine(entry));
        return file.write(format == ExportFormat::Csv ? toCsvLine(entry) : toJsonLine(entry) + '\n');
    }));
    if (format == ExportFormat::Json)
        TW_TRY(file.write(rows == 0 ? "[]\n" : "\n]\n"));
    TW_TRY(file.commit());
    return rows;
}

Result<> exportRules(const StoreFolder &folder, const Rules &rules, const std::string &path,
                     RulesFormat format)
{
    TW_TRY(folder.checkExportTarget(path));
    TW_ASSIGN(const std::string text,
              format == RulesFormat::AgentField ? exportForAgentField(rules) : exportPolicyFile(rules));
    return writeFile(path, text);
}

Result<> exportPolicies(const StoreFolder &folder, const std::vector<StoredPolicy> &policies,
                        const std::string &path)
{
    TW_TRY(folder.checkExportTarget(path));
    json::Array items;
    for (const StoredPolicy &stored : policies)
        items.emplace_back(toJson(stored.rule));
    return writeFile(path, json::writeIndented(items) + '\n');
}

} // namespace tw
