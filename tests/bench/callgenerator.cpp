#include "tests/bench/callgenerator.h"

#include "core/json/write.h"
#include "tests/bench/bench.h"

namespace tw::bench {
namespace {

const Strings commonFolders =
    splitList("src,core,tests,lib,app,components,utils,api,models,docs,config,scripts");
const Strings commonEndings = splitList(".ts,.py,.cpp,.md,.json,.go,.yaml");
const Strings commonWords = splitList("the,return,const,import,function,index,error,value,test,user,data,"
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
const Strings codePunctuation{" ", " ", " ",  ".", "(",  ")", ", ",   " = ", ");", ": ",
                              "[", "]", " {", "}", "\"", "_", " => ", "<",   ">"};
constexpr std::string_view base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

} // namespace

/// Early items are the commonest.
const std::string &CallGenerator::pick(const Strings &items)
{
    return items[std::min(below(items.size()), below(items.size()))];
}

std::string CallGenerator::token(std::size_t length, std::string_view alphabet)
{
    std::string text;
    while (text.size() < length)
        text += alphabet[below(alphabet.size())];
    return text;
}

std::string CallGenerator::uuid()
{
    return token(8) + '-' + token(4) + '-' + token(4) + '-' + token(4) + '-' + token(12);
}

std::string CallGenerator::path()
{
    return pick(commonFolders) + '/' + pick(commonFolders) + '/' + pick(commonWords) + pick(commonEndings);
}

std::string CallGenerator::identifier()
{
    return below(3) == 0 ? pick(commonWords) + '_' + pick(commonWords) : pick(commonWords);
}

std::size_t CallGenerator::sizeAround(double median)
{
    return std::size_t(std::min(std::lognormal_distribution(std::log(median), 1.6)(m_random), 60'000.0));
}

std::string CallGenerator::prose(std::size_t bytes)
{
    std::string text;
    while (text.size() < bytes) {
        const std::size_t kind = below(24);
        text += kind == 0   ? path()
                : kind == 1 ? token(7)
                : kind == 2 ? std::to_string(below(5000))
                            : pick(commonWords);
        text += below(9) == 0 ? '\n' : ' ';
    }
    return text;
}

std::string CallGenerator::code(std::size_t bytes, bool isNumbered)
{
    // A file uses the same few names again and again.
    Strings names(std::min<std::size_t>(8 + bytes / 100, 120));
    std::ranges::generate(names, [this] { return identifier(); });
    std::string text;
    for (int line = 1; text.size() < bytes; ++line) {
        text.append(isNumbered ? "   " + std::to_string(line) + "→" : "").append(2 * below(5), ' ');
        for (std::size_t count = below(7); count > 0; --count)
            text.append(pick(names)).append(pick(codePunctuation));
        text += '\n';
    }
    return text;
}

void CallGenerator::startSession()
{
    const bool isHistory = m_row >= m_rows / 10 * 9;
    const Timestamp start = *parseTimestamp("2025-01-01T00:00:00Z");
    m_session = {.time = isHistory ? start - std::chrono::minutes(below(500'000))
                                   : start + Milliseconds(m_row * (31'536'000'000 / m_rows)),
                 .agent = pick({"claude", "codex", "gemini", "billing-bot"}),
                 .session = uuid(),
                 .project = "/home/dev/" + pick({"shop", "billing", "website", "pipeline", "mobile"})};
}

void CallGenerator::chooseTool(GeneratedCall &call)
{
    if (const std::size_t kind = below(100); kind < 35) {
        call.function = "Bash";
        call.input = json::Object{
            {"command",
             pick({"git diff", "npm test --", "rg -n", "make", "cat", "pytest -q", "rm -rf"}) + ' ' + path()},
            {"description", prose(20)}};
        call.output = prose(sizeAround(350));
    } else if (kind < 70) {
        call.function = "Read";
        call.input = json::Object{{"file_path", call.project + '/' + path()}};
        // Now and then the file is an image.
        call.output =
            below(200) == 0 ? token(sizeAround(20'000), base64Digits) : code(sizeAround(2100), true);
    } else if (kind < 88) {
        call.function = "Edit";
        call.input = json::Object{{"file_path", call.project + '/' + path()},
                                  {"old_string", code(sizeAround(120), false)},
                                  {"new_string", code(sizeAround(250), false)}};
        call.output = "The file " + std::string(call.input["file_path"].text()) + " has been updated.";
    } else {
        call.function = kind < 99 ? "Grep" : "WebSearch";
        call.input = json::Object{{"pattern", pick(commonWords)}, {"path", call.project}};
        call.output = prose(sizeAround(300));
    }
}

GeneratedCall CallGenerator::next()
{
    if (m_row % callsPerSession == 0)
        startSession();
    m_session.time += Milliseconds(100 + below(4000));
    GeneratedCall call = m_session;
    call.id = "toolu_01" + token(22, base64Digits.substr(0, 62));
    call.durationMs = std::int64_t(below(3000));
    chooseTool(call);
    call.failed = below(100) < 6;
    if (call.failed)
        call.output = prose(sizeAround(100));
    if (m_row % (m_rows / 10) == m_rows / 20)
        call.output += std::string(" ") + rareTerm;
    if (m_row > m_rows / 10 * 9 && below(2) == 0)
        call.output += " subversion";
    ++m_row;
    return call;
}

std::string CallGenerator::asRow(const GeneratedCall &call)
{
    json::Object row{{"time", formatTimestamp(call.time)},
                     {"caller", call.agent},
                     {"session", call.session},
                     {"function", call.function},
                     {"target_tags", Strings{call.function == "Bash"        ? "shell"
                                             : call.function == "Edit"      ? "file-write"
                                             : call.function == "WebSearch" ? "web"
                                                                            : "file-read"}},
                     {"input", call.input},
                     {"cwd", call.project},
                     {"call_id", call.id},
                     {"decision", "allow"},
                     {"status", call.failed ? "error" : "ok"},
                     {call.failed ? "error" : "result", call.output},
                     {"duration_ms", call.durationMs}};
    if (call.function == "Bash")
        row.push_back({"exit_code", call.failed ? 1 + call.durationMs % 2 : 0});
    return json::write(row) + '\n';
}

std::string CallGenerator::asTranscript(const GeneratedCall &call)
{
    const auto record = [&](const char *role, const json::Object &block, const json::Value &details) {
        return json::write(
                   json::Object{{"parentUuid", uuid()},
                                {"isSidechain", false},
                                {"cwd", call.project},
                                {"sessionId", call.session},
                                {"type", role},
                                {"message", json::Object{{"role", role}, {"content", json::Array(1, block)}}},
                                {"uuid", uuid()},
                                {"timestamp", formatTimestamp(call.time)},
                                {"toolUseResult", details}})
               + '\n';
    };
    std::string lines = record("assistant", {{"type", "text"}, {"text", prose(sizeAround(100))}}, {});
    lines +=
        record("assistant",
               {{"type", "tool_use"}, {"id", call.id}, {"name", call.function}, {"input", call.input}}, {});
    return lines
           + record("user",
                    {{"type", "tool_result"},
                     {"tool_use_id", call.id},
                     {"content", call.output},
                     {"is_error", call.failed}},
                    json::Object{{"content", call.output}, {"durationMs", call.durationMs}});
}

} // namespace tw::bench
