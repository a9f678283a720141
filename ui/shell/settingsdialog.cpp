#include "ui/shell/settingsdialog.h"

#include "core/json/write.h"
#include "ui/desktop/autostart.h"
#include "ui/look/plaintext.h"
#include "ui/replay/proposal.h"
#include "ui/widgets/formdialog.h"
#include "ui/widgets/segmentedcontrol.h"
#include "ui/widgets/textview.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QStackedWidget>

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
    if (setting.type == Setting::Type::Choice) {
        QList<SegmentedControl::Segment> segments;
        for (const std::string_view choice : setting.choices)
            segments.append({sentence(choice).chopped(1)});
        auto *control = new SegmentedControl(key.c_str(), title, segments);
        control->setCurrent(int(std::ranges::find(setting.choices, value.text()) - setting.choices.begin()));
        fields->addLayout(column({Label::heading(title), Label::note(shown(setting.help)), control}, 4));
        return [control, &setting] { return setting.choices[control->current()]; };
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

/// Returns what saves them.
std::function<Result<>()> addWindowFields(QBoxLayout *fields, Workspace &workspace)
{
    Preferences &preferences = workspace.preferences();
    auto *theme = new SegmentedControl(
        "theme", QObject::tr("Theme"),
        {{QObject::tr("As the desktop")}, {QObject::tr("Light")}, {QObject::tr("Dark")}});
    theme->setCurrent(int(preferences.theme()));
    auto *zone =
        new SegmentedControl("zone", QObject::tr("Times"), {{QObject::tr("Local")}, {QObject::tr("UTC")}});
    zone->setCurrent(int(preferences.zone()));
    auto *keepsRunning = new QCheckBox(QObject::tr("Keep running when the window is closed"));
    keepsRunning->setObjectName("keepRunning");
    keepsRunning->setChecked(preferences.keepsRunning());
    auto *login = new QCheckBox(QObject::tr("Start at login"));
    login->setObjectName("startAtLogin");
    login->setChecked(startsAtLogin());
    fields->addLayout(
        column({keepsRunning, Label::note(QObject::tr("Calls can then still ask you, through the tray or a "
                                                      "notification. With neither, closing quits."))},
               4));
    fields->addLayout(column({login, Label::note(QObject::tr("Without opening the window."))}, 4));
    fields->addLayout(column({Label::heading(QObject::tr("Theme")), theme}, 4));
    fields->addLayout(column({Label::heading(QObject::tr("Times")), zone}, 4));
    return [=, &workspace, &preferences] {
        if (Theme(theme->current()) != preferences.theme())
            preferences.setTheme(Theme(theme->current()));
        preferences.setZone(Zone(zone->current()));
        preferences.setKeepsRunning(keepsRunning->isChecked());
        return login->isChecked() == startsAtLogin()
                   ? Result<>()
                   : setStartsAtLogin(login->isChecked(), workspace.folder());
    };
}

Result<> saveSettings(QWidget *parent, Workspace &workspace, const Settings &before, const Settings &after)
{
    const ChangeSet changes{.settings = SettingsChange{before, after}};
    const QString text = QObject::tr("change the settings");
    if (after.unmatched == before.unmatched && (after.mode == before.mode || after.mode == Mode::Observe))
        TW_TRY(workspace.apply(changes, text));
    else
        propose(parent, workspace, {changes, text, QObject::tr("Change")});
    return {};
}

} // namespace

void openSettings(QWidget *parent, Workspace &workspace, Setting::Group group)
{
    auto *dialog = new FormDialog(parent, "settingsDialog", QObject::tr("Settings"), QObject::tr("Save"));
    // The first three are in the order of the groups.
    auto *tabs = new SegmentedControl(
        "settingsTabs", QObject::tr("Section"),
        {{QObject::tr("Rules")}, {QObject::tr("Calls")}, {QObject::tr("Secrets")}, {QObject::tr("Window")}});
    auto *stack = new QStackedWidget;
    const std::array sections{column({}, 16), column({}, 16), column({}, 16), column({}, 16)};
    const Settings before = workspace.rules().settings;
    std::map<std::string, ValueReader> readers;
    for (const Setting &setting : allSettings())
        readers.emplace(setting.key, addSettingField(sections.at(std::size_t(setting.group)), setting,
                                                     setting.get(before)));
    const std::function<Result<>()> saveWindowFields = addWindowFields(sections.back(), workspace);
    for (QBoxLayout *section : sections) {
        section->addStretch();
        stack->widget(stack->addWidget(new QWidget))->setLayout(section);
    }
    QObject::connect(tabs, &SegmentedControl::chosen, stack, &QStackedWidget::setCurrentIndex);
    tabs->setCurrent(int(group));
    stack->setCurrentIndex(int(group));

    dialog->build(column({tabs, {stack, 1}}, 16), 72);
    dialog->setSubmit([parent, &workspace, before, readers, saveWindowFields]() -> Result<> {
        json::Object values;
        for (const auto &[key, read] : readers)
            values.push_back({key, read()});
        TW_ASSIGN(const Settings after, withValues(before, values));
        TW_TRY(saveWindowFields());
        return after == before ? Result<>() : saveSettings(parent, workspace, before, after);
    });
    dialog->open();
}

} // namespace tw::ui
