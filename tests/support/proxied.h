#pragma once

#include "tests/support/sandbox.h"

namespace tw::test {

inline std::string mcpRequest(const std::string &id, const std::string &method,
                              const std::string &params = {})
{
    return R"({"jsonrpc":"2.0","id":)" + id + R"(,"method":")" + method + R"(","params":{)" + params + "}}\n";
}

inline std::string toolCall(const std::string &id, const std::string &name, const std::string &more = {})
{
    return mcpRequest(id, "tools/call", R"("name":")" + name + '"' + (more.empty() ? "" : ',' + more));
}

/// The real proxy in front of mcpserver.py.
class Proxied {
public:
    explicit Proxied(const Sandbox &box)
        : process(
            box.start({"mcp", "--name", "team.docs", "--agent", "claude", "--", "python3",
                       std::string(TOOLWARDEN_SOURCE_DIR) + "/tests/support/mcpserver.py", "server.log"}))
    {
    }
    ~Proxied() { finish(*process); }
    Q_DISABLE_COPY_MOVE(Proxied)

    void send(const std::string &line) const
    {
        process->write(line.data(), std::ssize(line));
        process->waitForBytesWritten();
    }

    std::string receive() const
    {
        while (!process->canReadLine() && process->waitForReadyRead()) {}
        return process->readLine().toStdString();
    }

    std::string ask(const std::string &line) const
    {
        send(line);
        return receive();
    }

    const std::unique_ptr<QProcess> process;
};

/// Has mcpserver.py give that result to each request of the method.
inline void answerWith(const Sandbox &box, const std::string &method, const std::string &result)
{
    box.write("answers/" + method, R"({"jsonrpc":"2.0","id":ID,"result":)" + result + "}\n");
}

/// A list with one tool, "add", and one other.
inline std::string toolsDescribedAs(const std::string &description)
{
    return R"({"tools":[{"name":"add","description":")" + description
           + R"(","inputSchema":{"type":"object"}},{"name":"other"}],"cacheScope":"public"})";
}

} // namespace tw::test
