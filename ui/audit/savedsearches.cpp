#include "ui/audit/savedsearches.h"

#include "ui/look/plaintext.h"
#include "ui/widgets/formdialog.h"

namespace tw::ui {

SavedSearchMenu::SavedSearchMenu(QWidget *parent, Preferences &preferences, QueryEdit *search)
    : QMenu(parent)
    , m_preferences(preferences)
    , m_search(search)
{
    setObjectName("savedSearches");
    setToolTipsVisible(true);
    connect(this, &QMenu::aboutToShow, this, &SavedSearchMenu::rebuild);
}

void SavedSearchMenu::rebuild()
{
    clear();
    qDeleteAll(findChildren<QMenu *>(Qt::FindDirectChildrenOnly));
    const QVariantMap searches = m_preferences.savedSearches();
    for (auto saved = searches.begin(); saved != searches.end(); ++saved) {
        const QString query = saved.value().toString();
        addAction(asMenuText(saved.key()), this, [this, query] {
            m_search->setText(query);
        })->setToolTip(asToolTip(query));
    }
    addSeparator();
    const bool canSave = !m_search->text().trimmed().isEmpty() && parseQuery(m_search->text().toStdString());
    addAction(tr("Save this search…"), this, &SavedSearchMenu::askForName)->setEnabled(canSave);
    if (searches.isEmpty())
        return;
    QMenu *removal = addMenu(tr("Remove"));
    for (const QString &name : searches.keys()) {
        removal->addAction(asMenuText(name), this, [this, name] {
            QVariantMap rest = m_preferences.savedSearches();
            rest.remove(name);
            m_preferences.setSavedSearches(rest);
        });
    }
}

void SavedSearchMenu::askForName()
{
    const QString query = m_search->text().trimmed();
    auto *dialog = new FormDialog(m_search, "saveSearchDialog", tr("Save Search"), tr("Save"));
    QLineEdit *name = makeLineEdit("searchName", tr("Name"));
    name->setText(query.left(40));
    name->selectAll();
    dialog->build(
        column({Label::note(tr("Name this search. An age such as since:2d counts from each time it is run.")),
                name}),
        56);
    dialog->setSubmit([this, name, query]() -> Result<> {
        QVariantMap searches = m_preferences.savedSearches();
        const QString key = name->text().trimmed();
        if (key.isEmpty() || searches.value(key, query) != query)
            return invalid(key.isEmpty() ? "the name must not be blank"
                                         : "another saved search has this name");
        searches.insert(key, query);
        m_preferences.setSavedSearches(searches);
        return {};
    });
    dialog->open();
    name->setFocus();
}

} // namespace tw::ui
