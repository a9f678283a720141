#include "core/json/write.h"
#include "core/text/outputfile.h"
#include "tests/bench/bench.h"

#include <unistd.h>

#include <filesystem>
#include <random>

namespace tw::bench {
namespace {

/// Calls as a coding agent makes them, in sessions. The last tenth is old history, imported late.
class CallGenerator {
public:
    explicit CallGenerator(std::int64_t rows)
        : m_rows(rows)
    {
    }

    std::string line(std::int64_t row)
    {
        if (row % 200 == 0)
            startSession(row);
        m_time += Milliseconds(100 + below(4000));
        const auto &[function, input] = call();
        const bool failed = below(100) < 6;
        std::string output = sentence(failed ? 8 : 12 + below(16));
        if (row % (m_rows / 10) == m_rows / 20)
            output += std::string(" ") + rareTerm;
        if (row > m_rows / 10 * 9 && below(2) == 0)
            output += " subversion";
        json::Object object{
            {"time", formatTimestamp(m_time)},
            {"caller", m_agent},
            {"session", m_session},
            {"function", function},
            {"target_tags", Strings{function == "Bash"        ? "shell"
                                    : function == "Edit"      ? "file-write"
                                    : function == "WebSearch" ? "web"
                                                              : "file-read"}},
            {"input", input},
            {"cwd", m_project},
            {"call_id", "toolu_01" + token(22, "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz123456789")},
            {"decision", "allow"},
            {"status", failed ? "error" : "ok"},
            {failed ? "error" : "result", output},
            {"duration_ms", std::int64_t(below(3000))}};
        if (function == "Bash")
            object.push_back({"exit_code", failed ? 1 + int(below(2)) : 0});
        return json::write(object) + '\n';
    }

private:
    std::size_t below(std::size_t limit) { return m_random() % limit; }

    /// Early items are the commonest.
    const std::string &pick(const Strings &items)
    {
        return items[std::min(below(items.size()), below(items.size()))];
    }

    std::string token(int length, std::string_view alphabet = "0123456789abcdef")
    {
        std::string text;
        while (std::ssize(text) < length)
            text += alphabet[below(alphabet.size())];
        return text;
    }

    std::string path()
    {
        return pick(m_folders) + '/' + pick(m_folders) + '/' + pick(m_words) + pick(m_endings);
    }

    std::string sentence(std::size_t words)
    {
        std::string text;
        for (std::size_t i = 0; i < words; ++i) {
            const std::size_t kind = below(24);
            text += kind == 0   ? path()
                    : kind == 1 ? token(7)
                    : kind == 2 ? std::to_string(below(5000))
                                : pick(m_words);
            text += below(9) == 0 ? '\n' : ' ';
        }
        return text;
    }

    void startSession(std::int64_t row)
    {
        const bool isHistory = row >= m_rows / 10 * 9;
        const Timestamp start = *parseTimestamp("2025-01-01T00:00:00Z");
        m_time = isHistory ? start - std::chrono::minutes(below(500'000))
                           : start + Milliseconds(row * (31'536'000'000 / m_rows));
        m_session = token(8) + '-' + token(4) + '-' + token(4) + '-' + token(4) + '-' + token(12);
        m_agent = pick({"claude", "codex", "gemini", "billing-bot"});
        m_project = "/home/dev/" + pick({"shop", "billing", "website", "pipeline", "mobile"});
    }

    std::pair<std::string, json::Object> call()
    {
        const std::size_t kind = below(100);
        if (kind < 35)
            return {
                "Bash",
                {{"command", pick({"git diff", "npm test --", "rg -n", "make", "cat", "pytest -q", "rm -rf"})
                                 + ' ' + path()},
                 {"description", sentence(3)}}};
        if (kind < 70)
            return {"Read", {{"file_path", m_project + '/' + path()}}};
        if (kind < 88)
            return {"Edit",
                    {{"file_path", m_project + '/' + path()},
                     {"old_string", sentence(4)},
                     {"new_string", sentence(5)}}};
        return {kind < 99 ? "Grep" : "WebSearch", {{"pattern", pick(m_words)}, {"path", m_project}}};
    }

    std::int64_t m_rows;
    std::mt19937_64 m_random{2026};
    Timestamp m_time;
    std::string m_session;
    std::string m_agent;
    std::string m_project;
    const Strings m_folders =
        splitList("src,core,tests,lib,app,components,utils,api,models,docs,config,scripts");
    const Strings m_endings = splitList(".ts,.py,.cpp,.md,.json,.go,.yaml");
    const Strings m_words = splitList("the,return,const,import,function,index,error,value,test,user,data,"
                                      "file,string,if,for,from,name,type,result,config,request,response,"
                                      "passed,failed,warning,line,class,async,await,export,default,client,"
                                      "server,handler,service,model,query,update,create,delete,"
                                      "main,build,module,package,version,expected,received,undefined,null,"
                                      "true,false,object,array,length,status,message,context,options,"
                                      "account,order,invoice,payment,customer,product,cart,session,router,"
                                      "schema,migration,cache,queue,worker,logger,parser,render,"
                                      "button,layout,theme,timeout,retry,connection,database,transaction,"
                                      "permission,denied,missing,invalid,deprecated,compiled,finished,"
                                      "Promise,TypeError,AssertionError,useState,getUserById,parseConfig,"
                                      "README,TODO,token,password,→,naïve,Überprüfung");
};

} // namespace

std::string Corpus::jsonLines() const
{
    std::string path = folder + "/calls-" + std::to_string(rows) + ".jsonl";
    if (std::filesystem::exists(path))
        return path;
    std::filesystem::create_directories(folder);
    OutputFile file = must(OutputFile::open(path));
    CallGenerator generator(rows);
    for (std::int64_t row = 0; row < rows; ++row)
        must(file.write(generator.line(row)));
    must(file.commit());
    return path;
}

StoreFolder Corpus::indexedStore() const
{
    StoreFolder store(folder + "/store-" + std::to_string(rows));
    const std::string doneMark = store.file("imported");
    if (!std::filesystem::exists(doneMark)) {
        const ProcessCost import =
            runProgram({TOOLWARDEN_PROGRAM, "--home", store.path(), "audit", "import", jsonLines()});
        const ProcessCost index = runProgram({TOOLWARDEN_PROGRAM, "--home", store.path(), "audit", "index"});
        report("building the store of " + grouped(rows),
               QString::asprintf("import %.0f s in %.0f MB, index %.0f s", import.seconds,
                                 import.peakMegabytes, index.seconds));
        must(createPrivateFile(doneMark));
    }
    runProgram({TOOLWARDEN_PROGRAM, "--home", store.path(), "audit", "index"});
    return store;
}

StoreFolder Corpus::copyOfStore() const
{
    StoreFolder copy(folder + "/copy");
    std::filesystem::remove_all(copy.path());
    std::filesystem::copy(indexedStore().path(), copy.path());
    ::sync();
    return copy;
}

} // namespace tw::bench
