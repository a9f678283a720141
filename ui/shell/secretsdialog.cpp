#include "ui/shell/secretsdialog.h"

#include "ui/look/plaintext.h"
#include "ui/widgets/textview.h"

#include <QCheckBox>

namespace tw::ui {

SecretsDialog::SecretsDialog(QWidget *parent, Session &session)
    : FormDialog(parent, "secretsDialog", tr("Secrets"), tr("Save"))
{
    const Settings before = session.rules().settings;
    auto *redact = new QCheckBox(tr("&Redact secrets before they are stored"));
    redact->setObjectName("redact");
    redact->setChecked(before.redact);
    auto *patterns = new TextView("patterns", tr("Your own patterns"));
    patterns->setReadOnly(false);
    patterns->setPlaceholderText(QStringLiteral("acme_[0-9a-f]{32}"));
    patterns->setPlainText(toQStrings(before.redactPatterns).join(u'\n'));
    patterns->setFixedHeight(fontMetrics().height() * 6);
    build(
        column({redact,
                Label::note(tr("Passwords, tokens and keys are found by their names and shapes. Decisions "
                               "still see the real values. Rows that are already stored do not change.")),
                Label::heading(tr("Your own patterns")),
                Label::note(tr(
                    "One RE2 regular expression a line. If it has a group, only the first group is hidden.")),
                new Card(withMargins(column({patterns}), 8))}),
        72);

    setSubmit([&session, before, redact, patterns]() -> Result<> {
        const Strings lines = toStrings(patterns->toPlainText().split(u'\n', Qt::SkipEmptyParts));
        TW_ASSIGN(const Settings after, withValues(before, json::Object{{"redact", redact->isChecked()},
                                                                        {"redact_patterns", lines}}));
        TW_TRY(session.apply({.settings = SettingsChange{before, after}}, tr("change redaction")));
        return {};
    });
}

} // namespace tw::ui
