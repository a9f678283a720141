#pragma once

#include "core/base/timestamp.h"
#include "core/platform/clock.h"
#include "tests/support/testing.h"

#include <random>

namespace tw::test {

/// Two days of a made-up team's agents.
inline std::string sampleHistory()
{
    const Strings kinds{
        R"("function": "Read", "input": {"file_path": "/srv/shop/src/cart/total.ts"}, "result": "export function total(cart: Cart) {\n  return sum(cart.lines);\n}")",
        R"("function": "Bash", "target_tags": ["shell"], "input": {"command": "npm test -- cart"}, "result": "42 passed", "exit_code": 0, "duration_ms": 8400)",
        R"("function": "Grep", "input": {"pattern": "applyDiscount", "path": "/srv/shop/src"}, "result": "src/cart/discount.ts")",
        R"json("function": "Edit", "target_tags": ["file-write"], "input": {"file_path": "/srv/shop/src/cart/total.ts", "old_string": "export function total(cart: Cart) {\n  return sum(cart.lines);\n}", "new_string": "export function total(cart: Cart) {\n  const net = sum(cart.lines);\n  return applyDiscount(net, cart.coupon);\n}"}, "result": "The file has been updated.")json",
        R"("function": "Bash", "target_tags": ["shell"], "input": {"command": "git diff --stat"}, "result": "2 files changed", "exit_code": 0, "duration_ms": 31)",
        R"("function": "create_issue", "target": "tracker", "skill": "triage", "input": {"title": "Cart total ignores coupons"}, "result": "created", "duration_ms": 640)",
        R"json("function": "Bash", "target_tags": ["shell"], "input": {"command": "source .env && npm run migrate"}, "error": "Exit code 1\nmigrate: cannot reach postgres://shop:s3cret@db/shop\nCheck DATABASE_URL in .env", "exit_code": 1, "duration_ms": 1900)json"};
    const Strings sessions{R"("caller": "claude", "session": "7f3a91c2")",
                           R"("caller": "claude", "session": "c04be518")",
                           R"("caller": "release-bot", "session": "nightly")"};
    std::mt19937 random(7);
    std::string lines;
    Timestamp time = now() - std::chrono::minutes(3);
    for (std::size_t i = 0; i < 900; ++i) {
        time -= std::chrono::seconds(random() % 60 == 0 ? random() % 14'000 : random() % 150);
        const std::size_t kind =
            i < kinds.size() ? kinds.size() - 1 - i : std::min(random() % 9, random() % 9) % kinds.size();
        lines += R"({"cwd": "/srv/shop", "decision": "allow", "time": ")" + formatTimestamp(time) + "\", "
                 + sessions[i / 130 % 3] + ", " + kinds[kind] + "}\n";
    }
    return lines;
}

} // namespace tw::test
