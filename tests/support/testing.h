#pragma once

#include "core/base/result.h"
#include "core/json/value.h"

#include <QRegularExpression>
#include <QTest>

#include <functional>

namespace tw::test {

/// The base of every test class. A warning from Qt fails the test, but for those about the offscreen
/// platform.
class Suite : public QObject {
    Q_OBJECT

protected Q_SLOTS:
    virtual void init()
    {
        // These two come from the offscreen platform, which has no window manager and no tray.
        QTest::failOnWarning(QRegularExpression(
            QStringLiteral("^(?!This plugin does not support|.*systemTrayWindowChanged)")));
    }
};

/// Adds a test class to its program, under its name without "Test".
bool registerSuite(const char *name, std::function<std::unique_ptr<QObject>()> make);

/// Runs the suite that the first argument names, or all. It first moves HOME to a temporary folder.
int runSuites(int argc, char **argv,
              const std::function<std::shared_ptr<QCoreApplication>(int &, char **)> &makeApplication);

/// The value of a step that is not itself under test. A failure ends the test.
template<class T>
T must(Result<T> result)
{
    if (!result)
        qFatal("unexpected failure: %s", result.error().message.c_str());
    if constexpr (!std::is_void_v<T>)
        return std::move(*result);
}

template<class T>
std::string errorOf(const Result<T> &result)
{
    return result ? "(no error)" : result.error().message;
}

json::Value parsed(std::string_view text);

/// So that QCOMPARE takes and prints any two kinds of text.
inline QString asText(std::string_view text)
{
    return QString::fromUtf8(text.data(), std::ssize(text));
}

inline QString asText(const char *text)
{
    return QString::fromUtf8(text);
}

inline QString asText(const QString &text)
{
    return text;
}

} // namespace tw::test

#define TW_SUITE(Class)                                                                                      \
    const bool registered##Class = ::tw::test::registerSuite(#Class, [] { return std::make_unique<Class>(); })

#define COMPARE_TEXT(actual, expected) QCOMPARE(::tw::test::asText(actual), ::tw::test::asText(expected))

#define VERIFY_HAS(text, part)                                                                               \
    do {                                                                                                     \
        const QString whole = ::tw::test::asText(text);                                                      \
        QVERIFY2(whole.contains(::tw::test::asText(part)), qPrintable(whole.left(1500)));                    \
    } while (false)

#define VERIFY_LACKS(text, part)                                                                             \
    do {                                                                                                     \
        const QString whole = ::tw::test::asText(text);                                                      \
        QVERIFY2(!whole.contains(::tw::test::asText(part)), qPrintable(whole.left(1500)));                   \
    } while (false)
