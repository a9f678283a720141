#pragma once

#include <toolwarden/export.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace toolwarden {

/// A tool was refused. what() is fit to hand back to the model.
class TOOLWARDEN_EXPORT ToolNotAllowedError : public std::runtime_error {
public:
    ToolNotAllowedError(const std::string &toolName, const std::string &message)
        : std::runtime_error(message)
        , m_toolName(std::make_shared<const std::string>(toolName))
    {
    }

    const std::string &toolName() const noexcept { return *m_toolName; }

private:
    std::shared_ptr<const std::string> m_toolName; // Shared, so that copying the error cannot throw.
};

} // namespace toolwarden
