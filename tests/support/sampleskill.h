#pragma once

#include "tests/support/sandbox.h"

namespace tw::test {

constexpr const char *skillManifest = R"(---
name: greeter
description: Greets <b>people</b> by name.
compatibility: Needs sh and coreutils
allowed-tools: Bash(echo:*) Read
---
Say hello.
)";

/// Each leaves a line in ~/ran.
constexpr const char *threeSteps = R"(variables:
  LOG: ${HOME}/ran
install:
  - command: echo one | tee -a ${LOG}
    description: The first step
    requires_approval: false
  - command: echo never >> ${LOG}
    platform: windows
  - name: The second step
    script: |
      echo two${NOT_SET} >> ${LOG}
      echo made > cache
  - command: echo three >> ${LOG}
)";

/// Returns the folder.
inline std::string writeSkill(const Sandbox &box, const std::string &lifecycle,
                              const std::string &manifest = skillManifest)
{
    box.write("the skill's source/SKILL.md", manifest);
    box.write("the skill's source/lifecycle.yaml", lifecycle);
    return box.path("the skill's source");
}

} // namespace tw::test
