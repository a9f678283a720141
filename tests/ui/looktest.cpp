#include "tests/ui/driver.h"
#include "ui/look/theme.h"

#include <QAbstractButton>
#include <QLabel>
#include <QLineEdit>

#include <cmath>

namespace tw::test {
namespace {

/// As WCAG 2 defines it.
double contrast(const QColor &a, const QColor &b)
{
    const auto luminance = [](const QColor &colour) {
        const auto linear = [](double part) {
            return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
        };
        return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF())
               + 0.0722 * linear(colour.blueF());
    };
    return (std::max(luminance(a), luminance(b)) + 0.05) / (std::min(luminance(a), luminance(b)) + 0.05);
}

} // namespace

class LookTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void textIsLegibleInBothThemes()
    {
        using enum ui::Tone;
        for (const bool dark : {false, true}) {
            const QPalette palette = ui::paletteFor(dark);
            QCOMPARE(ui::isDark(palette), dark);
            for (const ui::Tone tone : {Neutral, Accent, Good, Bad, Warning}) {
                for (const QColor &ground : {palette.color(QPalette::Base), palette.color(QPalette::Window),
                                             ui::tint(tone, palette), ui::selectionFill(palette)})
                    QCOMPARE_GE(contrast(ui::ink(tone, palette), ground), 4.5);
            }
            QCOMPARE_GE(contrast(palette.color(QPalette::Text), ui::matchFill(palette)), 4.5);
            QCOMPARE_GE(
                contrast(palette.color(QPalette::HighlightedText), palette.color(QPalette::Highlight)), 4.5);
        }
    }

    void noLabelGuessesAtMarkupAndEveryControlHasAName()
    {
        Sandbox box;
        Driver user(box, "access");
        user.trigger("newPolicy");
        for (const QLabel *label : user.window().findChildren<QLabel *>())
            QVERIFY2(label->textFormat() == Qt::PlainText, qPrintable(label->text()));
        for (const QWidget *widget : user.window().findChildren<QWidget *>()) {
            if (!widget->objectName().isEmpty()
                && (qobject_cast<const QLineEdit *>(widget)
                    || qobject_cast<const QAbstractItemView *>(widget)))
                QVERIFY2(!widget->accessibleName().isEmpty(), qPrintable(widget->objectName()));
        }
    }

    void itOpensOnSessionsUnlessNoCallHasOne()
    {
        Sandbox box;
        box.importCalls(callLine(0, "f"));
        const auto workspace = must(ui::Workspace::open(box.folder()));
        ui::MainWindow window(*workspace);
        VERIFY_HAS(window.windowTitle(), "Sessions");
        window.show();
        TRY_HAS(window.windowTitle(), "Audit trail");
    }

    void theWindowFitsASmallScreen()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        box.importPolicies(R"({"allowlists": [{"name": "a"}]})");
        box.importCalls(callLine(0, "f"));
        Driver user(box, "audit");
        user.clickCell("auditTable", 0);
        user.find("detailPane");
        user.goTo("policy");
        user.trigger("tryCall");
        QCoreApplication::sendPostedEvents();
        QCOMPARE_LE(user.window().minimumSizeHint().width(), 1024);
        QCOMPARE_LE(user.window().minimumSizeHint().height(), 680);
    }
};

TW_SUITE(LookTest);

} // namespace tw::test

#include "looktest.moc"
