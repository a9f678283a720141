#include "ui/shell/settingsdialog.h"

#include "core/json/write.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/formdialog.h"
#include "ui/widgets/textview.h"

#include <QCheckBox>
#include <QLineEdit>

namespace tw::ui {
namespace {

using ValueReader = std::function<json::Value()>;

ValueReader addSettingField(QBoxLayout *fields, const Setting &setting, const json::Value &value)
{
    const std::string key(setting.key);
    const QString title = shown(setting.title);
    if (setting.type == Setting::Type::Switch) {
        auto *box = new QCheckBox(title);
        box->setObjectName(key);
        box->setChecked(value == "on");
        fields->addLayout(column({box, Label::note(shown(setting.help))}, 4));
        return [box] { return box->isChecked(); };
    }
    if (setting.type != Setting::Type::List) {
        QLineEdit *line = makeLineEdit(key.c_str(), title);
        line->setText(shown(json::plainText(value)));
        fields->addLayout(column({Label::heading(title), Label::note(shown(setting.help)), line}, 4));
        return [line] { return editedText(line); };
    }
    auto *lines = new TextView(key.c_str(), title);
    lines->setReadOnly(false);
    lines->setPlaceholderText(QObject::tr("One to a line"));
    for (const json::Value &item : value.items())
        lines->appendPlainText(toQString(item.text()));
    lines->setFixedHeight(lines->fontMetrics().height() * 5);
    fields->addLayout(column(
        {Label::heading(title), Label::note(shown(setting.help)), new Card(withMargins(column({lines}), 8))},
        4));
    return [lines] { return toStrings(lines->toPlainText().split(u'\n', Qt::SkipEmptyParts)); };
}

} // namespace

void openSettings(QWidget *parent, Workspace &workspace, Setting::Group group)
{
    const bool isSecrets = group == Setting::Group::Secrets;
    auto *dialog =
        new FormDialog(parent, isSecrets ? "secretsDialog" : "settingsDialog",
                       isSecrets ? QObject::tr("Secrets") : QObject::tr("Settings"), QObject::tr("Save"));
    const Settings before = workspace.rules().settings;
    QBoxLayout *fields = column({}, 16);
    std::map<std::string, ValueReader> readers;
    for (const Setting &setting : allSettings()) {
        if (setting.group == group)
            readers.emplace(setting.key, addSettingField(fields, setting, setting.get(before)));
    }
    dialog->build(fields, 72);
    dialog->setSubmit([&workspace, before, readers, isSecrets]() -> Result<> {
        json::Object values;
        for (const auto &[key, read] : readers)
            values.push_back({key, read()});
        TW_ASSIGN(const Settings after, withValues(before, values));
        TW_TRY(workspace.apply({.settings = SettingsChange{before, after}},
                               isSecrets ? QObject::tr("change redaction")
                                         : QObject::tr("change the settings")));
        return {};
    });
    dialog->open();
}

} // namespace tw::ui
